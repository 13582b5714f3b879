from django.urls import URLPattern, URLResolver, include, path

from laurels.public import clubs, feed, home, look, profile, search
from laurels.public.leaderboards import views as leaderboards
from laurels.public.reports import mistakes, proposing, submitting

# Everything under /leagues/<league>/.
league_pages: list[URLPattern | URLResolver] = [
    path("", home.home, name="league"),
    path("rankings/clubs/", clubs.club_table, name="clubs"),
    path("rankings/clubs.csv", clubs.download, name="clubs_csv"),
    path("clubs/<slug:slug>/", clubs.club, name="club"),
    path("regions/", clubs.regions, name="regions"),
    path("regions/<slug:slug>/", clubs.region, name="region"),
    path("rankings/<slug:name>/", leaderboards.ranking, name="ranking"),
    path("rankings/<slug:name>.csv", leaderboards.download, name="ranking_csv"),
    path("rankings/<slug:name>/embed/", leaderboards.embed, name="ranking_embed"),
    path("players/<slug:slug>/", profile.profile, name="player"),
    path("search/", search.search, name="search"),
    path("search/names/", search.suggest, name="suggest"),
    path("feed.atom", feed.feed, name="feed"),
    path("report/", mistakes.report, name="report"),
    path("propose/", proposing.propose, name="propose"),
    path("submit/", submitting.submit, name="submit"),
    path("", include("laurels.public.seasons.urls")),
    path("", include("laurels.public.games.urls")),
]

urlpatterns = [
    path("", home.front_door, name="home"),
    path("robots.txt", home.robots),
    path("colours/<slug:digits>.css", look.colours, name="colours"),
    path("logos/<slug:token>.png", look.logo, name="logo"),
    path("leagues/<slug:league>/", include(league_pages)),
]
