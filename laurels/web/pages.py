from django.http import HttpRequest, HttpResponse
from django.template.loader import get_template
from django.utils.translation import get_language

from laurels.web.wording import page_language


def render_page(request: HttpRequest, template: str, /, *, status: int = 200, **context: object) -> HttpResponse:
    """A page in the public site's look. Templates also get `request` and `csrf_input`."""
    outer = page_language.set(get_language())
    try:
        return HttpResponse(get_template(template, using="jinja2").render(context, request), status=status)
    finally:
        page_language.reset(outer)
