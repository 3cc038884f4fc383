from django.contrib.auth.backends import BaseBackend

from playhead_server.tenancy.models import User


class PasswordlessBackend(BaseBackend):
    """Carries the sessions that began with a login link or at the provider. It checks no credentials itself."""

    def get_user(self, user_id: str) -> User | None:
        return User.objects.filter(id=user_id).first()
