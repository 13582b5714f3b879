"""The API itself: how it reads and writes JSON, and how each kind of refusal is answered."""

from collections.abc import Iterable

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.parser import Parser
from ninja.renderers import JSONRenderer
from ninja.types import DictStrAny
from pydantic_core import from_json, to_json

from laurels.api.schemas import Problem
from leagues.errors import Fault, NotAllowed, Refused, SeasonClosed, Stale

MOST_FAULTS = 100
STATUSES = {NotAllowed: 403, Stale: 409, SeasonClosed: 409}


class Json(Parser, JSONRenderer):
    def parse_body(self, request: HttpRequest) -> DictStrAny:
        body: DictStrAny = from_json(request.body, allow_inf_nan=False)
        return body

    def render(self, request: HttpRequest, data: object, *, response_status: int) -> bytes:
        return to_json(data)


api = NinjaAPI(
    title="Laurels API",
    version="1",
    description="Anyone can read what is public. A league's token can post, correct and withdraw its results.",
    urls_namespace="api",
    docs_url=None,
    parser=Json(),
    renderer=Json(),
)


def problems(*statuses: int) -> dict[int, type[Problem]]:
    return dict.fromkeys(statuses, Problem)


def problem(request: HttpRequest, status: int, detail: str, faults: Iterable[Fault] = (), **where: str) -> HttpResponse:
    body = {"detail": detail, "faults": [each._asdict() | where for each in faults]}
    return api.create_response(request, body, status=status)


class OneRefused(Exception):
    """One result of several, such as "games[3]"."""

    def __init__(self, refusal: Refused, result: str) -> None:
        self.refusal, self.result = refusal, result


@api.exception_handler(Refused)
def refused(request: HttpRequest, refusal: Refused, **where: str) -> HttpResponse:
    faults = refusal.faults[:MOST_FAULTS]
    detail = ": ".join([*where.values(), str(Refused(*faults))])
    return problem(request, STATUSES.get(type(refusal), 422), detail, faults, **where)


@api.exception_handler(OneRefused)
def one_refused(request: HttpRequest, error: OneRefused) -> HttpResponse:
    return refused(request, error.refusal, result=error.result)


@api.exception_handler(ValidationError)
def malformed(request: HttpRequest, error: ValidationError) -> HttpResponse:
    """Of several results, only the first that is at fault."""
    errors = [(each["loc"], each["msg"]) for each in error.errors[:MOST_FAULTS]]
    match errors[0][0]:
        case ("body", "results", kind, int(number), *_rest):
            faults = [type_fault(at[2:], message) for at, message in errors if at[2:4] == (kind, number)]
            return refused(request, Refused(*faults), result=f"{kind}[{number}]")
    return refused(request, Refused(*(type_fault(*each) for each in errors)))


def type_fault(location: tuple[str | int, ...], message: str) -> Fault:
    """A location is like ("query", "limit") or ("body", "game", "seats", 0, "place")."""
    field, *within = location[2:] or location[-1:]
    row = within[0] if within and isinstance(within[0], int) else None
    if row is not None and within[1:]:
        field = within[1]
    return Fault(f"{field}: {message}.", str(field), row)


@api.exception_handler(HttpError)
def unreadable(request: HttpRequest, error: HttpError) -> HttpResponse:
    return problem(request, error.status_code, _("The body is not JSON: %(why)s.") % {"why": error.__cause__})


@csrf_exempt
@api.exception_handler(Http404)
def nowhere(request: HttpRequest, error: Http404 | None = None) -> HttpResponse:
    return problem(request, 404, _("There is nothing public at this address. /api/docs lists what there is."))


@api.exception_handler(AuthenticationError)
def unknown_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    message = _("This needs a header “Authorization: Bearer …” with a token that has not been revoked.")
    response = problem(request, 401, message)
    response["WWW-Authenticate"] = "Bearer"
    return response
