from django.db.models import BinaryField, BooleanField, Func, Value
from django.db.models.expressions import Combinable

from playhead_server.db.locks import is_postgres


def has_bit(column: Combinable, offset: Combinable, mask: int) -> Func:
    """Whether a blob's byte at `offset`, from 0, has the bit `mask`."""
    byte = Func(column, offset + 1, Value(1), function="substr", output_field=BinaryField())
    if is_postgres():
        template = f"((get_byte(%(expressions)s, 0) & {mask:d}) = {mask:d})"
    else:
        with_the_bit = bytes(value for value in range(256) if value & mask)
        template = f"(instr(x'{with_the_bit.hex()}', %(expressions)s) > 0)"
    return Func(byte, template=template, output_field=BooleanField())
