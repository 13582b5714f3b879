"""Giving many rows each their own new values. `bulk_update` would build a CASE with a branch for every row."""

from collections import defaultdict
from collections.abc import Mapping

from django.db import connections, models
from pydantic_core import to_json


def update_rows(model: type[models.Model], changes: Mapping[int, Mapping[str, object]]) -> None:
    """By id, the columns to set. Rows that set the same columns take one statement."""
    database, table = connections["default"], model._meta.db_table
    fields = {field.attname: field for field in model._meta.fields}
    alike: dict[tuple[str, ...], list[dict[str, object]]] = defaultdict(list)
    for pk, values in changes.items():
        alike[tuple(values)].append({**values, "id": pk})
    for names, rows in alike.items():
        columns = list(map(database.ops.quote_name, names))
        with database.cursor() as cursor:
            if database.vendor == "sqlite":
                stored = ([fields[name].get_db_prep_save(row[name], database) for name in row] for row in rows)
                cursor.executemany(f"UPDATE {table} SET {' = %s, '.join(columns)} = %s WHERE id = %s", list(stored))
            else:
                sent = to_json([{name: fields[name].get_prep_value(row[name]) for name in row} for row in rows])
                cursor.execute(
                    f"UPDATE {table} SET {', '.join(f'{column} = sent.{column}' for column in columns)} "
                    f"FROM json_populate_recordset(NULL::{table}, %s) sent WHERE {table}.id = sent.id",
                    [sent.decode()],
                )
