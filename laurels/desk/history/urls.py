from django.urls import path

from laurels.desk import waiting
from laurels.desk.history import lists, views

urlpatterns = [
    path("history/", lists.history, name="history"),
    path("history/<int:pk>/", views.change, name="change"),
    path("working/<int:pk>/", waiting.large_change, name="large_change"),
]
