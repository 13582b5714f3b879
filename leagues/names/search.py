"""Finding a name as it is typed: whatever the case, accents, punctuation or order of words."""

import re
from collections.abc import Collection
from typing import NamedTuple

from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Q, QuerySet
from django.db.models.sql.compiler import SQLCompiler

from leagues import limits, text
from leagues.db import Row, raw_rows
from leagues.models import Event, League, Named

MOST_WORDS = 6
KINDS = ("player", "board", "faction", "event")
GAP = "[^a-z0-9]"
# An apostrophe, or a dot between initials, does not end a word.
INSIDE_A_WORD = re.compile(r"['`]|(?<=\b[a-z])\.(?=[a-z]\b)")


class Match(NamedTuple):
    id: int
    name: str
    slug: str
    alias: str = ""  # Where it was found by one.


@models.TextField.register_lookup
class Like(models.Lookup):
    """With the caller's own wildcards. It is far quicker than a regular expression, so it goes before one."""

    lookup_name = "like"

    def as_sql(self, compiler: SQLCompiler, connection: BaseDatabaseWrapper) -> tuple[str, Row]:
        column, params = self.process_lhs(compiler, connection)
        return f"{column} LIKE %s", (*params, self.rhs)


def words_of(name: str) -> list[str]:
    """A name of nothing but punctuation, such as “???”, is taken as it stands."""
    plain = text.plain(name)
    return re.findall("[a-z0-9]+", INSIDE_A_WORD.sub("", plain)) or plain.split()


def is_same(name: str, typed: str) -> bool:
    """“Senna, Ayrton” is Ayrton Senna, and “aj smith” is A. J. Smith."""
    own, other = words_of(name), words_of(typed)
    return "".join(own) == "".join(other) or sorted(own) == sorted(other)


def containing(typed: str, year_field: str = "") -> Q:
    """Records whose plain name holds every word. A word that is a year may instead be the year of that date field."""
    quick, exact = Q(), Q()
    for word in words_of(typed)[:MOST_WORDS]:
        holds = Q(plain_name__contains=word)
        if year_field and word.isdecimal() and limits.FIRST_YEAR <= int(word) <= limits.LAST_YEAR:
            quick &= holds | Q(**{f"{year_field}__year": int(word)})
        elif word.isalnum() and len(word) > 1:
            # It may run on over punctuation and spaces, but only from the start of a word: “ann” is not in Dan North.
            quick &= Q(plain_name__like=f"%{'%'.join(word)}%")
            exact &= holds | Q(plain_name__regex=f"(^|{GAP}){f'{GAP}*'.join(word)}")
        else:
            quick &= holds
    return quick & exact


def starting_with(typed: str) -> Q:
    letters = "".join(words_of(typed))
    if not letters.isalnum():
        return Q(plain_name__startswith=text.plain(typed))
    return Q(plain_name__like=f"{'%'.join(letters)}%") & Q(plain_name__regex=f"^{f'{GAP}*'.join(letters)}")


def unlikeness(name: str, typed: str) -> tuple[bool, ...]:
    own, wanted = words_of(name), words_of(typed)
    return (
        text.plain(name) != text.plain(typed),
        not is_same(name, typed),
        not "".join(own).startswith("".join(wanted)),
        not all(any(word.startswith(start) for word in own) for start in wanted),
    )


def matches(league: League, kind: str, typed: str, most: int, among: Collection[int] | None = None) -> list[Match]:
    """For visitors: public records of one kind, and none until something is typed."""
    if not words_of(typed):
        return []
    public = getattr(league, f"{kind}s").public()
    return likeliest(league, public if among is None else public.filter(id__among=among), typed, most)


def likeliest(league: League, records: QuerySet[Named] | QuerySet[Event], typed: str, most: int) -> list[Match]:
    """That name, then names that start so, those with a word that does, those that hold it, and last aliases."""
    is_event = records.model is Event
    # Each query follows an index in order, so a common letter stops at the limit instead of sorting everyone.
    listed = records.order_by("-date" if is_event else "plain_name", "pk").values_list("pk", "name", "slug")
    holding = listed.filter(containing(typed, "date" if is_event else ""))
    rows = raw_rows(holding[:most])
    if len(rows) == most:
        starting = raw_rows(holding.filter(starting_with(typed) | starting_with(surname_last(typed)))[:most])
        rows += starting
        if len(starting) < most:
            rows += raw_rows(holding.filter(plain_name__contains=f" {text.plain(typed)}")[:most])
    rows.sort(key=lambda row: unlikeness(row[1], typed))
    if not is_event and len(rows) < most and (known_as := aliases_holding(league, records.model, typed)):
        rows += [(*row, known_as[row[0]]) for row in raw_rows(listed.filter(pk__among=known_as)[:most])]
    found: dict[int, Match] = {}
    for row in rows:
        found.setdefault(row[0], Match(*row))
    return list(found.values())[:most]


def aliases_holding(league: League, model: type[models.Model], typed: str) -> dict[int, str]:
    """By the id of whoever has one."""
    kind = str(model._meta.model_name)
    aliases = league.aliases.filter(containing(typed), **{f"{kind}__isnull": False}).order_by("-plain_name")
    return dict(raw_rows(aliases.values_list(kind, "name")))


def surname_last(typed: str) -> str:
    surname, _comma, rest = typed.partition(",")
    return f"{rest} {surname}"


def same_as(typed: str, found: list[Match]) -> list[Match]:
    """The matches that are the whole of what was typed. More than one is a question."""
    return [match for match in found if is_same(match.alias or match.name, typed)]
