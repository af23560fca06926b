from django import forms


class UploadForm(forms.Form):
    """An upload's query. The page says how long ago its round ended, and not when, since its clock may be wrong."""

    ago = forms.IntegerField(min_value=0)  # in milliseconds
