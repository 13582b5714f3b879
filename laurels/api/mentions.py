"""From the ways in which a program may mention a player, board or faction to their ids."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from laurels.api.schemas import Mention, Referred, WithId
from laurels.web.seats import lowest_wins_on
from leagues.errors import Fault, Refused
from leagues.models import Named, Player
from leagues.names import matching, references
from leagues.results.checks import text_faults
from leagues.services.editing import Edit

Mentions = Sequence[Mention | Referred | None]


class Names:
    """For one request. What it has looked up it keeps, so that 500 results cost few more queries than one."""

    def __init__(self, edit: Edit) -> None:
        self.edit = edit
        self.spelt: dict[tuple[type[Named], str], int] = {}
        self.referred: dict[str, int] = {}
        self.directions: dict[int | None, bool] = {}

    def ids_of(self, model: type[Named], mentions: Mentions) -> list[int | None]:
        """New names are added to the league."""
        if faults := [fault._replace(row=row) for row, each in enumerate(mentions) for fault in faults_in(model, each)]:
            raise Refused(*faults)
        new: dict[str, int | str] = {}
        for each in mentions:
            if isinstance(each, Referred) and each.reference not in self.referred:
                new.setdefault(each.reference, each.id or each.name)  # As if the results had come one by one.
        if new:
            self.referred |= references.find_or_add(self.edit, new)
        if names := [each for each in mentions if isinstance(each, str) and (model, each) not in self.spelt]:
            found = matching.find_or_add(self.edit, model, list(dict.fromkeys(names)))
            self.spelt |= {(model, name): pk for name, pk in found.items()}
        return [self.id_of(model, each) for each in mentions]

    def id_of(self, model: type[Named], mention: Mention | Referred | None) -> int | None:
        if isinstance(mention, Referred):
            return self.referred[mention.reference]
        return self.spelt[model, mention] if isinstance(mention, str) else id_in(mention)

    def lowest_wins_on(self, board_id: int | None) -> bool:
        if board_id not in self.directions:
            self.directions[board_id] = lowest_wins_on(board_id)
        return self.directions[board_id]

    @cached_property
    def cooperative_boards(self) -> set[int]:
        return set(self.edit.league.boards.filter(is_cooperative=True).values_list("id", flat=True))

    def rename(self, mentions: Iterable[Mention | Referred | None]) -> None:
        """Not for a result that is only sent again, whose names may be old."""
        named = (each for each in mentions if isinstance(each, Referred) and each.name)
        references.rename(self.edit, {self.referred[each.reference]: each.name for each in named})


def faults_in(model: type[Named], mention: Mention | Referred | None) -> list[Fault]:
    if isinstance(mention, Referred):
        name_faults = matching.name_faults(Player, mention.name) if mention.name else []
        return [*text_faults("player", mention.reference), *name_faults]
    return matching.name_faults(model, mention) if isinstance(mention, str) else []


def id_in(known: int | WithId | None) -> int | None:
    return known.id if isinstance(known, WithId) else known
