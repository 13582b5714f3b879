"""Nothing is stored without saying what the history and anonymising do with it."""

from dataclasses import replace

import pytest
from django.apps import apps
from django.db import models

from leagues.history.anonymising import forget
from leagues.history.kinds import KINDS, OWN_NAME, History, Kind
from leagues.models import Event, Faction
from leagues.names import changing, matching
from leagues.services.editing import COMMAND_LINE
from tests.factories import make_league, play
from tests.leagues.history.helpers import do, dump, latest, named, undo

MODELS = [model for app in ("leagues", "ratings", "laurels") for model in apps.get_app_config(app).get_models()]
TEXT = (models.CharField, models.TextField, models.JSONField, models.BinaryField, models.FileField)


def unclassified_text(kind):
    text = {field.name for field in kind.model._meta.fields if isinstance(field, TEXT) and not field.choices}
    return set() if kind.discarded else text - {*kind.personal, *kind.erased_apart, *kind.kept}


def test_every_model_is_declared_as_a_kind():
    assert {kind.model for kind in KINDS.values()} == set(MODELS), "Declare it in its app's kinds.py"


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_every_text_field_is_classified_for_anonymising(kind):
    assert unclassified_text(kind) == set(), "Declare it personal, or say that it is kept"


def test_a_text_field_that_is_left_out_is_noticed():
    assert {"venue", "link"} < unclassified_text(Kind(Event, History.NONE, kept=("name",)))


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_a_declaration_names_only_fields_that_exist_and_classifies_each_once(kind):
    text = [*kind.personal, *kind.erased_apart, *kind.kept]
    named_fields = {*text, *kind.rated, *kind.exported, *kind.edited, *kind.unlogged, *kind.unshown, *kind.logged}
    assert named_fields <= {name for field in kind.model._meta.fields for name in (field.name, field.attname)}
    assert len(text) == len(set(text))


@pytest.mark.parametrize("name", [name for name, kind in KINDS.items() if kind.entry])
def test_every_field_of_a_result_is_in_its_entry_or_declared_unlogged(name):
    """Or undoing a deletion would bring the result back without it."""
    kind = KINDS[name]
    left_out = {field.name for field in kind.model._meta.fields if field.attname not in kind.logged}
    assert left_out - set(kind.unlogged) == {"id", kind.path_to_league.split("__")[0]}


def test_what_holds_on_to_a_record_is_undone_with_it_or_lets_it_go():
    """A key that no undo or merge knows of would stop both at the commit."""
    followed = {each.key for kind in KINDS.values() if kind.history is History.UNDONE for each in kind.references}
    for kind in KINDS.values():
        for key in set(kind.keys) - followed:
            target = KINDS.get(key.related_model._meta.model_name)
            if target and target.history is History.UNDONE and target.name not in ("league", "season"):
                assert target.entrants is kind or not key.db_constraint, key


def test_anonymising_reaches_the_sites_own_records_and_no_other_leagues(league):
    for each in (league, other := make_league("other")):
        play(each, "Ann Lee", "Bob")
        each.tokens.create(name="Ann Lee's bot", digest=each.slug)
        each.invitations.create(note="ann lee", digest=each.slug, expires_at="2030-01-01T00:00Z")
    stand_in = forget(league, COMMAND_LINE, named(league, "Ann Lee"))
    assert (league.tokens.get().name, league.invitations.get().note) == (f"{stand_in}'s bot", stand_in)
    assert (other.tokens.get().name, other.invitations.get().note) == ("Ann Lee's bot", "ann lee")


def test_a_kinds_own_name_can_be_personal(league, monkeypatch):
    personal = replace(KINDS["faction"], personal=OWN_NAME, erased_apart=("key", "plain_name"), kept=())
    monkeypatch.setitem(KINDS, "faction", personal)
    play(league, "Zanzibar Quill", "Bob")
    names = ["Zanzibar Quill's lot", "Quill, Zanzibar's lot", "Zanzibar Quill's old lot", "Elves"]
    do(league, matching.add_all, [Faction(name=name) for name in names])
    do(league, changing.add_alias, named(league, "Elves", Faction), "Elves of Zanzibar Quill")
    do(league, changing.delete, named(league, names[2], Faction))
    deletion = latest(league)

    stand_in = forget(league, COMMAND_LINE, named(league, "Zanzibar Quill"))
    undo(league, deletion)

    assert "zanzibar" not in dump()
    wanted = [f"{stand_in}'s lot", f"{stand_in}'s old lot", f"Elves of {stand_in}"]
    assert [len(ids) for ids in matching.find(league, Faction, wanted).values()] == [1, 1, 1]
    assert league.factions.count() == 4
