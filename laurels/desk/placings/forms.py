"""The organiser's choice of points and tie-breaks."""

from django import forms
from django.http import QueryDict

from leagues import text
from leagues.placings.method import SCORES, TIE_BREAKS, USUAL_POINTS, Method
from leagues.words import gettext_lazy as _

RESULTS = ("win", "draw", "loss")
LEAST_TIE_BREAKS = 3


def points_field(label: object, help_text: object = "") -> forms.DecimalField:
    widget = forms.NumberInput({"step": "any"})
    return forms.DecimalField(
        label=str(label), help_text=str(help_text), required=False, max_digits=9, decimal_places=3, widget=widget
    )


class MethodForm(forms.Form):
    game_points = forms.ChoiceField(
        label=_("A game earns"),
        choices=[("results", _("Points for a win, a draw or a loss")), (SCORES, _("Each player’s own score"))],
        widget=forms.RadioSelect,
    )

    def __init__(self, data: QueryDict | None, method: Method) -> None:
        """With no data it is filled in with the method."""
        super().__init__(data or as_typed(method))
        for name, label in zip(RESULTS, (_("Win"), _("Draw"), _("Loss")), strict=True):
            self.fields[name] = points_field(label)
        self.fields["bye_points"] = points_field(
            _("A bye or a walkover earns"), _("Left blank: a win’s points, or the score that was entered with it.")
        )
        last = max((at + 1 for at in range(len(TIE_BREAKS)) if self.data.get(f"tie-{at}")), default=0)
        choices = [("", _("None")), *((name, tie.label) for name, tie in TIE_BREAKS.items())]
        self.ties = [f"tie-{at}" for at in range(min(max(last + 1, LEAST_TIE_BREAKS), len(TIE_BREAKS)))]
        for at, name in enumerate(self.ties):
            label = _("Then by") if at else _("Ties are broken by")
            self.fields[name] = forms.ChoiceField(label=label, choices=choices, required=False)

    def clean(self) -> None:
        for name in RESULTS if self.cleaned_data.get("game_points") == "results" else ():
            if name not in self.errors and self.cleaned_data[name] is None:
                self.add_error(name, forms.Field.default_error_messages["required"])

    def method(self) -> Method:
        typed = self.cleaned_data
        points = SCORES if typed["game_points"] == SCORES else ",".join(text.trimmed(typed[name]) for name in RESULTS)
        return Method(points, typed["bye_points"], ",".join(typed[name] for name in self.ties if typed[name]))

    def result_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in RESULTS]

    def tie_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.ties]


def as_typed(method: Method) -> dict[str, str]:
    is_by_score = method.game_points == SCORES
    return {
        "game_points": SCORES if is_by_score else "results",
        **dict(zip(RESULTS, (USUAL_POINTS if is_by_score else method.game_points).split(","), strict=True)),
        "bye_points": "" if method.bye_points is None else text.trimmed(method.bye_points),
        **{f"tie-{at}": name for at, name in enumerate(method.ties)},
    }
