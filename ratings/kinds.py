"""What is derived holds ids and figures, and no names. It follows the results, so it has no history of its own."""

from leagues.history.kinds import History, Kind, declare
from ratings.models import Medal, PackedPage, RecordPage, SeasonRecord, SeasonStanding, TableStatus

declare(
    Kind(TableStatus, History.NONE, kept=("layout", "systems", "error")),
    Kind(PackedPage, History.NONE, kept=("data",)),
    Kind(SeasonStanding, History.NONE, kept=("scores_json",)),
    Kind(SeasonRecord, History.NONE, kept=("systems", "settings", "fields")),
    Kind(RecordPage, History.NONE, kept=("data",)),
    Kind(Medal, History.NONE, kept=("system", "value")),
)
