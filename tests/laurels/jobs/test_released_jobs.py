"""Jobs as the first release stored them, under the paths of its modules, still run and open."""

from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.urls import reverse

from laurels.jobs.tasks import run_job
from leagues.models import Player
from leagues.services.editing import COMMAND_LINE, editing
from ratings.engine.recompute import catch_up
from tests.factories import hold_event, id_of, play

migration = import_module("laurels.migrations.0003_jobs_by_name")
DESK = "/admin/leagues/club"


@pytest.fixture
def upgraded(league, staff):
    """Stores an unfinished job, upgrades, and runs it."""
    play(league, "Ann", "Bob", on="2024-03-01")
    play(league, "Cat", "Bob", on="2024-03-02")
    with editing(league, COMMAND_LINE) as edit:
        id_of(edit, Player, "Dov")
    catch_up(league)

    def finished(handler, **arguments):
        job = league.jobs.create(user=User.objects.get(), handler=handler, arguments=arguments)
        migration.name_jobs(apps, None)
        run_job(job.pk)
        job.refresh_from_db()
        assert (job.error, job.finished_at is None) == ("", False)
        return job

    return finished


@pytest.mark.parametrize(
    ("action", "ids", "said", "gone"),
    [
        ("history.views.take_back", {"change_id": "last"}, "is undone", "Dov"),
        ("people.ending.merge_them", {"kind": "player", "duplicate": "Cat", "kept": "Ann"}, "Merged", "Cat"),
        ("people.ending.delete_it", {"kind": "player", "pk": "Dov"}, "Deleted", "Dov"),
        ("people.ending.forget_them", {"pk": "Ann"}, "The player is now", "Ann"),
    ],
)
def test_a_large_change(league, staff, upgraded, action, ids, said, gone):
    known = dict(league.players.values_list("name", "id"), last=league.changes.latest("id").pk)
    ids = {name: known.get(value, value) for name, value in ids.items()}
    job = upgraded("laurels.desk.errands.run", deed=f"laurels.desk.{action}", onward=f"{DESK}/", ids=ids)
    assert said in staff.get(f"{DESK}/working/{job.pk}/", follow=True).text
    assert not league.players.filter(name=gone).exists()


def test_a_rollover(league, staff, upgraded):
    hold_event(league, on="2024-05-01")
    season = league.seasons.get()
    arguments = {"season_id": season.pk, "last_day": str(season.last_day), "following": None}
    job = upgraded("laurels.desk.seasons.rollover.close_season", **arguments)
    assert league.seasons.get(pk=season.pk).closed_at
    assert staff.get(reverse("desk:rollover_job", args=["club", job.pk])).url == f"{DESK}/seasons/"


def test_a_preview_of_settings_keeps_what_was_typed_and_unticked(league, staff, upgraded):
    job = upgraded("laurels.desk.seasons.settings.try_settings", typed={"elo_k": "0.1", "uses_elo": "on"})
    form = staff.get(f"{DESK}/settings/preview/{job.pk}/").context["form"]
    assert [form.cleaned_data[name] for name in ("uses_elo", "uses_pgp")] == [True, False]
    assert float(form.cleaned_data["elo_k"]) == 0.1 and "elo" in job.result


def test_an_import(league, staff, upgraded):
    sheet = b"date,game,player,place\n2024-04-01,1,Ann,1\n2024-04-01,1,Bob,2\n"
    upload = league.uploads.create(user=User.objects.get(), content=sheet, is_large=True)
    upgraded("laurels.importing.uploads.in_the_worker", upload=upload.pk, confirmed=False)
    assert "1 new" in staff.get(f"{DESK}/import/{upload.pk}/").text
