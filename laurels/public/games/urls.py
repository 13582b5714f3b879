from django.urls import path

from laurels.public.games import boards, factions, game, head_to_head, how, listing, what_if

urlpatterns = [
    path("games/", listing.games, name="games"),
    path("games/<int:pk>/", game.game, name="game"),
    path("head-to-head/", head_to_head.head_to_head, name="head_to_head"),
    path("what-if/", what_if.what_if, name="what_if"),
    path("forecasts/", what_if.forecasts, name="forecasts"),
    path("boards/", boards.boards, name="boards"),
    path("boards/<slug:slug>/", boards.board, name="board"),
    path("factions/", factions.factions, name="factions"),
    path("factions/<slug:slug>/", factions.faction, name="faction"),
    path("how-ranking-works/", how.how, name="how"),
]
