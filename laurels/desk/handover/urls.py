from django.urls import path

from laurels.desk.handover import link, staff
from laurels.desk.placings import by_link

league_patterns = [
    path("events/<int:pk>/hand-over/", staff.hand_over, name="hand_over"),
    path("reports/sent/<int:pk>/", staff.answer_sheet, name="answer_sheet"),
]
link_patterns = [
    path("", link.start, name="event_link"),
    path("placings/", link.placings, name="link_placings"),
    path("round/", link.one_round, name="link_round"),
    path("standings/", by_link.standings, name="link_standings"),
    path("names/<slug:kind>/", link.suggest, name="link_names"),
    path("preview/<int:pk>/", link.preview, name="link_preview"),
]
