"""Commands about erasures' receipts."""

from typing import IO
from uuid import UUID

import click

from playhead_server.config.commands.running import plain_errors, started


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--public-key", metavar="KEY", help="As `receipt-key` prints it. With it, no database is needed.")
@plain_errors()
def verify_receipt(file: IO[bytes], public_key: str | None) -> None:
    """Check that this install signed an erasure's receipt, and that it is unchanged."""
    from playhead_server.lifecycle.erasure import receipts

    try:
        receipt = receipts.verify(file.read(receipts.MAX_RECEIPT_BYTES + 1), public_key or _own_key())
    except receipts.NotGenuine as error:
        raise click.ClickException(str(error)) from None
    held = len(receipt["held_conversations"])
    outcome = f"waits for legal holds on {held:,} of its conversations" if held else "was completed"
    click.echo(f"The receipt is genuine. As of {receipt['issued_at']}, erasure {receipt['erasure_id']} {outcome}.")


@click.command()
def receipt_key() -> None:
    """Print the public key that verifies this install's receipts."""
    click.echo(_own_key())


@click.command()
@click.argument("erasure", type=click.UUID)
@started()
def receipt(erasure: UUID) -> None:
    """Print an erasure's receipt, also that of a deleted tenant."""
    from playhead_server.removal.models import Erasure

    if (found := Erasure.objects.filter(id=erasure).first()) is None:
        raise click.ClickException(f"There is no erasure {erasure}.")
    if found.receipt is None:
        raise click.ClickException(f"It is not complete, and has no receipt yet. {found.problem or ''}".strip())
    click.echo(found.receipt, nl=False)


@plain_errors()
def _own_key() -> str:
    from playhead_server.config.environment import read_environment

    environment = read_environment()
    if environment.lacks_embedded_database:
        raise click.ClickException(
            f"There is no install in {environment.data_dir}. Elsewhere, a receipt is verified with --public-key."
        )
    with started():
        from playhead_server.lifecycle.erasure.receipts import public_key
        from playhead_server.tenancy.keyrings import receipt_secret

        return public_key(receipt_secret())
