"""What a change of settings does, or leaves undone, that its tables do not show."""

from django.utils.translation import gettext as _

from laurels.configuring.form import SWITCHES
from laurels.seasons.fields import RULES
from leagues.models import League
from ratings.previews import affected_systems


def consequences(league: League, changes: dict[str, object]) -> list[str]:
    notes, changed, trial = [], set(changes), league.with_settings(changes)
    has_closed = league.seasons.exclude(closed_at=None).exists()
    if "time_zone" in changed:
        notes.append(
            _(
                "Games with only a date keep that date. Games with a time keep their moment, so some may fall on "
                "another day and change places with a neighbour. That is not previewed."
            )
        )
    if changed & {"season_start", *RULES} and league.seasons.exists():
        notes.append(_("Existing seasons keep their own dates and rules. Change those under Seasons."))
    if trial.has_game_seasons and not league.has_game_seasons:
        notes.append(_("Every game will belong to a season, and any that are missing are made."))
        if has_closed:
            notes.append(
                _("Games in closed seasons will be locked. To crown such a season's champions, reopen and close it.")
            )
    elif has_closed and league.has_game_seasons and not trial.has_game_seasons:
        notes.append(_("Closed seasons keep their champions, out of sight, and the games behind them stay locked."))
    elif has_closed and trial.has_game_seasons and affected_systems(league, changes):
        notes.append(_("Closed seasons keep their tables as they are on record."))
    if changed & set(SWITCHES):
        notes.append(_("Nothing is lost by hiding a system: it is worked out from every game when it is shown again."))
    return notes
