import numpy as np
import pytest
from django.core.management import call_command

from leagues.models import League
from ratings.engine.reading import Ratings
from ratings.engine.recompute import catch_up
from ratings.formulas import chances
from ratings.stats import forecast
from tests.factories import play
from tests.laurels.public.helpers import read


def made_up_games(count, size, scale, seed=1):
    """Winners drawn by the race that gives exactly these chances: the highest rating plus Gumbel noise."""
    chance = np.random.default_rng(seed)
    ratings = chance.normal(1500, 200, (count, size))
    order = np.argsort(-(ratings + chance.gumbel(0, scale, ratings.shape)))
    return forecast.Decided(np.take_along_axis(ratings, order, 1).ravel(), np.arange(count + 1) * size)


@pytest.mark.django_db
def test_football_forecasts_are_calibrated_with_a_scale_from_the_first_fifth(data, client):
    call_command("create_league", "football")
    call_command("import_results", "football", str(data / "football-results.csv"))
    games = forecast.decided_games(Ratings(League.objects.get()))
    assert len(games) == 49_520 - 11_258
    early, rest = games.part(0, len(games) // 5), games.part(len(games) // 5, len(games))
    tenths = forecast.tenths(rest, rest.forecasts(early.scale()))
    assert sum(tenth.forecasts for tenth in tenths) == 2 * len(rest)
    assert [abs(tenth.gap) <= 5 for tenth in tenths if tenth.forecasts >= 200] == [True] * 10

    page = read(client, "/leagues/football/forecasts/")
    rows = [row for row in page.rows if "–" in row[0]]
    assert [abs(float(row[2][:-1]) - float(row[3][:-1])) <= 5 for row in rows] == [True] * 10
    assert len(page.values("circle", "cx")) == 10


@pytest.mark.parametrize(("size", "scale"), [(2, 120), (2, 900), (6, 300)])
def test_the_fit_finds_the_scale_that_made_the_games(size, scale):
    assert made_up_games(20_000, size, scale).scale() == pytest.approx(scale, rel=0.1)


def test_a_lead_of_the_doubling_size_gives_two_chances_in_three():
    lead = forecast.Fit(300, 0).doubling_lead
    odds = chances.of_winning(np.array([1500 + lead, 1500, 9e6, 9e6]), np.array([0, 2]), 300)
    assert odds.tolist() == pytest.approx([2 / 3, 1 / 3, 1 / 2, 1 / 2])


def test_results_that_all_went_one_way_never_favour_the_weaker_player_or_make_a_certainty():
    starts = np.arange(0, 20, 2)
    for results in ([1600.0, 1500.0], [1500.0, 1600.0], [1500.0, 1500.0]):
        scale = chances.fitted_scale(np.tile(results, 10), starts)
        assert 0.5 < chances.of_winning(np.array([1600, 1500]), starts[:1], scale)[0] < 0.7


def test_no_forecast_uses_a_later_result():
    games = made_up_games(1000, 2, 200)
    upsets = games.ratings.reshape(-1, 2).copy()
    upsets[800:] = upsets[800:, ::-1]
    true, upset = (forecast.track_record(each) for each in (games, forecast.Decided(upsets.ravel(), games.bounds)))
    assert [tenth.said for tenth in true.tenths] == pytest.approx([tenth.said for tenth in upset.tenths])
    assert true.games == 800
    assert true.favourite_won > upset.favourite_won


def test_only_rated_games_with_one_winner_are_used(league):
    play(league, "Ann", "Bob", None)
    play(league, ("Ann", 1), ("Bob", 1))
    play(league, "Ann", ("Bob", 2, {"status": "left"}))
    play(league, None, "Ann", "Bob")
    play(league, "Ann", None)
    catch_up(league)
    assert forecast.decided_games(Ratings(league)).ratings.tolist() == [1500, 1500]


@pytest.mark.parametrize("count", [0, 3])
def test_the_page_says_when_there_are_too_few_games_to_tell(client, league, count):
    for _ in range(count):
        play(league, "Ann", "Bob")
    catch_up(league)
    page = read(client, "/leagues/club/forecasts/")
    assert "too few games to tell" in page.text
    assert f"this league has {count}." in page.text
    assert page.rows == []
