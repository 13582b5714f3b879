from django.core.paginator import Paginator
from django.http import HttpRequest


class Pager:
    """The slice of `total` rows that `?page=` asks for. Nonsense gives the first page; too far, the last."""

    def __init__(self, request: HttpRequest, total: int, per_page: int = 25, number: int | None = None) -> None:
        paginator = Paginator(range(total), per_page)
        page = paginator.get_page(number or request.GET.get("page"))
        self.total, self.number, self.pages = total, page.number, paginator.num_pages
        self.start = (page.number - 1) * per_page
        self.stop = min(self.start + per_page, total)
        # Page numbers to offer, with an ellipsis for each gap.
        self.steps = list(paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1))
