from django.urls import path

from laurels.desk.reports import views

urlpatterns = [
    path("reports/", views.queue, name="queue"),
    path("reports/<int:pk>/", views.answer, name="answer_report"),
]
