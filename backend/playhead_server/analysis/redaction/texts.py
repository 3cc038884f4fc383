"""Redact one text. JSON is rewritten value by value, so that it stays valid and the rest keeps its bytes."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from playhead_server.analysis.redaction.built_in import BUILT_IN, Finder
from playhead_server.analysis.redaction.escapes import Unescaped
from playhead_server.analysis.redaction.named import end_of_value, name_test, named_values
from playhead_server.analysis.redaction.patterns import compile_pattern, find_pattern
from playhead_server.analysis.redaction.rules import ATTRIBUTE, Hit, Rules, replacement

_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*+:\s*+)?|-?\d[\d.eE+-]*+', re.DOTALL)
_OPENS_JSON = re.compile(r'\s*+[\[{"]')
_REPLACED = r"\[redacted: [\w -]{1,40}\]"
_SPARED = re.compile(rf"({_REPLACED}|;base64,[A-Za-z0-9+/]{{16,}}+=*)")
_BASE64 = re.compile(r"(?=.{0,200}[a-z])(?=.{0,200}[A-Z])[A-Za-z0-9+/]{256,}+={0,2}")
_TOOL_CALL_ID = re.compile(r"(?:call|toolu|tooluse)_(?=[A-Za-z]*+\d)[A-Za-z0-9]{8,40}")
_SURROGATE = re.compile("[\ud800-\udfff]")
_NUMBER = re.compile(r"-?\d[\d.eE+-]*")
_PHONE_KEY = re.compile(r"(?i)(?:phone|mobile|msisdn|(?<![a-z])(?:tel|fax))(?:[_. ]?(?:number|no))?$")
_ID_KEY = re.compile(r"(?:(?i:(?<![a-z])(?:ids?|ns|seed)|tokens?|timestamp|nanos?)|[a-z]I[dD]s?)$")
_USAGE_KEY = re.compile(r"(?i)token_?count|tokens|usage")
_PHONE_DIGITS = re.compile(r"\+?\d(?:[ .-]?\d){6,14}")
_MAX_NESTING = 12
_REMEMBERED_CHARACTERS = 8 * 1024 * 1024
_check_json = json.JSONDecoder(strict=False, parse_int=len, parse_float=len).decode
_read_string = json.JSONDecoder(strict=False).decode


class Redacted(NamedTuple):
    text: str
    rules: tuple[str, ...] = ()
    """One for each replacement."""

    @property
    def counts(self) -> Counter[str]:
        return Counter(self.rules)


class TextRedactor:
    """Remembers its answers, because every model call sends the history again."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.is_named = name_test(rules.attributes)
        self._finders: list[tuple[str, Finder]] = [
            *((name.replace("api_key", "API key"), find) for name, find in BUILT_IN.items() if getattr(rules, name)),
            *((own.name, partial(find_pattern, compile_pattern(own.pattern))) for own in rules.patterns),
        ]
        self._source_finders: list[tuple[str, Finder]] = [
            (own.name, partial(find_pattern, compile_pattern(own.pattern)))
            for own in rules.patterns
            if "\\\\" in own.pattern
        ]
        self._own_names = {own.name for own in rules.patterns}
        self._known: dict[str, Redacted] = {}
        self._known_characters = 0

    def redact(self, text: str, key: str = "", depth: int = 0) -> Redacted:
        """`key` is the name that the text stands under, which says what a bare number is."""
        if key and len(text) < 32:
            if self._rules.phone and _PHONE_DIGITS.fullmatch(text) and _PHONE_KEY.search(key[-32:]):
                return Redacted(replacement("phone"), ("phone",))
            if _NUMBER.fullmatch(text):
                return self._redact_number(text, key[-200:])
        if (known := self._known.get(text)) is None:
            if self._known_characters > _REMEMBERED_CHARACTERS:
                self._known, self._known_characters = {}, 0
            is_json = depth < _MAX_NESTING and _is_json(text)
            known = self._known[text] = self._redact_json(text, depth) if is_json else self._redact_plain(text)
            self._known_characters += len(text) + 100
        return known

    def _redact_number(self, text: str, key: str) -> Redacted:
        if _USAGE_KEY.search(key):
            return Redacted(text)
        redacted = self.redact(text)
        is_id = redacted.rules and _ID_KEY.search(key) and "card" not in key.lower()
        return Redacted(text) if is_id and self._own_names.isdisjoint(redacted.rules) else redacted

    def _redact_json(self, text: str, depth: int) -> Redacted:
        pieces: list[str] = []
        rules: list[str] = []
        copied = position = key_end = 0
        key = ""
        while token := _TOKEN.search(text, position):
            literal, position = token[1] or token[0], token.end()
            value = literal if token[1] is None else _read_string(literal) if "\\" in literal else literal[1:-1]
            redacted = self.redact(value, key if token.start() == key_end else "", depth + 1)
            if redacted.rules:
                pieces += text[copied : token.start()], _as_literal(redacted.text, literal)
                copied = token.start() + len(literal)
                rules += redacted.rules
            if token[2]:
                key, key_end = value, position
                if self.is_named(key) and not is_usage(key, text[key_end : end_of_value(text, key_end)]):
                    position = end_of_value(text, key_end)
                    pieces += text[copied:key_end], f'"{replacement(ATTRIBUTE)}"'
                    copied = position
                    rules.append(ATTRIBUTE)
        return Redacted("".join([*pieces, text[copied:]]), tuple(rules)) if rules else Redacted(text)

    def _redact_plain(self, text: str) -> Redacted:
        if _BASE64.fullmatch(text) or _TOOL_CALL_ID.fullmatch(text):
            return Redacted(text)
        pieces, rules, copied = [], [], 0
        for hit in sorted(self._hits(text), key=lambda hit: (hit.start, -hit.end)):
            if hit.start >= copied:
                pieces += [text[copied : hit.start], hit.quote, replacement(hit.rule), hit.quote]
                rules.append(hit.rule)
            copied = max(copied, hit.end)
        return Redacted("".join([*pieces, text[copied:]]), tuple(rules)) if rules else Redacted(text)

    def _hits(self, text: str) -> Iterator[Hit]:
        if self._rules.attributes and ('"' in text or "'" in text):
            yield from named_values(text, self.is_named)
        for rule, find in self._source_finders:
            yield from (Hit(start, end, rule) for start, end in find(text))
        unescaped, offset = Unescaped(text), 0
        for place, part in enumerate(_SPARED.split(unescaped.text)):
            for rule, find in self._finders if place % 2 == 0 else ():
                for start, end in find(part):
                    yield Hit(unescaped.in_source(offset + start), unescaped.in_source(offset + end), rule)
            offset += len(part)


def is_usage(key: str, value: str) -> bool:
    """Someone who names `*token*` means secrets, not counts."""
    return len(value) < 12 and value.isdecimal() and _USAGE_KEY.search(key) is not None


def _is_json(text: str) -> bool:
    if not _OPENS_JSON.match(text):
        return False
    try:
        _check_json(text)
    except (ValueError, RecursionError):
        return False
    return True


def _as_literal(text: str, former: str) -> str:
    return json.dumps(text, ensure_ascii=former.isascii() or _SURROGATE.search(text) is not None)
