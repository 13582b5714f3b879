from django.urls import path

from laurels.public.placings.entrant import entrant
from laurels.public.seasons import archive, calculator, calendar, event, events, field

urlpatterns = [
    path("events/", events.events, name="events"),
    path("events/<slug:slug>/", event.event, name="event"),
    path("events/<slug:slug>/games/", event.event_games, name="event_games"),
    path("events/<slug:slug>/standings/<slug:player>/", entrant, name="event_entrant"),
    path("upcoming/", events.upcoming, name="upcoming"),
    path("events.ics", calendar.calendar, name="calendar"),
    path("seasons/", archive.seasons, name="seasons"),
    path("field/", field.field, name="field"),
    path("field.csv", field.download, name="field_csv"),
    path("hall-of-fame/", archive.hall_of_fame, name="hall_of_fame"),
    path("calculator/", calculator.calculator, name="calculator"),
]
