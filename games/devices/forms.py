from django import forms


class OfferForm(forms.Form):
    # The site's own button asks to be sent on to the link's page, so that Back does not post again.
    show = forms.BooleanField(required=False)


class ForgetForm(forms.Form):
    scope = forms.ChoiceField(choices=[(each, each) for each in ("ask", "device", "everything")], required=False)
