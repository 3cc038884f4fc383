"""The certificate that `serve` presents, for HTTP and gRPC alike."""

import logging
import ssl
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from playhead_server.config.environment import SetupError, TlsFiles

logger = logging.getLogger(__name__)
_CHAIN, _KEY = "PLAYHEAD_TLS_CERT_FILE", "PLAYHEAD_TLS_KEY_FILE"
_MAX_BYTES = 1024 * 1024


@dataclass(frozen=True, repr=False)
class Certificate:
    files: TlsFiles
    chain: bytes
    key: bytes


def load_certificate(files: TlsFiles) -> Certificate:
    """Checked here, because granian and gRPC would each fail later, in a worker and without naming the cause."""
    chain, key = _read(_CHAIN, files.chain), _read(_KEY, files.key)
    try:
        own = x509.load_pem_x509_certificates(chain)[0]
    except ValueError:
        raise SetupError(f"{_CHAIN} must hold a certificate in PEM form, followed by any intermediate ones.") from None
    try:
        public_key = load_pem_private_key(key, None).public_key()
    except TypeError:
        raise SetupError(f"{_KEY} has a passphrase. Remove it with `openssl pkey`.") from None
    except (ValueError, UnsupportedAlgorithm):
        raise SetupError(f"{_KEY} must hold a private key in PEM form.") from None
    if public_key != own.public_key():
        raise SetupError(f"{_KEY} is not the key of the first certificate in {_CHAIN}.")
    if not _suits_both_servers(public_key):
        raise SetupError(f"{_KEY} must be an RSA key of 2048 to 4096 bits, or an ECDSA key on P-256 or P-384.")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(files.chain, files.key)
    except ssl.SSLError as error:
        raise SetupError(f"{_CHAIN} cannot be used: OpenSSL says {error.reason}.") from None
    if own.not_valid_after_utc < datetime.now(UTC):
        # No reason to stay down: a proxy in front may not check it.
        logger.warning("The certificate in %s expired on %s.", _CHAIN, own.not_valid_after_utc.date())
    return Certificate(files, chain, key)


def _suits_both_servers(key: object) -> bool:
    """granian crashes on P-521, and gRPC's clients fail the handshake on Ed25519."""
    if isinstance(key, ec.EllipticCurvePublicKey):
        return isinstance(key.curve, ec.SECP256R1 | ec.SECP384R1)
    return isinstance(key, rsa.RSAPublicKey) and 2048 <= key.key_size <= 4096


def _read(name: str, path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_MAX_BYTES)
    except OSError as error:
        # Not named by its path, which by a slip may be the key itself.
        raise SetupError(f"{name} must name a file that can be read: {error.strerror}.") from None
