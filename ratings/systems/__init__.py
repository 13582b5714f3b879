"""The ranking systems, one module each. To add one, list it here."""

from collections.abc import Iterable

from leagues.models import League
from ratings.systems import championship, classic_elo, elo, h_rating, league_table, pgp, score, season
from ratings.systems.base import System

SYSTEMS: dict[str, System] = {
    system.name: system
    for system in (
        score.SCORE,
        h_rating.H_RATING,
        championship.CHAMPIONSHIP,
        elo.ELO,
        classic_elo.CLASSIC_ELO,
        pgp.PGP,
        league_table.LEAGUE_TABLE,
        season.SEASON,
    )
}


def shown_by(league: League) -> list[System]:
    """The main table first."""
    used = (system for system in SYSTEMS.values() if system.is_used_by(league))
    return sorted(used, key=lambda system: system.name != league.main_table)


def season_tables(league: League) -> list[System]:
    """Those that the league keeps by season, from its games."""
    return [system for system in shown_by(league) if system.is_played and system.has_seasons_in(league)]


def replayed_for(league: League) -> list[System]:
    return with_needs(shown_by(league))


def with_needs(systems: Iterable[System]) -> list[System]:
    """What must be replayed to have these, in the registry's order."""
    wanted = {each for system in systems for each in (system, *with_needs(system.needs))}
    return [system for system in SYSTEMS.values() if system in wanted and system.is_replayed]


def read_for(systems: Iterable[System]) -> set[str]:
    """The further fields of a seat that any of these reads."""
    return {name for system in systems for name in system.reads}


def with_sources(systems: Iterable[System]) -> list[System]:
    """One that no game moves directly is explained by those that it is drawn from, even while they are hidden."""
    wanted = {each for system in systems for each in (system, *(() if system.is_played else system.needs))}
    return [system for system in SYSTEMS.values() if system in wanted]
