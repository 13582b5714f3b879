from django.urls import include, path

from laurels.public.accounts import joining, logging, own_page, signing_in

league_pages = [
    path("join/<slug:secret>/", joining.join, name="player_join"),
    path("log/", logging.log, name="log_game"),
    path("me/", own_page.own_page, name="own_page"),
    path("me/games/<int:pk>/", own_page.answer, name="own_answer"),
    path("me/<slug:name>.csv", own_page.download, name="own_results"),
    path("me/anonymise/", own_page.anonymise, name="own_anonymise"),
]

urlpatterns = [
    path("sign-in/", signing_in.sign_in, name="player_sign_in"),
    path("sign-out/", signing_in.sign_out, name="player_sign_out"),
    path("account/", signing_in.account, name="account"),
    path("account/password/", signing_in.password, name="account_password"),
    path("account/delete/", signing_in.delete, name="account_delete"),
    path("leagues/<slug:league>/", include(league_pages)),
]
