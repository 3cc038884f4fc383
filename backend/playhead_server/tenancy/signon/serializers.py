from typing import Any

from rest_framework import serializers as s

from playhead_server.tenancy.accounts import MAX_EMAIL_LENGTH, MAX_PASSWORD_LENGTH

MAX_CODE_LENGTH = 32


def _password(**options: Any) -> s.CharField:
    return s.CharField(max_length=MAX_PASSWORD_LENGTH, trim_whitespace=False, **options)


class AccountSerializer(s.Serializer[Any]):
    has_password = s.BooleanField()
    may_use_password = s.BooleanField(help_text="False where only single sign-on leads in.")
    is_linked = s.BooleanField(help_text="To someone at the sign-on provider.")
    has_totp = s.BooleanField()
    recovery_codes_left = s.IntegerField()


class CurrentPasswordSerializer(s.Serializer[Any]):
    current_password = _password(required=False, help_text="Needed where the account has one.")


class PasswordChangeSerializer(CurrentPasswordSerializer):
    new_password = _password()


class TotpEnrolmentSerializer(s.Serializer[Any]):
    secret = s.CharField(help_text="In base32, for typing into the app.")
    qr_code = s.CharField(help_text="An image, as a data: URL.")


class TotpCodeSerializer(s.Serializer[Any]):
    code = s.CharField(max_length=MAX_CODE_LENGTH)


class RecoveryCodesSerializer(s.Serializer[Any]):
    recovery_codes = s.ListField(child=s.CharField(), help_text="Shown this once.")


class ForgottenPasswordSerializer(s.Serializer[Any]):
    email = s.CharField(max_length=MAX_EMAIL_LENGTH)


class PasswordResetSerializer(s.Serializer[Any]):
    secret = s.CharField(max_length=500, help_text="What follows the # in the link.")
    new_password = _password()


class PasswordResetLinkSerializer(s.Serializer[Any]):
    link = s.CharField(help_text="Shown this once. It works once, within an hour.")
