"""A private CA, and what it issues."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


def issue(folder, *, key=None, days_left=1, encryption=None):
    """Writes ca.pem, and cert.pem and key.pem for 127.0.0.1."""
    authority, key = ec.generate_private_key(ec.SECP256R1()), key or ec.generate_private_key(ec.SECP256R1())

    def sign(name, subject_key, *extensions):
        builder = x509.CertificateBuilder(
            issuer_name=x509.Name.from_rfc4514_string("CN=Test CA"),
            subject_name=x509.Name.from_rfc4514_string(f"CN={name}"),
            public_key=subject_key.public_key(),
            serial_number=x509.random_serial_number(),
            not_valid_before=datetime.now(UTC) - timedelta(days=9),
            not_valid_after=datetime.now(UTC) + timedelta(days=days_left),
        )
        builder = builder.add_extension(x509.SubjectKeyIdentifier.from_public_key(subject_key.public_key()), False)
        builder = builder.add_extension(
            x509.AuthorityKeyIdentifier.from_issuer_public_key(authority.public_key()), False
        )
        for extension in extensions:
            builder = builder.add_extension(extension, critical=True)
        return builder.sign(authority, hashes.SHA256()).public_bytes(Encoding.PEM)

    only_signs_certificates = x509.KeyUsage(*[False] * 5, True, *[False] * 3)
    address = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    folder.mkdir(exist_ok=True)
    (folder / "ca.pem").write_bytes(sign("Test CA", authority, x509.BasicConstraints(True, 0), only_signs_certificates))
    (folder / "cert.pem").write_bytes(sign("Playhead", key, address))
    (folder / "key.pem").write_bytes(
        key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, encryption or NoEncryption())
    )
    return folder
