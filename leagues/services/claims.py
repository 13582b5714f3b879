"""Linking accounts to players, and unlinking them."""

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from leagues.errors import Refused, Stale
from leagues.models import Claim, Player
from leagues.services.editing import Actor, Edit


def actor_of(player: Player) -> Actor:
    """The history knows a player by their profile and never by their account, so anonymising leaves no trace."""
    return Actor(player.name, player_id=player.pk)


def add_claim(edit: Edit, account: User, player_id: int, is_approved: bool) -> Claim:
    """A claim that is still waiting gives way to the account's new one."""
    player = edit.league.players.filter(pk=player_id, is_anonymised=False).first()
    if not player:
        raise Stale(_("That player is no longer in the league."))
    for earlier in edit.league.claims.waiting().filter(account=account):
        if earlier.player_id == player_id and not is_approved:  # A second tap.
            return earlier
        unlink(edit, earlier)
    require_unclaimed(player)
    claim = Claim(league=edit.league, player=player, account=account, is_approved=is_approved)
    edit.save(claim)
    return claim


def approve(edit: Edit, claim: Claim) -> None:
    require_unclaimed(claim.player)
    edit.update([claim], is_approved=True)


def unlink(edit: Edit, claim: Claim) -> None:
    edit.update([claim], account_id=None, is_approved=False)


def require_unclaimed(player: Player) -> None:
    if player.claims.filter(is_approved=True).exists():
        raise Refused(_("%(name)s already has an account. The league's staff can unlink it.") % {"name": player})


def ready_to_return(claim: Claim) -> None:
    """For an undo. Since the claim went, its account may have been deleted, or either side have been linked anew."""
    free = User.objects.filter(pk=claim.account_id or 0).exclude(claims__league=claim.league_id)
    if not free.exists() or (claim.is_approved and claim.has_a_rival()):
        claim.account_id, claim.is_approved = None, False
