"""The settings for the root key and for TLS, and each way of getting them wrong."""

import os
from unittest import mock

import pytest
from click.testing import CliRunner
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import BestAvailableEncryption

from playhead_server.config import kms as kms_entries
from playhead_server.config.commands.keys import new_root_key
from playhead_server.config.environment import SetupError, TlsFiles, read_environment
from playhead_server.config.root_keys import new_entry
from playhead_server.config.tls import load_certificate
from playhead_server.crypto.root import parse_root_key
from tests.support.certificates import issue
from tests.support.kms import ARN, Kms
from tests.support.processes import clean_environment, free_port

NEW, OLD = new_entry(), new_entry()


@pytest.fixture(autouse=True)
def kms(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Kms() as server, mock.patch.dict(os.environ, clean_environment(**server.env), clear=True):
        os.environ["PLAYHEAD_DATA_DIR"] = str(tmp_path)
        yield server


def keys_from(**settings):
    with mock.patch.dict(os.environ, {f"PLAYHEAD_{name}": str(value) for name, value in settings.items()}):
        return read_environment().root_keys


def complaint(**settings):
    with pytest.raises(SetupError) as raised:
        keys_from(**settings)
    assert NEW[:20] not in str(raised.value)
    return str(raised.value)


def make(*arguments):
    return CliRunner().invoke(new_root_key, arguments).output.strip()


def test_keys_come_in_order_from_the_variable_or_a_file_and_either_goes_before_the_data_folders(tmp_path):
    (tmp_path / "root.key").write_text(make())
    (tmp_path / "keys").write_text(f"{NEW}\r\n\r\n{OLD}\n")
    both = [parse_root_key(NEW), parse_root_key(OLD)]
    assert keys_from(ROOT_KEY=f"{NEW}, {OLD}").listed == keys_from(ROOT_KEY_FILE="keys").listed == both
    assert keys_from().listed == [parse_root_key((tmp_path / "root.key").read_text())]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"ROOT_KEY": NEW, "ROOT_KEY_FILE": "keys"}, "only one of"),
        ({"ROOT_KEY": f"{NEW},{OLD[:30]}"}, "Key 2 in PLAYHEAD_ROOT_KEY must be 32 bytes"),
        ({"ROOT_KEY": f"{NEW},{NEW}"}, "same key twice"),
        ({"ROOT_KEY": f"{NEW}," * 4}, "up to 3"),
        ({"ROOT_KEY": f"aws-kms:{NEW}"}, "must look like aws-kms:REGION:BASE64"),
        ({"ROOT_KEY": f"aws-kms:eu-west-1:{NEW}"}, "InvalidCiphertextException. Give the root key exactly"),
        ({"ROOT_KEY": f"aws-kms:us-east-1:{NEW}"}, "KMS in us-east-1, which answered NotFoundException"),
        ({"ROOT_KEY_FILE": NEW.lstrip("/")}, "PLAYHEAD_ROOT_KEY_FILE cannot be read: No such file"),
        ({"ROOT_KEY_FILE": "."}, "Is a directory"),
        ({"ROOT_KEY_FILE": os.devnull}, "but has 0"),
        ({"ROOT_KEY_FILE": "large"}, "over 32 KiB"),
        ({"TLS_KEY_FILE": "key.pem"}, "Set both"),
        ({"TLS_KEY_FILE": "key.pem", "TLS_CERT_FILE": "cert.pem", "PUBLIC_URL": "http://a"}, "the https:// address"),
        ({"PUBLIC_URL": "https://[::1"}, "must look like"),
    ],
)
def test_a_slip_is_named_and_no_key_is_quoted(tmp_path, settings, cause):
    (tmp_path / "large").write_bytes(bytes(40_000))
    assert cause in complaint(**settings)


def test_kms_opens_the_key_that_it_made_and_is_asked_only_once(kms):
    entry = make("--kms-key", ARN)
    [secret] = kms.secrets.values()
    kms_entries.open_entry.cache_clear()

    assert secret not in entry
    assert keys_from(ROOT_KEY=f"{entry},{OLD}").listed == [parse_root_key(secret), parse_root_key(OLD)]
    kms.refusal = "DisabledException"
    assert keys_from(ROOT_KEY=entry).listed == [parse_root_key(secret)]


def test_trouble_with_kms_is_named(kms):
    entry = f"aws-kms:eu-west-1:{NEW}"
    assert "must be the ARN" in make("--kms-key", "alias/playhead")
    assert "Check the KMS key" in make("--kms-key", f"{ARN}-other")
    kms.refusal = "AccessDeniedException"
    assert "Allow this identity kms:Decrypt" in complaint(ROOT_KEY=entry)
    os.environ["AWS_ENDPOINT_URL_KMS"] = f"http://127.0.0.1:{free_port()}"
    assert "KMS in eu-west-1, which cannot be reached" in complaint(ROOT_KEY=entry)
    del os.environ["AWS_ACCESS_KEY_ID"], os.environ["AWS_SECRET_ACCESS_KEY"]
    assert "no AWS credentials" in complaint(ROOT_KEY=entry)


@pytest.mark.parametrize(
    ("chain", "key", "cause"),
    [
        ("missing.pem", "key.pem", "CERT_FILE must name a file that can be read: No such file"),
        ("key.pem", "cert.pem", "CERT_FILE must hold a certificate"),
        ("cert.pem", "cert.pem", "KEY_FILE must hold a private key"),
        ("ca.pem", "key.pem", "not the key of the first certificate"),
        ("locked/cert.pem", "locked/key.pem", "has a passphrase"),
        ("odd/cert.pem", "odd/key.pem", "on P-256 or P-384"),
    ],
)
def test_a_certificate_that_cannot_be_served_is_refused_with_the_reason(tmp_path, chain, key, cause):
    issue(issue(tmp_path) / "locked", encryption=BestAvailableEncryption(b"secret"))
    issue(tmp_path / "odd", key=ec.generate_private_key(ec.SECP521R1()))
    with pytest.raises(SetupError, match=cause):
        load_certificate(TlsFiles(tmp_path / chain, tmp_path / key))


def test_an_expired_certificate_is_served_with_a_warning(tmp_path, caplog):
    issue(tmp_path, days_left=-1)
    load_certificate(TlsFiles(tmp_path / "cert.pem", tmp_path / "key.pem"))
    assert "expired on" in caplog.text
