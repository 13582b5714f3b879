"""Real processes, under the limits that real machines set."""

import subprocess
import sys

from tests.laurels.hosting.commands import succeeds
from tests.laurels.importer.files import games, run, xlsx

READ_A_FILE = """
import resource, django
django.setup()
from laurels.management.commands.import_results import source_of
resource.setrlimit(resource.RLIMIT_AS, (1_000_000 * 1024,) * 2)
print(len(source_of("-")))
"""
AN_IMPORTS_JOB = """
import sys
from django.contrib.auth.models import User
from laurels.jobs.tasks import run_job
from laurels.models import Upload
from leagues.models import League

league, user = League.objects.get(), User.objects.create_superuser("sam")
content = "date,winner,loser\\n2025-03-15,Zoë,Bob\\n".encode()
upload = Upload.objects.create(league=league, user=user, content=content, is_large=True)
run_job(league.jobs.create(handler="import", arguments={"upload": upload.pk, "confirmed": False}).pk)
print("Zoë" in Upload.objects.get().report, "laurels.urls" in sys.modules)
"""
# As the C library does with its archive of locales, before a program has started.
MAP_A_LARGE_FILE = """
import mmap
with open(__file__ + ".archive", "rb") as file:
    archive = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
"""


def test_a_small_file_is_read_without_setting_a_gigabyte_aside(tmp_path, monkeypatch):
    piped = "date,winner,loser\n2025-03-15,Ann,Bob\n"
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "laurels.settings")
    monkeypatch.setenv("LAURELS_DATA", str(tmp_path))
    done = subprocess.run([sys.executable, "-c", READ_A_FILE], input=piped, capture_output=True, text=True, check=False)
    assert done.stdout == "37\n", done.stderr


def test_a_workbook_is_read_where_the_system_maps_a_large_file_into_every_process(league, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(MAP_A_LARGE_FILE)
    with (tmp_path / "sitecustomize.py.archive").open("wb") as archive:
        archive.truncate(300 * 1024 * 1024)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    padding = [[f"remark {number} " * 20] for number in range(3_000)]
    run(league, xlsx([["date", "winner", "loser"], ["2025-03-15", "Ann", "Bob"], *padding]))
    assert games(league) == [{"Ann": 1, "Bob": 2}]


def test_an_imports_job_does_not_load_the_pages(tmp_path):
    succeeds(tmp_path, "create_league", "club")
    assert succeeds(tmp_path, "shell", "-v0", "-c", AN_IMPORTS_JOB) == "True False\n"
