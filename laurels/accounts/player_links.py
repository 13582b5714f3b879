"""The links that staff hand to players: to join the league, to take one profile, or to set a new password."""

import datetime as dt

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from laurels.accounts.invitations import SIGN_IN_LINK_LASTS
from laurels.accounts.models import PlayerLink, digest_of, maker_is_staff
from laurels.accounts.players import organises
from leagues.errors import NotAllowed, Refused, Stale
from leagues.models import Claim, League, Player
from leagues.models.league import new_token
from leagues.services.claims import require_unclaimed

PROFILE_LINK_LASTS = dt.timedelta(days=30)


def secret_from(seed: str) -> str:
    """Staff can see a link again, and yet the database alone does not give it away."""
    return salted_hmac("laurels.player_link", seed, algorithm="sha256").hexdigest()[:32]


def path_of(link: PlayerLink) -> str:
    """Blank once the site has another secret key, as after a move. The link still works where it was handed out."""
    secret = secret_from(link.seed)
    return reverse("player_join", args=[link.league.slug, secret]) if digest_of(secret) == link.digest else ""


def unexpired(league: League) -> QuerySet[PlayerLink]:
    links = league.player_links.filter(Q(expires_at=None) | Q(expires_at__gt=timezone.now()), maker_is_staff())
    return links.select_related("made_by", "account")


def new_link(league: League, made_by: User, lasts: dt.timedelta | None, **purpose: object) -> PlayerLink:
    """Asking twice gives the same link."""
    purpose = {"player": None, "account": None, "password_digest": "", **purpose}
    seed, now = new_token(), timezone.now()
    until = now + lasts if lasts else None
    league.player_links.filter(expires_at__lte=now).delete()
    return unexpired(league).filter(**purpose).first() or league.player_links.create(
        seed=seed, digest=digest_of(secret_from(seed)), made_by=made_by, expires_at=until, **purpose
    )


def league_link(league: League, made_by: User) -> PlayerLink:
    return new_link(league, made_by, None)


def profile_link(player: Player, made_by: User) -> PlayerLink:
    if player.is_anonymised:
        raise Refused(_("An anonymised player cannot have an account."))
    require_unclaimed(player)
    return new_link(player.league, made_by, PROFILE_LINK_LASTS, player=player)


def password_link(league: League, account: User, made_by: User) -> PlayerLink:
    if not belongs_only_to(league, account):
        raise NotAllowed(
            _("This account also has a role, or plays in another league. Only the site's owner can reset its password.")
        )
    return new_link(league, made_by, SIGN_IN_LINK_LASTS, account=account, password_digest=digest_of(account.password))


def belongs_only_to(league: League, account: User) -> bool:
    """Whoever holds a password link gets the whole account, so it must hold nothing that is not this league's."""
    held = Claim.objects.filter(account=account).values_list("league", "is_approved")
    return account.is_active and not organises(account) and list(held) == [(league.pk, True)]


def link_with(league: League, secret: str) -> PlayerLink | None:
    link = unexpired(league).filter(digest=digest_of(secret)).first()
    return link if link and still_stands(link) else None


def still_stands(link: PlayerLink) -> bool:
    """What was true when the link was made must be true when it is used."""
    if account := link.account:
        return link.password_digest == digest_of(account.password) and belongs_only_to(link.league, account)
    return not link.player_id or unclaimed(link.league).filter(pk=link.player_id).exists()


def standing(league: League) -> list[PlayerLink]:
    """Newest first, each with its player at hand."""
    links = unexpired(league).filter(Q(player=None) | Q(player__in=unclaimed(league)))
    return [link for link in links.select_related("player").order_by("-pk") if not link.account or still_stands(link)]


def unclaimed(league: League) -> QuerySet[Player]:
    return league.players.filter(is_anonymised=False).exclude(claims__is_approved=True)


def use(link: PlayerLink) -> None:
    """Inside the transaction that acts on it. Only the league's own link works more than once."""
    row = PlayerLink.objects.filter(pk=link.pk)
    if not (still_stands(link) and (row.delete()[0] if link.expires_at else row.exists())):
        raise Stale(_("This link has just been used or withdrawn."))
