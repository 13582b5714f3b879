"""A row per entrant."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from django.utils.translation import gettext as _

from leagues import limits, text
from leagues.files.contents import NO_DATE, Contents, FileEvent
from leagues.files.layouts.building import NO_FIGURE, is_absent, note_groups, take_ending
from leagues.files.layouts.headers import EVENT_FIELDS, FIGURE_FIELDS, PLACING_FIELDS, TIE_BREAK
from leagues.files.questions.ordering import check_standings, order_placings
from leagues.files.questions.remarks import entrant_status, remark_reader
from leagues.files.questions.teams import settle_teams
from leagues.files.sheets import cells
from leagues.files.sheets.rows import Row
from leagues.files.sheets.values import FAULTY, Reader, Values, name_in
from leagues.results.entries import EventEntry, PlacingEntry


@dataclass
class EventRows:
    facts: Values
    line: int
    placings: list[PlacingEntry] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    tie_breaks: list[list[float | None]] = field(default_factory=list)
    disqualified: list[int] = field(default_factory=list)  # Which of the placings.


def read_standings(rows: Iterable[Row], reader: Reader) -> None:
    reader.parsers["status"] = entrant_status  # Any other, such as "paid", is no concern of the standings.
    contents, read_event, read_placing = reader.contents, reader.fields(EVENT_FIELDS), reader.fields(PLACING_FIELDS)
    read_remark, read_tie_breaks = remark_reader(reader), reader.columns(TIE_BREAK)
    read_partners = reader.columns("partner")
    events: dict[object, EventRows] = {}
    event = EventRows({}, 0)
    for line, row in rows:
        facts, values = read_event(line, row), read_placing(line, row)
        take_ending(values)
        if "date" in facts:
            facts["date"] = facts["date"].at(contents.zone).date()
        if not continues(event.facts, facts):
            reader.require(facts, "event", line)
            reader.require(facts, "date", line)
            identity = facts.get("event_uid") or (text.name_key(facts.get("event", "")), facts.get("date"))
            event = events.setdefault(identity, EventRows(facts, line))
        reader.agree(event.facts, facts, line, event.line)
        if not is_absent(name_in(values), values, contents.byes):
            statuses = values.get("status"), values.get("score", NO_FIGURE).status, read_remark(line, row)
            for member in members_in(values, read_partners(line, row), line, contents):
                if cells.DISQUALIFIED in statuses:
                    event.disqualified.append(len(event.placings))
                event.tie_breaks.append(read_tie_breaks(line, row))
                add_placing(event, member, line, contents)
        elif not name_in(values) and ("faction" in values or values.get("score", NO_FIGURE).number):
            reader.require(values, "player", line)
        elif "event_uid" not in facts:
            contents.findings.skip(_("a bye, a blank name or a no-show"), line)
    # Only an export lists events that have no placings.
    contents.events = [event_from(own) for own in events.values() if own.placings or "event_uid" in own.facts]
    settle_order([own for own in events.values() if own.placings], contents)
    if "team" in contents.fields and not contents.is_an_export:
        settle_teams(contents)


def members_in(values: Values, partners: list[str | None], line: int, contents: Contents) -> list[Values]:
    """Those who share a row. What can be only one player's is taken to be the first's."""
    written = [name for name in (name_in(values), *partners) if name]
    names = [each for name in written for each in contents.lists.get(name, [name]) if each not in contents.byes]
    if len(names) < 2:
        return [values]
    team = {"team": str(line)} if len(written) > 1 or contents.lists_are_teams else {}
    own = ("faction", "list_link", "player_uid", "club", "region")
    shared = {name: value for name, value in values.items() if name not in own}
    return [team | (shared if at else values) | {"player": name} for at, name in enumerate(names)]


def settle_order(events: list[EventRows], contents: Contents) -> None:
    if contents.order:
        for own in events:
            order_placings(own.placings, contents.order, own.tie_breaks, own.disqualified)
    elif not contents.is_an_export:
        still_placed = [own.lines[at] for own in events for at in own.disqualified if own.placings[at].place]
        check_standings(still_placed, contents)


def continues(above: Values, facts: Values) -> bool:
    """Sheets often give an event's name and date on its first row only. A date at fault stays with its event too."""
    given = [name for name in ("event", "date", "event_uid") if name in facts]
    is_blank_or_same = all(facts[name] == above.get(name) for name in given)
    return bool(above) and is_blank_or_same and ("event" in facts or not {"date", FAULTY} & facts.keys())


def add_placing(event: EventRows, values: Values, line: int, contents: Contents) -> None:
    if len(event.placings) == limits.ENTRANTS:
        message = _("An event can have at most %(most)s entrants.") % {"most": limits.ENTRANTS}
        raise contents.findings.fatal(message, line)
    get = values.get
    placing = PlacingEntry(
        contents.players.id_of(name_in(values), line, get("player_uid", ""), get("namesake", False)),
        get("place", NO_FIGURE).number,
        contents.factions.id_of(values["faction"], line) if "faction" in values else None,
        get("score", NO_FIGURE).number,
        get("season_points"),
        get("award", ""),
        team=get("team", ""),
        list_link=get("list_link", ""),
        **{name: values[name] for name in FIGURE_FIELDS if name in values},
    )
    note_groups(placing.player_id, values, line, contents)
    event.placings.append(placing)
    event.lines.append(line)


def event_from(rows: EventRows) -> FileEvent:
    get = rows.facts.get
    entry = EventEntry(
        get("event", "?"),
        get("date", NO_DATE.moment.date()),
        rows.placings,
        days=get("days", 1),
        rounds=get("rounds"),
        attendance=get("players"),
        weight=get("weight", Decimal(1)),
        venue=get("venue", ""),
        link=get("link", ""),
        is_draft=get("draft", False),
        note=get("note", ""),
        game_points=get("game_points", ""),
        bye_points=get("bye_points"),
        tie_breaks=get("tie_breaks", ""),
        uid=get("event_uid", ""),
    )
    has_points, final_of = any(each.season_points is not None for each in rows.placings), get("final_of")
    return FileEvent(entry, rows.line, rows.lines, has_points, final_of and final_of.moment.date())
