from django.urls import path

from laurels.desk.imports import views

urlpatterns = [
    path("import/", views.start, name="import"),
    path("import/<int:upload_id>/", views.preview, name="import_preview"),
    path("export/", views.export, name="export"),
    path("export/<slug:kind>.csv", views.download, name="export_file"),
]
