"""Players' accounts: whose they are in each league, and ending them."""

from collections.abc import Collection

from django.contrib.auth.models import AbstractBaseUser, AnonymousUser, User
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from leagues.db import freed_space
from leagues.errors import Refused
from leagues.models import Claim, League, Membership, Player
from leagues.names import matching
from leagues.services import claims
from leagues.services.editing import Actor, editing

Anyone = AbstractBaseUser | AnonymousUser


def claims_of(user: Anyone) -> QuerySet[Claim]:
    """Without any that waits for approval. A visitor has none, and costs no query."""
    return Claim.objects.standing().filter(account=user.pk) if user.pk else Claim.objects.none()


def claim_of(user: Anyone, league: League) -> Claim | None:
    return claims_of(user).filter(league=league).select_related("player", "league").first()


def player_of(user: Anyone, league: League) -> Player | None:
    claim = claim_of(user, league)
    return claim.player if claim else None


def leagues_played_in(user: Anyone) -> QuerySet[League]:
    return League.objects.filter(pk__in=claims_of(user).values("league"))


def organises(user: Anyone) -> bool:
    """Whether the account has a role in any league. Being signed in says nothing of that."""
    return isinstance(user, User) and (user.is_superuser or Membership.objects.filter(user=user).exists())


def is_only_a_player(user: Anyone) -> bool:
    return isinstance(user, User) and not organises(user) and Claim.objects.filter(account=user).exists()


@transaction.atomic
def delete_account(account: User) -> None:
    """Their profiles and results stay."""
    if organises(account):
        raise Refused(_("This account organises a league, so it stays. The site's owner can switch it off."))
    for claim in Claim.objects.filter(account=account).select_related("league", "player").order_by("league_id"):
        actor = claims.actor_of(claim.player) if claim.is_approved else Actor(_("a visitor"))
        with editing(claim.league, actor, note=_("The account was deleted.")) as edit:
            claims.unlink(edit, claim)
    account.delete()
    freed_space.overwrite_after_commit()


def players_called(league: League, names: Collection[str]) -> dict[str, list[Player]]:
    """Without the anonymised, whom their old names must not give away."""
    found = matching.find(league, Player, names)
    named = league.players.filter(id__among={pk for ids in found.values() for pk in ids}, is_anonymised=False)
    players = {player.pk: player for player in named}
    return {name: [players[pk] for pk in ids if pk in players] for name, ids in found.items()}
