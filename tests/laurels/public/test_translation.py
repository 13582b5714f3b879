import shutil

import pytest
from django.core.management import call_command
from django.utils import translation

from tests.laurels.public.helpers import read
from tests.processes import ROOT

DUTCH = {
    'msgid "Find a player"\nmsgstr ""': 'msgid "Find a player"\nmsgstr "Zoek een speler"',
    'msgid "as of %(day)s"\nmsgstr ""': 'msgid "as of %(day)s"\nmsgstr "op %(day)s"',
    'msgid_plural "%(num)s players"\nmsgstr[0] ""\nmsgstr[1] ""': (
        'msgid_plural "%(num)s players"\nmsgstr[0] "%(num)s speler"\nmsgstr[1] "%(num)s spelers"'
    ),
}


@pytest.mark.skipif(not shutil.which("xgettext"), reason="GNU gettext is not on the PATH")
def test_the_templates_can_be_extracted_translated_and_shown(client, full, settings, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "templates", tmp_path / "templates")
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    call_command("makemessages", locale=["nl"], no_wrap=True, verbosity=0)
    catalogue = tmp_path / "locale/nl/LC_MESSAGES/django.po"
    messages = catalogue.read_text()
    assert "#: templates/public/ranking.html:" in messages
    assert "#: templates/desk/" in messages
    assert 'msgid "Nearest to win: a score of %(needed)s on %(board)s, %(gap)s away, adds %(count)s point."' in messages
    for blank, filled in DUTCH.items():
        messages = messages.replace(blank, filled)
    catalogue.write_text(messages)
    call_command("compilemessages", verbosity=0)
    with translation.override("nl"):
        text = read(client, "/leagues/club/rankings/score/?as_of=2024-05-31").text
    assert "Score op 31 Mei 2024 2 spelers" in text
    assert "Zoek een speler" in text
