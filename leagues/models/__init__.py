# Whatever is imported here is for others to import.
# ruff: noqa: F401
# mypy: implicit-reexport
from leagues.models.belonging import Belonging
from leagues.models.claims import Claim, Dispute
from leagues.models.events import Event, Placing
from leagues.models.games import Bye, Cooperative, Game, PlacesFrom, Seat, Status
from leagues.models.history import Action, Change, ChangeItem, PendingWork
from leagues.models.invitees import Answer, Invitee
from leagues.models.league import League, Membership, PlayerGames, Role, Visibility
from leagues.models.look import Logo
from leagues.models.names import Alias, Board, Club, Faction, Named, Player, Region
from leagues.models.references import PlayerReference
from leagues.models.rules import Scheme, SeasonRules
from leagues.models.seasons import Reopening, Season
