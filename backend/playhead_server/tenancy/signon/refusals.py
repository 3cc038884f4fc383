from typing import Literal

from playhead_server.tenancy.models import User

# The login page has the words for each, so that a link cannot put words of its own there.
Reason = Literal["off", "busy", "expired", "denied", "provider", "unverified", "no_access", "taken"]


class Refused(Exception):
    """A sign-on through the provider that ends on the login page."""

    def __init__(self, reason: Reason, user: User | None = None) -> None:
        super().__init__(reason)
        self.reason, self.user = reason, user
