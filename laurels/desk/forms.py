"""What previews share: what a form would change, and carrying a basis from its page to its confirmation."""

from collections.abc import Mapping

from django.db import models
from django.http import HttpRequest
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from laurels.web.editing import EditForm
from leagues.services.basis import Basis, field_words


def carried_basis(request: HttpRequest) -> str | None:
    """What the page that sent this request was based on."""
    carried = request.POST.get("basis")
    return carried and carried.replace("\0", "")  # It may go into a job's arguments, where PostgreSQL refuses those.


def confirmed_basis(request: HttpRequest) -> str | None:
    """For a form that is previewed first. None if it only asks for a preview."""
    return (carried_basis(request) or "") if "confirm" in request.POST else None


def basis_context(basis: Basis, carried: str | None) -> dict[str, object]:
    """For desk/basis.html."""
    return {"basis": str(basis), "outdated": basis.differences(carried)}


def changes_basis(record: models.Model, changes: Mapping[str, object]) -> Basis:
    """What was typed, and what it would replace."""
    return Basis().add("typed", _("What you typed"), sorted(changes.items())).add_fields(record, changes)


def field_changes(form: EditForm, record: models.Model) -> list[tuple[str, str, str]]:
    """Label, old value and new, for each field that the form would change."""
    return [
        (capfirst(str(form[name].label)), field_words(record, name, form.initial[name]), field_words(record, name, new))
        for name, new in form.changes().items()
    ]
