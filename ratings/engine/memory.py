"""The pages that this process read last. A stored page never changes, so a copy cannot be stale."""

import threading
from collections import OrderedDict
from collections.abc import Sequence

from django.db.models import QuerySet

from leagues.db.prepared import prepared
from ratings.models import PackedPage

MOST_PAGES = 500  # About 25 MB.

pages: OrderedDict[tuple[int, int], bytes] = OrderedDict()
lock = threading.Lock()


@prepared
def stored(ids: list[int]) -> QuerySet[PackedPage, object]:
    return PackedPage.objects.filter(id__among=ids).values_list("id", "stamp", "data")


def remembered(keys: Sequence[tuple[int, int]]) -> list[bytes]:
    """The data of the pages with these ids and stamps. Only those that are not in memory are fetched."""
    with lock:
        found = {key: pages[key] for key in keys if key in pages}
    if missing := [key[0] for key in keys if key not in found]:
        found |= {(pk, stamp): data for pk, stamp, data in stored(missing)}
    with lock:
        for key, data in found.items():
            pages[key] = data
            pages.move_to_end(key)
        while len(pages) > MOST_PAGES:
            pages.popitem(last=False)
    return [found[key] for key in keys]
