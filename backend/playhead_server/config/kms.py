"""Root keys that AWS KMS holds the secret of, written `aws-kms:REGION:CIPHERTEXT`. Credentials are boto3's to find."""

import base64
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from typing import Any

from playhead_server.crypto.envelope import KEY_BYTES, Key
from playhead_server.crypto.root import root_key_of

PREFIX = "aws-kms:"
_ENTRY = re.compile(
    rf"{PREFIX}([a-z0-9-]{{1,40}}):((?:[A-Za-z0-9+/]{{4}})+(?:[A-Za-z0-9+/]{{2}}==|[A-Za-z0-9+/]{{3}}=)?)"
)
_ARN = re.compile(r"arn:[\w-]+:kms:([a-z0-9-]{1,40}):\d+:(?:key|alias)/[\w/-]{1,256}", re.ASCII)
# Shown in CloudTrail, and a key's policy can insist on it.
_CONTEXT = {"playhead": "root key"}
_ADVICE = {
    "AccessDeniedException": "Allow this identity kms:Decrypt on the key and, to make a root key, "
    "kms:GenerateDataKeyWithoutPlaintext",
    "DisabledException": "Enable the KMS key",
    "InvalidCiphertextException": "Give the root key exactly as `playhead admin new-root-key` printed it",
    "KMSInvalidStateException": "If the KMS key is pending deletion, cancel that and enable it",
    "NotFoundException": "Check the KMS key, its account and its region",
}


def new_entry(arn: str) -> str:
    """Raises ValueError, with words that follow the name of what was asked for."""
    if not (match := _ARN.fullmatch(arn)):
        raise ValueError("must be the ARN of a key or alias, such as arn:aws:kms:eu-west-1:111122223333:alias/playhead")
    with _client(match[1]) as kms:
        made = kms.generate_data_key_without_plaintext(KeyId=arn, NumberOfBytes=KEY_BYTES, EncryptionContext=_CONTEXT)
    entry = f"{PREFIX}{match[1]}:{base64.b64encode(made['CiphertextBlob']).decode()}"
    open_entry(entry)  # now, rather than when a server needs it
    return entry


@cache
def open_entry(entry: str) -> Key:
    """Asks once in a process's life, so that a running one does not depend on KMS. Raises as `new_entry` does."""
    if not (match := _ENTRY.fullmatch(entry)):
        raise ValueError(f"must look like {PREFIX}REGION:BASE64, as `playhead admin new-root-key --kms-key` prints")
    with _client(match[1]) as kms:
        secret = kms.decrypt(CiphertextBlob=base64.b64decode(match[2]), EncryptionContext=_CONTEXT)["Plaintext"]
    if len(secret) != KEY_BYTES:
        raise ValueError(f"must hold {KEY_BYTES} bytes, but AWS KMS decrypted it to {len(secret)}")
    return root_key_of(secret)


@contextmanager
def _client(region: str) -> Iterator[Any]:
    # Slow to import, and most installs never come here.
    import boto3
    from botocore import exceptions
    from botocore.config import Config

    config = Config(connect_timeout=3, read_timeout=5, retries={"mode": "standard", "total_max_attempts": 2})
    needs = f"needs AWS KMS in {region}"
    try:
        with closing(boto3.Session().client("kms", region_name=region, config=config)) as client:
            yield client
    except exceptions.ClientError as error:
        code = error.response.get("Error", {}).get("Code", "")
        advice = _ADVICE.get(code, "Check the AWS credentials, or try again")
        raise ValueError(f"{needs}, which answered {code or 'with an error'}. {advice}") from None
    except (exceptions.ConnectionError, exceptions.HTTPClientError) as error:
        raise ValueError(f"{needs}, which cannot be reached ({type(error).__name__})") from None
    except exceptions.NoCredentialsError:
        raise ValueError(f"{needs}, but there are no AWS credentials. Give this process a role or keys") from None
    except (exceptions.BotoCoreError, KeyError, ValueError) as error:
        raise ValueError(f"{needs}, which cannot be used ({type(error).__name__}: {error})") from None
