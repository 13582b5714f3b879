import pytest

from leagues.lasting import keeping, lasting
from leagues.models import League
from leagues.services.editing import COMMAND_LINE, editing
from ratings.engine.reading import Ratings
from ratings.engine.recompute import catch_up
from tests.factories import hold_event, make_league, play


@lasting
def names(league):
    return sorted(league.players.values_list("name", flat=True))


def as_a_page_reads(league, read=names):
    with keeping(League.objects.get(pk=league.pk)):
        return read(league)


def test_a_game_and_its_recompute_leave_it_kept(league, django_assert_num_queries):
    play(league, "Ann", "Bob")
    assert as_a_page_reads(league) == ["Ann", "Bob"]
    play(league, "Bob", "Ann")
    catch_up(league)
    with django_assert_num_queries(1):
        assert as_a_page_reads(league) == ["Ann", "Bob"]


def test_a_game_with_a_new_player_retires_it(league):
    play(league, "Ann", "Bob")
    as_a_page_reads(league)
    play(league, "Ann", "Cy")
    assert as_a_page_reads(league) == ["Ann", "Bob", "Cy"]


def test_an_edit_that_logs_nothing_retires_it(league):
    play(league, "Ann", "Bob")
    as_a_page_reads(league)
    with editing(league, COMMAND_LINE):
        league.players.filter(name="Ann").update(name="Zed")
        assert names(league) == ["Bob", "Zed"]
    assert as_a_page_reads(league) == ["Bob", "Zed"]


def test_a_seasons_table_follows_its_recompute(client, db):
    league = make_league(scheme="table", points_table="10, 6")
    hold_event(league, "Ann", "Bob")
    catch_up(league)
    hold_event(league, "Bob", "Cy", name="Cup")
    address = "/api/leagues/club/tables/season"
    assert "Cy" not in client.get(address).text
    catch_up(league)
    assert "Cy" in client.get(address).text


def test_a_reader_cannot_alter_what_is_kept(league):
    play(league, "Ann", "Bob")
    as_a_page_reads(league).clear()
    assert as_a_page_reads(league) == ["Ann", "Bob"]


@pytest.mark.parametrize(
    "read", [lambda league: league.games.count(), lambda league: league.players.public().count(), Ratings]
)
def test_reading_what_a_game_can_change_is_refused(league, read):
    with pytest.raises(RuntimeError, match="would go stale"):
        as_a_page_reads(league, lasting(read))


def test_an_argument_that_could_pass_for_another_is_refused(league):
    with pytest.raises(TypeError, match="cannot tell"):
        as_a_page_reads(league, lambda league: names(League(slug="unsaved")))
