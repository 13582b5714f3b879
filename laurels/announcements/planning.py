"""From the league's history to deliveries. A webhook keeps its place there, so no crash can lose or repeat a change."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from django.db import transaction
from django.db.models import Min, Q, QuerySet

from laurels.announcements import podiums
from laurels.announcements.messages import MOST_NAMED
from laurels.announcements.models import Delivery, Topic, Verb, Webhook
from leagues.db import snapshot
from leagues.history import visible
from leagues.history.log import ERASED_BY
from leagues.models import Action, Change, ChangeItem, Event, League
from ratings.choosing import current_season
from ratings.engine.reading import Ratings
from ratings.systems import shown_by
from ratings.tables import Choice

CHANGES_AT_A_TIME = 100
Ids = QuerySet[ChangeItem, int]


def plan(webhook: Webhook) -> None:
    """The caller holds the webhook's lock."""
    with snapshot():
        if not (changes := published_changes(webhook)):
            return
        planned = [each for change in changes for each in Planner(webhook, change).deliveries()]
        planned = without_second_podiums(planned)
        if webhook.announces_leaders:
            planned += leader_news(webhook, changes[-1], planned)
    with transaction.atomic():
        row = Webhook.objects.filter(pk=webhook.pk, read_to=webhook.read_to)
        if row.update(read_to=changes[-1].pk, table=webhook.table, leaders=webhook.leaders):
            Delivery.objects.bulk_create(planned)
    webhook.read_to = changes[-1].pk


def without_second_podiums(planned: list[Delivery]) -> list[Delivery]:
    """Games that are read together all find their event complete. Only the last of them ended it."""
    last = {each.subject: each for each in planned if (each.topic, each.verb) == (Topic.EVENT, Verb.NEW)}
    return [
        each for each in planned if (each.topic, each.verb) != (Topic.EVENT, Verb.NEW) or last[each.subject] is each
    ]


def published_changes(webhook: Webhook) -> list[Change]:
    """Those that the tables show. A busy league always has work pending, so this cannot wait for none."""
    unread = webhook.league.changes.filter(pk__gt=webhook.read_to).order_by("pk")
    changes = list(unread[:CHANGES_AT_A_TIME])
    if oldest := webhook.league.pending.aggregate(oldest=Min("created_at"))["oldest"]:
        # Writers take turns, so that work came with the last change begun before it.
        return [change for change in changes if change.at <= oldest][:-1]
    return changes


class Moves(NamedTuple):
    """The ids of the records of one kind that a change showed, altered in public, and hid or deleted."""

    new: Ids
    corrected: Ids
    withdrawn: Ids


def is_shown(topic: str, side: visible.Side) -> Q:
    if topic == Topic.SEASON:
        return visible.is_closed(side)
    return visible.is_public(topic, side) & (
        visible.has_winner(side) if topic == Topic.EVENT else ~visible.is_a_bye(side)
    )


def moves_in(change: Change, topic: str) -> Moves:
    ids = change.items.filter(kind=topic).values_list("object_id", flat=True).distinct()
    before, after = is_shown(topic, "before"), is_shown(topic, "after")
    new = ids.filter(~before & after)
    if topic == Topic.EVENT:
        following = Event.objects.following().filter(pk__in=new)
        new = new.exclude(object_id__in=[each.pk for each in following if podiums.has_rounds_to_come(each)])
    return Moves(new, ids.filter(before & after), ids.filter(before & ~after))


class Planner:
    """What one change means for one webhook."""

    def __init__(self, webhook: Webhook, change: Change) -> None:
        self.webhook, self.change = webhook, change
        self.is_news = change.pk > webhook.quiet_to
        self.is_chat = webhook.is_chat
        self.can_edit = webhook.service == Webhook.Service.DISCORD
        kinds = (Topic.GAME, Topic.EVENT, Topic.SEASON)
        self.moves = {topic: moves_in(change, topic) for topic in kinds if topic in change.tally}

    def delivery(self, topic: str, subject: int, verb: str = Verb.NEW, **facts: object) -> Delivery:
        return Delivery(webhook=self.webhook, topic=topic, subject=subject, verb=verb, facts=facts)

    def wants(self, topic: str) -> bool:
        return topic in self.moves and getattr(self.webhook, f"announces_{topic}s")

    def deliveries(self) -> Iterator[Delivery]:
        if self.can_edit:
            yield from self.edits()
            yield from (self.delivery(Topic.EVENT, pk, Verb.CORRECTED) for pk in self.standing_podiums)
        if self.change.action == Action.ANONYMISE:
            yield from self.erasures()
        elif self.is_news or not self.is_chat:
            found = [*self.with_podiums(list(self.results())), *self.seasons()]
            yield from (each for each in found if self.is_news or each.verb == Verb.WITHDRAWN)

    def results(self) -> Iterator[Delivery]:
        """One delivery at most, however many results the change has."""
        moves = {topic: self.moves[topic]._asdict() for topic in (Topic.GAME, Topic.EVENT) if self.wants(topic)}
        counts = {(topic, verb): ids.count() for topic, each in moves.items() for verb, ids in each.items()}
        if not (counts := {key: count for key, count in counts.items() if count and self.tells_of(key[1], counts)}):
            return
        facts = {f"{topic}s": {verb: counts.get((topic, verb), 0) for verb in Verb.values} for topic in moves}
        if sum(counts.values()) == 1:
            ((topic, verb),) = counts
            if not self.can_edit or verb == Verb.NEW:
                yield self.delivery(topic, moves[topic][verb].get(), verb)
        elif self.is_chat and counts.get((Topic.EVENT, Verb.NEW)) == 1:  # A tournament, with its games.
            yield self.delivery(Topic.EVENT, moves[Topic.EVENT][Verb.NEW].get(), games=facts.get("games", {}))
        else:
            yield self.delivery(Topic.RESULTS, self.change.pk, Verb.NEW, **facts)

    @cached_property
    def moved_events(self) -> list[Event]:
        return podiums.moved_by(self.webhook.league, self.change)

    @cached_property
    def standing_podiums(self) -> list[int]:
        return self.announced(Topic.EVENT, [each.pk for each in self.moved_events])

    def with_podiums(self, results: list[Delivery]) -> list[Delivery]:
        """The game that ends an event brings its podium, and a later correction may move that."""
        has_podium = any(each.topic == Topic.EVENT for each in results)
        if has_podium or not self.webhook.announces_events or not self.moved_events:
            return results
        appeared = ~visible.is_public("game", "before") & visible.is_public("game", "after")  # Byes too.
        has_new_games = self.change.items.filter(appeared, kind="game").exists()
        unsaid = [each for each in self.moved_events if has_new_games and each.pk not in self.standing_podiums]
        ended = [self.delivery(Topic.EVENT, each.pk) for each in unsaid if podiums.is_played_out(each)]
        if self.change.tally["game"][0] > 1:  # Still one message.
            if len(ended) != 1 or (results and not self.is_chat):
                return results
            ended[0].facts = results[0].facts if results else {}
            return ended
        moved = [] if self.can_edit else self.standing_podiums
        return [*results, *ended, *(self.delivery(Topic.EVENT, pk, Verb.CORRECTED) for pk in moved)]

    def tells_of(self, verb: str, counts: dict[tuple[Topic, str], int]) -> bool:
        """A channel is not told that something was hidden, nor of all the games that a merge or the like rewrote."""
        if not self.is_chat or verb == Verb.NEW:
            return True
        return verb == Verb.CORRECTED and (self.change.action == Action.IMPORT or sum(counts.values()) == 1)

    def seasons(self) -> Iterator[Delivery]:
        if self.wants(Topic.SEASON):
            moves = self.moves[Topic.SEASON]
            yield from (self.delivery(Topic.SEASON, pk) for pk in moves.new)
            if not self.is_chat:
                yield from (self.delivery(Topic.SEASON, pk, Verb.WITHDRAWN) for pk in moves.withdrawn)

    def announced(self, topic: str, subjects: Ids | list[int]) -> list[int]:
        """Which of these have a message in the channel, or on its way there."""
        posts = self.webhook.deliveries.filter(topic=topic, verb=Verb.NEW, subject__in=subjects)
        return sorted(set(posts.values_list("subject", flat=True)))

    def edits(self) -> Iterator[Delivery]:
        """Whatever staff have chosen to announce by now. What is not sent yet will be written afresh anyway."""
        for topic, moves in self.moves.items():
            for verb, ids in ((Verb.CORRECTED, moves.corrected), (Verb.WITHDRAWN, moves.withdrawn)):
                yield from (self.delivery(topic, pk, verb) for pk in self.announced(topic, ids))
            if topic != Topic.SEASON:
                earlier = ChangeItem.objects.filter(kind=topic, object_id__in=moves.withdrawn)
                changes = earlier.values_list("change", flat=True)
                yield from (
                    self.delivery(Topic.LEADER, pk, Verb.WITHDRAWN) for pk in self.announced(Topic.LEADER, changes)
                )
                yield from (
                    self.delivery(Topic.RESULTS, pk, Verb.CORRECTED) for pk in self.announced(Topic.RESULTS, changes)
                )

    def erasures(self) -> Iterator[Delivery]:
        """The player is found with every duplicate that was merged into them, by the mark on their history."""
        mark = f'"{ERASED_BY}":{self.change.pk}}}'
        items = ChangeItem.objects.filter(kind="player", change__league=self.change.league_id)
        ids = set(items.filter(Q(before__contains=mark) | Q(after__contains=mark)).values_list("object_id", flat=True))
        if not self.is_chat:
            yield self.delivery(Topic.PLAYER, self.change.tally["player"][1], ids=sorted(ids))
        elif self.can_edit:
            standing = self.webhook.deliveries.exclude(digest="").order_by("-pk")
            for topic, subject, players in standing.values_list("topic", "subject", "players").iterator():
                if not ids.isdisjoint(players):
                    yield self.delivery(topic, subject, Verb.CORRECTED)


def leaders_of(league: League) -> tuple[str, list[int]]:
    """The main table's name, and the ids of those at its top."""
    if not (system := next(iter(shown_by(league)), None)):
        return "", []
    season = current_season(league, table=system) if system.by_season else None
    if system.by_season and not season:
        return system.name, []
    lines = system.rank(Ratings(league), Choice(season=season)).lines(0, MOST_NAMED + 1)
    return system.name, sorted(line.player for line in lines if line.rank == 1)


def leader_news(webhook: Webhook, change: Change, planned: list[Delivery]) -> list[Delivery]:
    """It also brings the webhook's note of the leaders up to date."""
    old_table, old = webhook.table, webhook.leaders
    table, leaders = webhook.table, webhook.leaders = leaders_of(webhook.league)
    is_news = table == old_table and leaders != old and change.pk > webhook.quiet_to
    if not is_news or not 0 < len(leaders) <= MOST_NAMED or is_renumbering(change, old):
        return []
    if webhook.service == Webhook.Service.DISCORD and leaders_in_channel(webhook, planned) == (table, leaders):
        return []
    posts = [each for each in planned if each.verb == Verb.NEW]
    if posts and (posts[-1].facts or change.action == Action.IMPORT):  # An import is one message, all told.
        posts[-1].facts |= {"table": table, "leaders": leaders}
        return []
    facts = {"table": table, "leaders": leaders}
    return [Delivery(webhook=webhook, topic=Topic.LEADER, subject=change.pk, facts=facts)]


def leaders_in_channel(webhook: Webhook, planned: list[Delivery]) -> tuple[str, list[int]] | None:
    """The last that Discord will still show. Once their usurper's message is deleted, they are no news."""
    going = {(each.topic, each.subject) for each in planned if each.verb != Verb.NEW}
    said = webhook.deliveries.filter(~Q(digest="") | Q(state=Delivery.State.WAITING), facts__has_key="leaders")
    for each in said.order_by("-pk")[: len(going) + 1]:
        if (each.topic, each.subject) not in going:
            return each.facts["table"], each.facts["leaders"]
    return None


def is_renumbering(change: Change, leaders: list[int]) -> bool:
    """A leader who was merged into a duplicate is still the same person."""
    return change.action == Action.MERGE and change.items.filter(kind="player", object_id__among=leaders).exists()
