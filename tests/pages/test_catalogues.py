"""A fault in a catalogue fails the check by name, and a visitor is shown English in its place."""

import gettext
import re

import polib
import pytest

from speedsite.catalogues import compiling, faults, files
from speedsite.catalogues.updating import find_messages

SOUND = """
#. Where it stands.
#: static/js/a.js:1
msgid "Ready"
msgstr "Listo"

#. Where it stands.
#: games/a.py:2
msgid "<b>%(name)s</b> wins in %(time)s"
msgstr "En %(time)s gana <b>%(name)s</b>"

#. Where it stands.
#: static/js/a.js:3
msgid "%s card"
msgid_plural "%s cards"
msgstr[0] "%s carta"
msgstr[1] "%s cartas"
"""
HEADER = 'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=(n != 1);\\n"\n'
WINS = "<b>%(name)s</b> wins in %(time)s"


@pytest.fixture
def spanish(tmp_path, settings, monkeypatch):
    """Takes the text of a catalogue. Gives the faults that are named, and what the pages and the script then say."""
    settings.LANGUAGES = [("en", "English"), ("es", "Español")]
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    places = {"ROOT": tmp_path, "FOLDER": tmp_path, "TEMPLATE": tmp_path / "django.pot"}
    for module in (files, faults, compiling):
        for name in places.keys() & vars(module).keys():
            monkeypatch.setattr(module, name, places[name])
    places["TEMPLATE"].write_text(SOUND)
    (tmp_path / "es/LC_MESSAGES").mkdir(parents=True)

    def load(text, messages=SOUND):
        (tmp_path / "es/LC_MESSAGES/django.po").write_text(text)
        compiling.compile_all()
        said = []
        for domain in ("django", "djangojs"):
            with (tmp_path / f"locale/es/LC_MESSAGES/{domain}.mo").open("rb") as compiled:
                words = gettext.GNUTranslations(compiled)
            said.append([words.gettext("Ready"), words.gettext(WINS), words.ngettext("%s card", "%s cards", 2)])
        return list(faults.everywhere(polib.pofile(messages))), *said

    return load


def test_a_sound_catalogue_serves_the_pages_whole_and_the_script_its_part(spanish):
    found, pages, script = spanish(HEADER + SOUND)
    assert found == []
    assert pages == ["Listo", "En %(time)s gana <b>%(name)s</b>", "%s cartas"]
    assert script == ["Listo", WINS, "%s cartas"]


@pytest.mark.parametrize(
    ("sound", "broken", "english", "fault"),
    [
        ('"Listo"', '""', "Ready", "is not translated"),
        ('msgid "Ready"', '#, fuzzy\nmsgid "Ready"', "Ready", "fuzzy"),
        ('msgid "Ready"\nmsgstr "Listo"', "", "Ready", "is missing"),
        ('"Listo"', r'"\"Listo\""', "Ready", 'has "'),
        ('"Listo"', '"<script>Listo"', "Ready", "has <script>"),
        ("En %(time)s", "En %(tiempo)s", WINS, "has %(tiempo)s"),
        ("En %(time)s", "En %(time)d", WINS, "has %(time)d"),
        ("En %(time)s", "En %(time)", WINS, "has %"),
        ("En %(time)s", "Al 100 % en %(time)s", WINS, "has %"),
        ("En %(time)s gana", "Gana", WINS, "lacks %(time)s"),
        ('gana <b>%(name)s</b>"', 'gana <b>%(name)s"', WINS, "lacks </b>"),
        ('"%s cartas"', '"%s %s cartas"', "%s card", "has %s"),
        ('"%s carta"', '""', "%s card", "is not translated"),
        ('msgstr[1] "%s cartas"', "", "%s card", "plural forms"),
        ("(n != 1)", "(n / 0)", "%s card", "plural forms"),
    ],
)
def test_a_faulty_translation_is_named_and_it_alone_falls_back_to_english(spanish, sound, broken, english, fault):
    found, pages, _script = spanish((HEADER + SOUND).replace(sound, broken))
    assert re.match(rf"es/LC_MESSAGES/django.po\S* “{re.escape(english)}” .*{re.escape(fault)}", found[-1]), found
    in_english = [text for text in pages if text in ("Ready", WINS, "%s cards")]
    assert in_english == [english.replace("card", "cards")]


def test_a_file_that_is_no_catalogue_is_named_and_its_language_is_english(spanish):
    found, pages, _script = spanish(HEADER + SOUND.replace('msgstr "Listo"', "Listo"))
    assert re.match(r"es/LC_MESSAGES/django.po: cannot be read: .*line 7", found[0]), found
    assert pages == ["Ready", WINS, "%s cards"]


def test_a_message_that_has_changed_in_the_code_is_named_as_missing_and_as_stale(spanish):
    found, *_said = spanish(HEADER + SOUND, SOUND.replace('"Ready"', '"Steady"'))
    assert [re.search("make words|“.*” is [a-z]+", line)[0] for line in found] == [
        "make words",
        "“Ready” is stale",
        "“Steady” is missing",
    ]


@pytest.mark.parametrize(
    ("message", "fault"),
    [
        ('msgid "Flip the cards"', "needs a `Translators:` comment"),
        ('msgid "The round was won by %(name)s today."', "needs a `Translators:` comment"),
        ('#. Where it stands.\nmsgid "%s beats %s"', "must name each"),
    ],
)
def test_a_message_that_a_translator_could_not_place_is_named(spanish, message, fault):
    found, *_said = spanish(HEADER + SOUND, f'{SOUND}\n#: games/b.py:7\n{message}\nmsgstr ""\n')
    assert re.match(f"games/b.py:7: “.*” .*{fault}", found[0]), found


def test_every_message_that_the_script_asks_for_is_found():
    """gettext reads JavaScript with a parser of its own, which can lose its place without saying so."""
    script = "".join(path.read_text() for path in files.ROOT.glob("static/js/**/*.js"))
    asked = set(re.findall(r'\b(?:n?gettext\(|pgettext\(\s*"[^"]*",)\s*"([^"\\]+)"', script))
    assert len(asked) > 50
    assert asked - {entry.msgid for entry in find_messages() if files.is_for_script(entry)} == set()
