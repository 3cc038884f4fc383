"""The JSON that failures hold encrypted."""

from playhead_server.experiments.secrecy import EncryptedJson


class FailureSecret(EncryptedJson):
    FAILURE = "failure"
    ORIGIN = "run origin"
    RESULT = "run result"
    QUOTE = "result quote"
    PROOF = "proof"
