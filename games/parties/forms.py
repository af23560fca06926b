"""What can be posted to a party."""

from django import forms
from django.utils.translation import gettext_lazy as _

from ..rooms.names import NameField

_LARGEST_ID = 2**63 - 1
_LONGEST_MESSAGE = 2000


class CodeForm(forms.Form):
    """A short code or a link, perhaps within a whole message."""

    code = forms.CharField(max_length=_LONGEST_MESSAGE)


class JoinForm(forms.Form):
    name = NameField()


class NameForm(forms.Form):
    name = NameField(required=True, error_messages={"required": _("Type a name that can be seen.")})


class ClaimForm(forms.Form):
    name = NameField()
    member = forms.IntegerField(required=False, min_value=0, max_value=_LARGEST_ID)

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["name"] or self.cleaned_data["member"]):
            raise forms.ValidationError(_("Type a name that can be seen."))


class MemberForm(forms.Form):
    member = forms.IntegerField(min_value=0, max_value=_LARGEST_ID)


class SwitchForm(forms.Form):
    # A checkbox, the usual widget, would take "0" for yes.
    on = forms.BooleanField(required=False, widget=forms.HiddenInput)


class AnswerForm(MemberForm, SwitchForm):
    claim = forms.IntegerField(required=False, min_value=0, max_value=_LARGEST_ID)
