"""What the desk's forms and the public ones share.

Above all, the faults and questions that a form shows beside its inputs. Nothing is saved while a question is open.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from hashlib import sha256
from typing import Any, NamedTuple

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from leagues import text
from leagues.errors import Refused
from leagues.models.league import new_token

Values = dict[str, Any]  # Cleaned data: each value has the type that its own field gives it.
SAME, ANOTHER = "same", "another"


def token_field() -> forms.CharField:
    """Tells one filling-in of a form from the next."""
    return forms.CharField(widget=forms.HiddenInput, required=False, initial=new_token, max_length=64)


def posted(request: HttpRequest) -> QueryDict | None:
    """For a form that may be sent with nothing in it."""
    return request.POST if request.method == "POST" else None


def mark_saved(response: HttpResponse, form: forms.Form) -> HttpResponse:
    """static/web/typed.js keeps what is typed into a form until it hears that the form was saved."""
    response.set_cookie("saved_form", form.cleaned_data["token"], max_age=600, samesite="Lax")
    return response


def add_refusal(form: forms.BaseForm, refusal: Refused) -> None:
    """Each fault goes beside its field, or at the top where the form shows no such field."""
    for fault in refusal.faults:
        is_shown = fault.field in form.fields and not form[fault.field].is_hidden
        form.add_error(fault.field if is_shown else None, fault.message)


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """`with refusals_on(form), editing(...) as edit:` falls through to the next line if the change is refused."""
    try:
        yield
    except Refused as refusal:
        add_refusal(form, refusal)


class DayInput(forms.DateInput):
    input_type = "date"

    def __init__(self, attrs: dict[str, str] | None = None) -> None:
        super().__init__(attrs, format="%Y-%m-%d")


class Option(NamedTuple):
    value: str
    label: str
    hint: str = ""
    is_chosen: bool = False


class Question(NamedTuple):
    # The radio buttons' name holds what was asked about, so that changing that drops the answer.
    name: str
    message: str
    options: Sequence[Option]
    is_open: bool = True
    link: str = ""


class Remarks:
    """By the names of the inputs. It is true if anything stands in the way of saving."""

    def __init__(self, posted: Mapping[str, str]) -> None:
        self.posted = posted
        self.faults: dict[str, list[str]] = defaultdict(list)
        self.questions: dict[str, Question] = {}

    def __bool__(self) -> bool:
        return bool(self.faults) or any(question.is_open for question in self.questions.values())

    def ask(self, box: str, about: object, message: str, options: Sequence[Option], link: str = "") -> str:
        """The answer, or blank while there is none. An answered question stays on the form, to be sent again."""
        name = f"{box}?{sha256(repr(about).encode()).hexdigest()[:12]}"
        answer = next((option.value for option in options if option.value == self.posted.get(name)), "")
        shown = [option._replace(is_chosen=option.value == answer) for option in options]
        self.questions[box] = Question(name, message, shown, not answer, link)
        return answer

    @property
    def html(self) -> dict[str, SafeString]:
        """The questions that belong to no row, each as its radio buttons."""
        return {
            box: mark_safe(render_to_string("desk/question.html", {"question": question}, using="jinja2"))
            for box, question in self.questions.items()
            if not box[-1].isdecimal()
        }


def answered(data: Mapping[str, str], name: str) -> str:
    """An input's text, or the text that was chosen in its place."""
    typed = text.tidy(data.get(name, ""))
    return text.tidy(data.get(f"{name}={typed}", typed))


def ask_if_repeated(remarks: Remarks, twins: Sequence[int], message: str, link: str = "") -> str:
    """For a result that looks like one that is there already. Returns SAME, ANOTHER, or blank while unanswered."""
    if not twins:
        return ANOTHER
    options = [Option(SAME, _("It is the same one: drop this copy")), Option(ANOTHER, _("It is another: keep both"))]
    return remarks.ask("repeat", twins, message, options, link)
