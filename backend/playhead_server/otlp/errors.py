"""Why a whole request is refused. Messages go back to the sender, and never quote its data."""


class BadExport(Exception):
    """Sending the same request again will not help."""


class Undecodable(BadExport):
    pass


class TooLarge(BadExport):
    pass


class UnsupportedFormat(BadExport):
    pass
