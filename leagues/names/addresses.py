from django.db import models

from leagues import text
from leagues.models import Alias, League, Named


class Addresses:
    """Hands out readable slugs that nothing else of the kind has, or had before a merge."""

    def __init__(self, league: League, model: type[models.Model]) -> None:
        self.kind = str(model._meta.model_name)
        self.taken = set(model._default_manager.filter(league=league).values_list("slug", flat=True))
        if issubclass(model, Named):
            aliases = Alias.objects.filter(league=league, **{f"{self.kind}__isnull": False})
            self.taken.update(aliases.values_list("slug", flat=True))
        self.last_number: dict[str, int] = {}

    def claim(self, name: str) -> str:
        slug = stem = text.slug_of(name) or self.kind
        while slug in self.taken:
            self.last_number[stem] = self.last_number.get(stem, 1) + 1
            slug = f"{stem}-{self.last_number[stem]}"
        self.taken.add(slug)
        return slug
