from django.urls import include, path

from laurels.robots import robots

urlpatterns = [
    path("", include("laurels.pages.urls")),
    path("admin/", include("laurels.desk.urls")),
    path("", include("laurels.api.urls")),
    path("robots.txt", robots),
]

handler400 = "laurels.pages.errors.bad_request"
handler404 = "laurels.pages.errors.not_found"
handler500 = "laurels.pages.errors.server_error"
