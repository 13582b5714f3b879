"""The backups that `serve` takes before an upgrade. Anonymising and deleting leave them as they are."""

import gzip
import json
import re
import zlib
from pathlib import Path

from django.conf import settings

from leagues.history.erasure import Erasure

# About a second's reading.
MOST_BYTES_SEARCHED = 10_000_000
BYTES_AT_A_TIME = 2**18


def backups_folder() -> Path:
    return Path(settings.DATA) / "backups"


def automatic_backups() -> list[Path]:
    return sorted(backups_folder().glob("*.jsonl.gz"))


def backups_naming(erasure: Erasure) -> list[Path]:
    """One that is too large to search, or cannot be read, is taken to hold the name."""
    return [path for path in automatic_backups() if may_name(path, erasure)]


def may_name(path: Path, erasure: Erasure) -> bool:
    try:
        if path.stat().st_size > MOST_BYTES_SEARCHED:
            return True
        with gzip.open(path, "rt", encoding="utf-8") as packed:
            return any(names("".join(lines), erasure) for lines in iter(lambda: packed.readlines(BYTES_AT_A_TIME), []))
    except (OSError, EOFError, zlib.error, ValueError):
        return True


def names(rows: str, erasure: Erasure) -> bool:
    # The history is JSON within JSON, so an escape may have several backslashes.
    passage = re.sub(r"\\+[nrt]", " ", rows).replace("\\", "")
    return any(json.dumps(name, ensure_ascii=False) in rows for name in erasure.names) or erasure.is_in(passage)
