from django.http import HttpRequest, HttpResponse
from django.template.loader import get_template

from leagues.words import one_language


def render_page(request: HttpRequest, template: str, /, *, status: int = 200, **context: object) -> HttpResponse:
    """A page in the public site's look. Templates also get `request` and `csrf_input`."""
    with one_language():
        return HttpResponse(get_template(template, using="jinja2").render(context, request), status=status)
