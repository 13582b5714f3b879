from django.urls import path, re_path

from laurels.api import docs, leagues, results, writing  # noqa: F401  Each adds its operations.
from laurels.api.base import api, nowhere

urlpatterns = [
    path("api/", docs.index, name="api"),
    path("api/docs", docs.docs, name="api_docs"),
    path("api/", api.urls),
    re_path("^api/.", nowhere, name="api_nowhere"),
]
