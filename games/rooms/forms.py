from django import forms
from django.conf import settings

from .names import NameField


class NewRoomForm(forms.Form):
    language = forms.ChoiceField(choices=lambda: settings.LANGUAGES)  # of the link's preview


class NameForm(forms.Form):
    name = NameField()


class AnswerForm(forms.Form):
    grant = forms.BooleanField(required=False)
