"""Making one player, board or faction of two."""

from django.utils.translation import gettext as _

from leagues.errors import Refused
from leagues.history.kinds import kind_of
from leagues.history.labels import event_label, game_label
from leagues.models import Alias, Event, Game, Named, Player
from leagues.names import belonging
from leagues.names.changing import current, is_anonymised
from leagues.names.matching import N
from leagues.names.reassigning import RelabelClosed, leave_closed, reassign
from leagues.services.editing import Edit


def merge(edit: Edit, duplicate: N, kept: N, relabel_closed: RelabelClosed = leave_closed) -> None:
    """The duplicate lives on as an alias, so that its name, address and id all lead to the one that is kept."""
    duplicate, kept = current(edit, duplicate), current(edit, kept)
    require_mergeable(duplicate, kept)
    if isinstance(duplicate, Player) and isinstance(kept, Player):
        belonging.before_merging(edit, duplicate, kept)
    reassign(edit, duplicate, kept, relabel_closed)
    trace = Alias(league=edit.league, slug=duplicate.slug, uid=getattr(duplicate, "uid", ""), **{kind_of(kept): kept})
    trace.spell(duplicate.name)
    edit.delete(duplicate)
    edit.save(trace)


def require_mergeable(duplicate: Named, kept: Named) -> None:
    if duplicate == kept:
        raise Refused(_("Choose two different ones to merge."))
    belonging.require_record_kept(duplicate, kept)
    if is_anonymised(duplicate) != is_anonymised(kept):
        raise Refused(_("Merging would put a name to an anonymised player. Anonymise the other one first."))
    if isinstance(duplicate, Player) and isinstance(kept, Player) and (where := meeting(duplicate, kept)):
        message = _("%(one)s and %(other)s both played in %(where)s, so they cannot be one person.")
        raise Refused(message % {"one": duplicate, "other": kept, "where": where})


def meeting(one: Player, other: Player) -> str:
    """The first game or event that holds them both, if any does."""
    if game := Game.objects.filter(seats__player=one).filter(seats__player=other).in_order().first():
        return game_label(game)
    both = Event.objects.filter(placings__player=one).filter(placings__player=other)
    # Where the games give the placings, a name that was misspelt in one round has a placing of its own.
    event = both.exclude(pk__in=Event.objects.following().filter(placings__player=one)).order_by("date").first()
    return event_label(event) if event else ""
