"""Carrying a preview's basis from its page to its confirmation."""

from django.http import HttpRequest

from leagues.services.basis import Basis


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
