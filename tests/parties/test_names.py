"""Names, and the codes and links that people paste."""

import sys

import pytest
import regex
from django.core.exceptions import ValidationError

from games.codes import find_code, find_short_codes
from games.rooms import names

SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
WALES = "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
FAMILY = "👨\u200d👩\u200d👧\u200d👦"
CODE = "abcdefgh234567pq"


@pytest.mark.parametrize(
    "name", ["—", "-", "<b>", "李", "❤\ufe0f", "1\ufe0f\u20e3", "می\u200cرو", FAMILY, SCOTLAND, "🇪🇸"]
)
def test_a_name_that_can_be_seen_is_kept_as_it_is(name):
    assert names.NameField().clean(name) == name


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Аня \n Ли ", "Аня Ли"),
        ("a\0\u202eb", "ab"),
        ("A\u2065nn\U000e0061", "Ann"),
        ("\u200d Bo \ufe0f", "Bo"),
        ("\u200d\u3164 \u2800\ufffc\u0301", ""),
    ],
)
def test_a_name_loses_what_cannot_be_seen(typed, name):
    assert names.NameField().clean(typed) == name


def test_no_ignorable_character_makes_a_name():
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    unseen = regex.findall(r"[\p{Default_Ignorable_Code_Point}\p{Noncharacter_Code_Point}\p{Cf}\s]", everything)
    assert "\u2065" in unseen
    assert [each for each in unseen if names.tidied(each * 2)] == []


def test_names_that_look_alike_are_told_apart():
    assert names.told_apart("anna", ["Anna", "ANNA 2"]) == "anna 3"
    assert names.told_apart("Сора", ["Copa"]) == "Сора 2"
    assert names.told_apart("A\u034fnna\ufe0f", ["Anna"]).endswith(" 2")
    assert names.told_apart(SCOTLAND, [WALES]) == SCOTLAND


@pytest.mark.parametrize("sign", ["я", FAMILY, SCOTLAND])
def test_length_is_counted_in_what_people_see(sign):
    assert names.NameField().clean(sign * 24) == sign * 24
    for too_long in (sign * 25, "a" + "\u0301" * 500, sign * 60_000):
        with pytest.raises(ValidationError, match="up to 24"):
            names.NameField().clean(too_long)


def test_a_full_party_is_offered_different_names_without_numbers():
    taken = []
    for number in range(64):
        taken.append(names.offered(str(number), taken))
    assert len(set(taken)) == 64
    assert not [name for name in taken if name[-1].isdigit() or names.is_too_long(name)]


@pytest.mark.parametrize(
    "pasted",
    [
        CODE,
        f"{CODE.upper()}).",
        f"{CODE}/\n",
        f"{CODE}come",
        f"{CODE}/Come and play",
        f"{CODE[:9]}\r\n{CODE[9:]}/",
        f"{CODE[:9]}%0A{CODE[9:]}/",
        f"{CODE[:4]}\u00ad{CODE[4:]}\u200b",
        f"Uncharacteristically quick: https://averylongnameofahost.example/p/{CODE}/.Bye",
        f"https://speed.example/replay/{CODE}?seat=1",
    ],
)
def test_a_code_is_found_in_what_people_paste(pasted):
    assert find_code(pasted) == CODE


def test_a_link_that_was_cut_short_has_no_code():
    assert find_code(f"https://averylongnameofahost.example/r/{CODE[:-1]}") is None


@pytest.mark.parametrize(
    "message",
    [
        "483920",
        " 483 920.",
        "48-39-20",
        "4 8 3 9 2 0",
        "４８３９２０",
        "٤٨٣٩٢٠",
        "Class 7B, room 12: the code is 483920, at 10:30 on 29.12.26",
        "Open http://192.168.10.12:8000/join/ and type 483\u00a0920",
        "Year 5 483 920 2 pm",
        "Call 0123456789, code\n483920\n2026",
    ],
)
def test_a_short_code_is_found_among_other_digits(message):
    assert find_short_codes(message)[0] == "483920"


def test_a_number_of_another_length_is_no_short_code():
    assert find_short_codes("48392, 4839201 or " + "9" * 1900) == []
