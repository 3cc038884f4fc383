"""Why a whole request is refused. Messages go back to the sender, and never quote its data."""


class BadExport(Exception):
    """Sending the same request again will not help."""

    code: str


class Undecodable(BadExport):
    code = "undecodable"


class TooLarge(BadExport):
    code = "too_large"


class UnsupportedFormat(BadExport):
    code = "unsupported_format"
