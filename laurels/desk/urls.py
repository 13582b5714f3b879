from django.urls import URLPattern, URLResolver, include, path

from laurels.desk import home, joining, leagues, logo, members, player_accounts, tokens, typed_names, waiting
from laurels.desk.handover import urls as handover
from laurels.desk.history import views as history
from laurels.desk.names import lists as names
from laurels.desk.names import records, removing
from laurels.desk.placings import views as placings
from laurels.desk.reports import views as reports
from laurels.desk.results import entering, lists, selected
from laurels.desk.seasons import editor, invitations, rollover, settings
from laurels.desk.site import site
from leagues.history.kinds import NAMED

# Below /admin/leagues/<slug>/.
league_patterns: list[URLPattern | URLResolver] = [
    path("", home.home, name="home"),
    path("names/<slug:kind>/", typed_names.suggest, name="names"),
    path("organisers/", members.members, name="members"),
    path("organisers/<int:member_id>/", members.member, name="member"),
    path("organisers/invitations/<int:invitation_id>/revoke/", members.revoke, name="revoke_invitation"),
    path("players/<int:pk>/anonymise/", removing.anonymise, name="player_anonymise"),
    path("players/accounts/", player_accounts.accounts, name="player_accounts"),
    path("players/accounts/<int:pk>/", player_accounts.account, name="player_account"),
    path("players/accounts/links/<int:pk>/", player_accounts.link, name="player_link"),
    path("reports/claims/<int:pk>/", player_accounts.answer_claim, name="answer_claim"),
    path("events/<int:pk>/standings/", placings.standings, name="event_standings"),
    *handover.league_patterns,
    path("history/", history.history, name="history"),
    path("history/<int:pk>/", history.change, name="change"),
    path("working/<int:pk>/", waiting.large_change, name="large_change"),
    path("reports/", reports.queue, name="queue"),
    path("reports/<int:pk>/", reports.answer, name="answer_report"),
    path("seasons/", editor.seasons, name="seasons"),
    path("seasons/add/", editor.season_add, name="season_add"),
    path("seasons/<int:id>/", editor.season_edit, name="season_edit"),
    path("seasons/<int:id>/delete/", editor.season_delete, name="season_delete"),
    path("seasons/<int:id>/invitations/", invitations.invitations, name="invitations"),
    path("seasons/<int:id>/reopen/", editor.season_reopen, name="season_reopen"),
    path("seasons/<int:id>/rollover/", rollover.rollover, name="rollover"),
    path("seasons/closing/<int:id>/", rollover.rollover_job, name="rollover_job"),
    path("settings/", settings.settings, name="settings"),
    path("settings/logo/", logo.logo, name="logo"),
    path("settings/preview/<int:id>/", settings.settings_job, name="settings_job"),
    path("", include("laurels.desk.imports.urls")),
    path("delete/", leagues.league_delete, name="league_delete"),
    path("settings/announcements/", include("laurels.desk.announcements.urls")),
    path("tokens/", tokens.tokens, name="tokens"),
    path("tokens/<int:id>/revoke/", tokens.revoke, name="token_revoke"),
]
for kind in ("game", "event"):
    league_patterns += [
        path(f"{kind}s/", lists.listing, {"kind": kind}, name=f"{kind}s"),
        path(f"{kind}s/add/", entering.add, {"kind": kind}, name=f"{kind}_add"),
        path(f"{kind}s/selected/", selected.selected, {"kind": kind}, name=f"{kind}s_selected"),
        path(f"{kind}s/<int:pk>/", entering.edit, {"kind": kind}, name=f"{kind}_edit"),
    ]
for kind in NAMED:
    league_patterns += [
        path(f"{kind}s/", names.listing, {"kind": kind}, name=f"{kind}s"),
        path(f"{kind}s/add/", records.add, {"kind": kind}, name=f"{kind}_add"),
        path(f"{kind}s/duplicates/", names.duplicates, {"kind": kind}, name=f"{kind}_duplicates"),
        path(f"{kind}s/<int:pk>/", records.edit, {"kind": kind}, name=f"{kind}_edit"),
        path(f"{kind}s/<int:pk>/merge/", removing.merge, {"kind": kind}, name=f"{kind}_merge"),
        path(f"{kind}s/<int:pk>/delete/", removing.delete, {"kind": kind}, name=f"{kind}_delete"),
    ]

desk_patterns: list[URLPattern | URLResolver] = [
    path("leagues/", leagues.leagues, name="leagues"),
    path("new-league/", leagues.league_add, name="league_add"),
    path("deleting/<int:job_id>/", leagues.league_deleting, name="league_deleting"),
    path("join/<slug:secret>/", joining.join, name="join"),
    path("event/<slug:secret>/", include(handover.link_patterns)),
    path("leagues/<slug:slug>/", include(league_patterns)),
]

urlpatterns = [
    path("", include((desk_patterns, "desk"))),
    path("", site.urls),
]
