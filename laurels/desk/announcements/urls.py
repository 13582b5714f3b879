from django.urls import path

from laurels.desk.announcements import views

urlpatterns = [
    path("", views.announcements, name="announcements"),
    path("<int:pk>/", views.webhook, name="webhook"),
    path("<int:pk>/change/", views.webhook_edit, name="webhook_edit"),
]
