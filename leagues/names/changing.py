"""Adding, renaming and deleting players, boards and factions, and keeping their aliases."""

from django.db.models import Model
from django.utils.translation import gettext as _

from leagues import text
from leagues.errors import Fault, Refused, Stale
from leagues.history.kinds import kind_of
from leagues.models import Alias, Board, Named, Player
from leagues.names import belonging, matching
from leagues.names.matching import N
from leagues.names.reassigning import reassign
from leagues.services.editing import Edit
from leagues.services.league import change_board


def current(edit: Edit, record: N) -> N:
    return stored(edit, type(record), record.pk)


def stored(edit: Edit, model: type[N], pk: int) -> N:
    """The record as it stands now that it is this edit's turn. Everything that asks for it is for staff."""
    edit.require_staff()
    if found := model._default_manager.filter(league=edit.league, pk=pk).first():
        return found
    raise Stale(_("Someone has just merged or deleted this %(kind)s.") % {"kind": model._meta.verbose_name})


def aliases_of(record: Named) -> list[Alias]:
    return list(Alias.objects.filter(**{kind_of(record): record}).order_by("id"))


def is_anonymised(record: Named) -> bool:
    return isinstance(record, Player) and record.is_anonymised


def add(edit: Edit, record: N, as_namesake: bool = False) -> N:
    edit.require_staff()
    require_usable(edit, record, record.name, as_namesake)
    return matching.add_all(edit, [record])[0]


def change(edit: Edit, record: N, name: str, keep_old: bool = False, as_namesake: bool = False, **fields: object) -> N:
    """Its address stays as it is, so that links go on working. `keep_old` makes the old name an alias."""
    record = require_named(current(edit, record))
    old_name, is_new_name = record.name, text.name_key(name) != text.name_key(record.name)
    if is_new_name:
        require_usable(edit, record, name, as_namesake)
    record.spell(name)
    for field, value in fields.items():
        setattr(record, field, value)
    save(edit, record)
    for kind in belonging.GROUPS.keys() & fields:  # A reopened season follows.
        belonging.move(edit, kind, {record.pk: getattr(record, f"{kind}_id")})
    if keep_old and is_new_name:
        keep_alias(edit, record, old_name)
    return record


def save(edit: Edit, record: Model) -> None:
    if isinstance(record, Board):
        change_board(edit, record)
    else:
        edit.save(record)


def add_alias(edit: Edit, record: Named, name: str) -> None:
    record = require_named(current(edit, record))
    require_usable(edit, record, name)
    keep_alias(edit, record, name)


def keep_alias(edit: Edit, record: Named, name: str) -> None:
    if text.name_key(name) not in {record.key, *(alias.key for alias in aliases_of(record))}:
        alias = Alias(league=edit.league, **{kind_of(record): record})
        alias.spell(name)
        edit.save(alias)


def remove_alias(edit: Edit, record: Named, alias_id: int) -> None:
    for alias in aliases_of(require_named(current(edit, record))):
        if alias.pk == alias_id:
            edit.delete(alias)


def delete(edit: Edit, record: Named) -> None:
    """Results stay: a board's games become games on no board, and a faction's seats have no faction."""
    record = current(edit, record)
    if isinstance(record, Player) and (record.seats.exists() or record.placings.exists()):
        raise Refused(_("A player with results cannot be deleted. Merge or anonymise them instead."))
    belonging.require_record_kept(record, None)
    reassign(edit, record, None)
    edit.delete(record)


def require_named(record: N) -> N:
    if is_anonymised(record):
        raise Refused(_("An anonymised player cannot be given a name again."))
    return record


def others_called(edit: Edit, record: Named, name: str) -> list[int]:
    return [pk for pk in matching.find(edit.league, type(record), [name])[name] if pk != record.pk]


def require_usable(edit: Edit, record: Named, name: str, as_namesake: bool = False) -> None:
    """Only players may share a name, and only on purpose."""
    if faults := matching.name_faults(type(record), name):
        raise Refused(*(fault._replace(field="name") for fault in faults))
    if others_called(edit, record, name) and not (as_namesake and isinstance(record, Player)):
        message = _("Another %(kind)s already goes by “%(name)s”. If they are one and the same, merge them.")
        raise Refused(Fault(message % {"kind": record._meta.verbose_name, "name": text.tidy(name)}, "name"))
