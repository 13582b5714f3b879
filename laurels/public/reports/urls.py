from django.urls import path

from laurels.public.reports import mistakes, submitting

urlpatterns = [
    path("report/", mistakes.report, name="report"),
    path("submit/", submitting.submit, name="submit"),
]
