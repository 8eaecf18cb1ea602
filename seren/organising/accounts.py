"""Organisers' accounts: signing in, and the superuser's list of them."""

from typing import Any

from django import forms
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import UserCreationForm
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from seren.core.accounts.limits import PASSWORDS_BY_ACCOUNT
from seren.core.errors import TooMany
from seren.core.models import User


class SignInForm(AdminAuthenticationForm):
    def clean(self) -> dict[str, Any]:
        # Unknown names are counted alike, so that the limit does not tell which exist.
        account = self.cleaned_data.get("username", "").casefold()
        try:
            PASSWORDS_BY_ACCOUNT.count(account)
        except TooMany as refusal:
            raise forms.ValidationError(refusal.message) from None
        cleaned = super().clean()
        if self.get_user():
            PASSWORDS_BY_ACCOUNT.forgive(account)
        return cleaned


class NewOrganiserForm(UserCreationForm):
    class Meta:
        model = User
        fields = ("username", "email")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.instance.is_staff = True
        self.fields["username"].widget.attrs["autofocus"] = False
        self.fields["username"].help_text = ""
        self.fields["email"].help_text = _("Optional. Reminders about their events go here.")
        self.fields["password1"].help_text = _("At least 8 characters, and not a common one.")
        self.fields["password2"].help_text = ""


class OrganiserAdmin(UserAdmin):
    """Accounts are switched off and not deleted, so that no event loses its last organiser."""

    add_form = NewOrganiserForm
    add_fieldsets = [(None, {"fields": ["username", "email", "password1", "password2"]})]
    fieldsets = [(None, {"fields": ["username", "password", "email", "is_active", "is_superuser"]})]
    list_display = ["username", "email", "is_active", "is_superuser", "last_login"]
    list_filter = []
    filter_horizontal = []

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.filter(is_staff=True).order_by("username")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["is_active", "is_superuser"] if obj == request.user else []

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    has_add_permission = has_change_permission = has_module_permission = has_view_permission

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
