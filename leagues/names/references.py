"""Players as a program knows them: by an id of its own, which outlasts renaming, merging and anonymising."""

from collections.abc import Collection, Mapping

from django.utils.translation import gettext as _

from leagues import text
from leagues.errors import Fault, Refused
from leagues.history.kinds import values_of
from leagues.models import League, Player, PlayerReference
from leagues.names import changing, matching
from leagues.services.editing import Edit


def key_of(league: League, reference: str) -> str:
    return league.hidden_key(f"reference:{reference}")


def find(league: League, references: Collection[str]) -> dict[str, int]:
    """The player's id, for each that is known."""
    keys = {key_of(league, reference): reference for reference in references}
    rows = league.player_references.filter(key__in=keys).order_by("pk")
    return {keys[key]: player for key, player in rows.values_list("key", "player")}


def find_or_add(edit: Edit, players: Mapping[str, str | int]) -> dict[str, int]:
    """By reference, each with a name or an id to go by if it is new."""
    found = find(edit.league, players)
    new = {reference: each for reference, each in players.items() if reference not in found}
    ids = {reference: each for reference, each in new.items() if isinstance(each, int)}
    if ids and Player.objects.filter(league=edit.league, id__among=set(ids.values())).count() < len({*ids.values()}):
        raise Refused(Fault(_("The league has no player with that id."), "player"))
    ids |= by_name(edit, {reference: each for reference, each in new.items() if isinstance(each, str)})
    made = PlayerReference.objects.bulk_create(
        PlayerReference(league=edit.league, player_id=pk, key=key_of(edit.league, each)) for each, pk in ids.items()
    )
    edit.log("playerreference", ((each.pk, None, values_of(each)) for each in made))
    return found | ids


def by_name(edit: Edit, names: Mapping[str, str]) -> dict[str, int]:
    """Whoever has the name and no reference yet, or else a new player. An anonymised name is never given out again."""
    if not names:
        return {}
    if faults := [fault for name in names.values() for fault in matching.name_faults(Player, name)]:
        raise Refused(*faults)
    called = matching.find(edit.league, Player, set(names.values()))
    candidates = Player.objects.filter(id__among={pk for ids in called.values() for pk in ids})
    anonymised = set(candidates.filter(is_anonymised=True).values_list("pk", flat=True))
    free = set(candidates.filter(references=None).values_list("pk", flat=True))
    ids, new = {}, {}
    for reference, name in names.items():
        choices = free.intersection(called[name]) or anonymised.intersection(called[name])
        if len(choices) > 1:
            message = _("More than one is called “%(name)s”. Say which you mean.")
            raise Refused(Fault(message % {"name": name}, "player"))
        if choices:
            ids[reference] = choices.pop()
            free.discard(ids[reference])
        else:
            new[reference] = Player(name=name)
    matching.add_all(edit, list(new.values()))
    return ids | {reference: player.pk for reference, player in new.items()}


def rename(edit: Edit, names: Mapping[int, str]) -> None:
    """By player. An alias is no new name, so two merged accounts do not rename their player by turns."""
    stored = Player.objects.filter(id__among=names, is_anonymised=False) if names else []
    for player in stored:
        if (name := text.tidy(names[player.pk])) == player.name:
            continue
        called = Player.objects.filter(id__among=matching.find(edit.league, Player, [name])[name])
        is_taken = any(other.is_anonymised or other == player for other in called)
        if text.name_key(name) == player.key or not is_taken:
            changing.change(edit, player, name, as_namesake=True)
