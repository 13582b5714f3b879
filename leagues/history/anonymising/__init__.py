"""Taking a player's name out of everything, for good. Their results stay, so no rating moves."""

from django.utils.translation import gettext as _

from leagues.db import freed_space
from leagues.errors import Refused
from leagues.history.anonymising.erasure import Erasure
from leagues.history.anonymising.history import erase_from_history
from leagues.history.anonymising.results import erase_from_results
from leagues.models import Alias, League, Player
from leagues.names.addresses import Addresses
from leagues.names.changing import aliases_of, current
from leagues.names.matching import hidden_key
from leagues.services.editing import Edit, values_of


def anonymise(edit: Edit, player: Player) -> Erasure:
    """Returns what was looked for, so that the caller can clear its own records too."""
    player = current(edit, player)
    if player.is_anonymised:
        raise Refused(_("This player is already anonymised."))
    erasure = Erasure(player)
    hide_aliases(edit, player, erasure)
    player.spell(erasure.stand_in)
    player.slug = Addresses(edit.league, Player).claim(player.name)
    player.uid, player.is_anonymised = erasure.identifier(player.uid), True
    edit.save(player)
    League.objects.filter(pk=edit.league.pk).update(**erasure.settings(values_of(edit.league)))
    erase_from_results(edit, erasure)
    erase_from_history(edit, erasure)  # Last, because all of the above is logged too.
    freed_space.overwrite_after_commit()
    return erasure


def hide_aliases(edit: Edit, player: Player, erasure: Erasure) -> None:
    """Hashes of the names, and the ids of merged duplicates, are all that an old file needs to find the player."""
    aliases = aliases_of(player)
    for alias in aliases:
        edit.delete(alias)
    traces = {(key, "") for key in erasure.keys} | {(alias.key, erasure.identifier(alias.uid)) for alias in aliases}
    made = Alias.objects.bulk_create(
        Alias(league=edit.league, player=player, key=hidden_key(edit.league, key), uid=uid) for key, uid in traces
    )
    edit.log("alias", ((alias.pk, None, values_of(alias)) for alias in made))
