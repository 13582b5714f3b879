from django.urls import path

from laurels.desk.names import lists, records, removing
from leagues.history.kinds import NAMED

urlpatterns = [path("players/<int:pk>/anonymise/", removing.anonymise, name="player_anonymise")]
for kind in NAMED:
    urlpatterns += [
        path(f"{kind}s/", lists.listing, {"kind": kind}, name=f"{kind}s"),
        path(f"{kind}s/add/", records.add, {"kind": kind}, name=f"{kind}_add"),
        path(f"{kind}s/duplicates/", lists.duplicates, {"kind": kind}, name=f"{kind}_duplicates"),
        path(f"{kind}s/<int:pk>/", records.edit, {"kind": kind}, name=f"{kind}_edit"),
        path(f"{kind}s/<int:pk>/merge/", removing.merge, {"kind": kind}, name=f"{kind}_merge"),
        path(f"{kind}s/<int:pk>/delete/", removing.delete, {"kind": kind}, name=f"{kind}_delete"),
    ]
