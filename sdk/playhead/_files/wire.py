"""Protobuf's wire format, one level at a time.

Generated classes would refuse a whole file for one span with bad text, and might not write a span back as it was.
"""

from collections.abc import Iterator
from typing import NamedTuple

VARINT, FIXED64, BYTES, FIXED32 = 0, 1, 2, 5
MAX_VARINT_BYTES = 10


class Field(NamedTuple):
    number: int
    form: int
    value: memoryview
    whole: memoryview
    """The value with its tag and length."""


def fields(message: memoryview) -> Iterator[Field]:
    """Raises ValueError where the message stops being protobuf."""
    end = 0
    while (start := end) < len(message):
        tag, position = varint(message, start)
        number, form = divmod(tag, 8)
        if form == BYTES:
            length, position = varint(message, position)
            end = position + length
        elif form == VARINT:
            end = varint(message, position)[1]
        elif form in (FIXED64, FIXED32):
            end = position + (8 if form == FIXED64 else 4)
        else:
            raise ValueError("unknown wire type")
        if number == 0 or end > len(message):
            raise ValueError("not a whole field")
        yield Field(number, form, message[position:end], message[start:end])


def varint(data: bytes | memoryview, start: int) -> tuple[int, int]:
    """The number at `start`, and the position after it."""
    number = 0
    for index, byte in enumerate(data[start : start + MAX_VARINT_BYTES]):
        number |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return number, start + index + 1
    raise ValueError("not a whole number")


def nested(number: int, message: bytes) -> bytes:
    """`message` as a field of another."""
    header, length = bytearray([number << 3 | BYTES]), len(message)
    while length >= 0x80:
        header.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*header, length]) + message
