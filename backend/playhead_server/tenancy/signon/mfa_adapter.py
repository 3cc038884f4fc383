from base64 import b64decode, b64encode

from allauth.mfa.adapter import DefaultMFAAdapter

from playhead_server.crypto import envelope
from playhead_server.tenancy.keyrings import install_key

_PURPOSE = "two-step secrets"


class EncryptingAdapter(DefaultMFAAdapter):
    """Left to itself, allauth stores TOTP secrets and the seeds of recovery codes in the clear."""

    def encrypt(self, text: str) -> str:
        return b64encode(envelope.encrypt(install_key(_PURPOSE), text.encode(), _PURPOSE.encode())).decode()

    def decrypt(self, encrypted_text: str) -> str:
        return envelope.decrypt(install_key(_PURPOSE), b64decode(encrypted_text), _PURPOSE.encode()).decode()
