"""A form that changes a record, on the desk or by command."""

from collections.abc import Sequence

from django import forms

from laurels.web.forms import Values


class EditForm(forms.BaseForm):
    """Writes only what its user changed, and so never puts back what a colleague has replaced in the meantime."""

    touched: Sequence[str] = ()

    def track_changes(self) -> None:
        """Each field that has an initial value also carries it in the page. One that comes back as it went out is
        given the initial value of this request, which is what is stored now."""
        tracked = [field for field in self if field.name in self.initial]
        self.data = data = {name: self.data[name] for name in self.data}
        for field in tracked:
            field.field.show_hidden_initial = True
            data.setdefault(field.html_initial_name, field.initial)
            if field.field.widget.value_omitted_from_data(data, {}, field.html_name):
                data[field.html_name] = data[field.html_initial_name]
        self.touched = [name for name in self.changed_data if name in self.initial] if self.is_bound else []
        for field in tracked:
            data[field.html_initial_name] = field.initial
            if field.name not in self.touched:
                data[field.html_name] = field.initial

    def changes(self) -> Values:
        values = ((name, self.cleaned_data[name]) for name in self.touched)
        return {name: value for name, value in values if value != self.initial[name]}
