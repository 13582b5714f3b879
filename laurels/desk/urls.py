from django.urls import URLPattern, URLResolver, include, path

from laurels.desk import autocomplete, deleting, home, joining, leagues, members, tokens
from laurels.desk.site import site

# Below /admin/leagues/<slug>/.
league_patterns: list[URLPattern | URLResolver] = [
    path("", home.home, name="home"),
    path("names/<slug:kind>/", autocomplete.suggest, name="names"),
    path("", include("laurels.desk.results.urls")),
    path("organisers/", members.members, name="members"),
    path("organisers/<int:member_id>/", members.member, name="member"),
    path("organisers/invitations/<int:invitation_id>/revoke/", members.revoke, name="revoke_invitation"),
    path("", include("laurels.desk.names.urls")),
    path("", include("laurels.desk.history.urls")),
    path("", include("laurels.desk.reports.urls")),
    path("", include("laurels.desk.seasons.urls")),
    path("", include("laurels.desk.imports.urls")),
    path("delete/", deleting.league_delete, name="league_delete"),
    path("tokens/", tokens.tokens, name="tokens"),
    path("tokens/<int:id>/revoke/", tokens.revoke, name="token_revoke"),
]

desk_patterns: list[URLPattern | URLResolver] = [
    path("leagues/", leagues.leagues, name="leagues"),
    path("new-league/", leagues.league_add, name="league_add"),
    path("deleting/<int:job_id>/", deleting.league_deleting, name="league_deleting"),
    path("join/<slug:secret>/", joining.join, name="join"),
    path("leagues/<slug:slug>/", include(league_patterns)),
]

urlpatterns = [
    path("", include((desk_patterns, "desk"))),
    path("", site.urls),
]
