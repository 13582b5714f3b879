from django.urls import include, path

urlpatterns = [
    path("", include("laurels.public.urls")),
    path("", include("laurels.public.accounts.urls")),
    path("admin/", include("laurels.desk.urls")),
    path("", include("laurels.api.urls")),
]

handler400 = "laurels.web.errors.bad_request"
handler404 = "laurels.web.errors.not_found"
handler500 = "laurels.web.errors.server_error"
