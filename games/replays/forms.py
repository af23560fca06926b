"""What a replay's address and a challenge's page can send."""

import re

from django import forms

from ..codes import find_code


class _LeadingNumber(forms.IntegerField):
    """A pasted link may have a full stop or a word stuck to its last number."""

    def to_python(self, value: str | None) -> int | None:
        digits = re.match(r"[0-9]{1,9}", value or "")
        return int(digits[0]) if digits else None


class MomentForm(forms.Form):
    """The side and the move at which a replay opens, or is played on from."""

    seat = _LeadingNumber(required=False, max_value=1)
    step = _LeadingNumber(required=False)


class NewChallengeForm(forms.Form):
    replay = forms.CharField(max_length=200, help_text="Its id or its address.")

    def clean_replay(self) -> str:
        return find_code(self.cleaned_data["replay"]) or ""


class BeginTryForm(forms.Form):
    token = forms.SlugField(max_length=32)


class FinishTryForm(forms.Form):
    number = forms.IntegerField(min_value=1)
    save = forms.CharField()
