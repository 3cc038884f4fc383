"""The built-in rules. Each expression is bounded, or cannot start again inside a run, so that time is linear."""

import re
from collections.abc import Callable, Iterator

Finder = Callable[[str], Iterator[tuple[int, int]]]

# Scripts that are written without spaces are left out, or an address would take its sentence with it.
_LETTER = "A-Za-z0-9\u00c0-\u024f\u0370-\u052f"
_DOMAIN = re.compile(rf"(?:@|%40)(?:[{_LETTER}-]{{1,63}}+\.){{1,8}}([{_LETTER}]{{2,24}}+)")
_MAILBOX_BACKWARDS = re.compile(rf"[{_LETTER}_+-](?:[{_LETTER}._%+-]|'(?=[A-Za-z]{{1,2}}\b(?!=)))*+")
_LONGEST_MAILBOX = 128
_FILE_TYPES = frozenset(["png", "jpg", "jpeg", "gif", "svg", "webp", "js", "css", "json"])

_CARD = re.compile(
    r"[2-6](?<![A-Za-z0-9_].)(?<!\d\..)(?<![0-9a-fA-F]{4}-.)"
    r"(?=(\d{13,15}|\d{3}([ \u00a0.-])(?:\d{4}\2\d{4}\2\d{4}|\d{6}\2\d{4,5}))(?![A-Za-z0-9_]|-[0-9a-f]{4})"
    r"(\2\d{3}(?!\d))?)"
)
_ISSUED = re.compile(r"(?:4\d|5[0-8]|2[2-7]|35|6\d)\d{14}(?:\d{3})?|3[47]\d{13}|3[0689]\d{12}")
_FRACTION = re.compile(r"\.\d")

_PHONE = re.compile(
    r"(?=[+(\d])(?<![A-Za-z0-9_+])(?<!\d[.-])(?<![A-Za-z]-)(?:"
    r"\+[1-9]\d{0,14}+(?:[ \u00a0.-]?\(\d{1,4}\)[ \u00a0.-]?\d{1,8}+)?(?:[ \u00a0.-]\d{1,10}+){0,6}"
    r"|(?:1[ .-]?)?\([2-9]\d\d\)[ \u00a0.-]?\d{3}[ .-]?\d{4}"
    r"|(?:1[ .-])?[2-9]\d\d(?:-\d{3}-|\.\d{3}\.|[ ]\d{3}[ -])\d{4}"
    r"|(?<!\d[ :])(?:\(0[1-9]\d{0,3}\) ?|0[1-9]\d{0,3}[ -])\d{3,8}+(?:[ -]\d{3,4}+)?"
    r"|(?<!\d[ :])0[1-9](?:(?: \d\d){4}|(?:\.\d\d){4})"
    r")(?![A-Za-z0-9_]|[.:-]\d)"
)
_CALLED = re.compile(
    r"(?i)(?=[ptmcfw])(?<![a-z])(?:(?:tele)?phone|tel|mobile|cell|fax|whatsapp|call (?:me|us))(?:[ _]?(?:number|no))?"
    r"""(?: is| at| on)?["' :=.]{1,6}(\d(?:[ -]?\d){6,14})(?![\w:]|[.-]\d)"""
)
_NOT_A_PHONE = re.compile(r"\+\d+\.\d{1,7}|\+\d{1,3}\.\d+|\d{4}-\d\d-\d\d|\d{5}-\d{4}")
_SEVERAL_DIGITS = re.compile(r"\d\d")

_KEY = re.compile(
    r"(?=[sprgxAhnwlySGe])(?<![A-Za-z0-9_-])(?:"
    r"(?:sk|xai|tvly|pplx|nvapi)-(?=[\w-]{0,200}[A-Z0-9])[\w-]{20,}+"
    r"|(?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat|ph[kt]|lsv2_(?:pt|sk)|shpat)_\w{16,}+"
    r"|(?:hf|gsk|npm|r8|sk)_[A-Za-z0-9]{30,}+"
    r"|(?:glpat-|xox[abeprs]-|xapp-|pypi-AgE|AIza|GOCSPX-|ya29\.)[\w-]{16,}+"
    r"|(?:AKIA|ASIA)[A-Z0-9]{16}\b"
    r"|SG\.[\w-]{16,}+\.[\w-]{16,}+"
    r"|eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w-]*+"
    r")",
    re.ASCII,
)
_CREDENTIAL = re.compile(
    r"(?:bearer +(?=[a-z]{0,64}[0-9_.~+/-]\w|[a-z]{24})|authorization[\"': =]{1,6}basic +"
    r"|aws_secret_access_key[\"': =]{1,6})([\w~+/-](?:[\w~+/-]|\.(?=\w)){11,}+=*)",
    re.ASCII | re.IGNORECASE,
)
# A block that the sender cut short has no last line.
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[A-Za-z0-9+/=\s:,.]|-(?!-))*+(?:-----END [A-Z ]{1,40}-----)?"
)


def _emails(text: str) -> Iterator[tuple[int, int]]:
    if "@" not in text and "%40" not in text:
        return
    for domain in _DOMAIN.finditer(text):
        at = domain.start()
        mailbox = _MAILBOX_BACKWARDS.match(text[max(at - _LONGEST_MAILBOX, 0) : at][::-1])
        if mailbox and domain[1][0].isalpha() and domain[1].lower() not in _FILE_TYPES:
            yield at - len(mailbox[0].rstrip(".-'")), domain.end()


def _passes_luhn(digits: str) -> bool:
    return sum(sum(divmod(int(digit) << place % 2, 10)) for place, digit in enumerate(reversed(digits))) % 10 == 0


def _cards(text: str) -> Iterator[tuple[int, int]]:
    for found in _CARD.finditer(text):
        if found[2] is None and _FRACTION.match(text, found.end(1)):
            continue
        for end in (found.end(1), found.end(3)):
            digits = "".join(filter(str.isdecimal, text[found.start() : max(end, 0)]))
            if _ISSUED.fullmatch(digits) and _passes_luhn(digits):
                yield found.start(), end
                break


def _phones(text: str) -> Iterator[tuple[int, int]]:
    if not _SEVERAL_DIGITS.search(text):
        return
    for found in _PHONE.finditer(text):
        fewest = 8 if found[0][0] == "+" else 10
        if sum(map(str.isdecimal, found[0])) >= fewest and not _NOT_A_PHONE.fullmatch(found[0]):
            yield found.span()
    yield from (found.span(1) for found in _CALLED.finditer(text) if not _NOT_A_PHONE.fullmatch(found[1]))


def _api_keys(text: str) -> Iterator[tuple[int, int]]:
    yield from (found.span() for found in _KEY.finditer(text))
    yield from (found.span() for found in _PRIVATE_KEY.finditer(text))
    lowered = text.lower()
    if "bearer" in lowered or "basic" in lowered or "aws_secret" in lowered:
        yield from (found.span(1) for found in _CREDENTIAL.finditer(text))


BUILT_IN: dict[str, Finder] = {"email": _emails, "phone": _phones, "card": _cards, "api_key": _api_keys}
