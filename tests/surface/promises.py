"""Compare the public surface with its snapshots. `python -m tests.surface.promises` rewrites them."""

import importlib
from pathlib import Path

SNAPSHOTS = Path(__file__).with_name("snapshots")
PARTS = ("sdk", "spans", "cli", "settings", "http", "mcp", "prometheus")


def facts_of(part):
    """Sorted, so that moving code about changes nothing."""
    return sorted(set(importlib.import_module(f"tests.surface.readers.{part}").facts()))


def promised(part):
    return (SNAPSHOTS / f"{part}.txt").read_text(encoding="utf-8").splitlines()


def complaint(part, before, now):
    """Empty if nothing differs."""
    gone, added = sorted({*before} - {*now}), sorted({*now} - {*before})
    lines = []
    if gone:
        lines.append(f"BROKEN PROMISE: these lines of {part}.txt were removed or changed, and users depend on them.")
        lines += [f"  - {line}" for line in gone]
        lines.append("Keep them working. Only what no release has carried may go, with `make surface`.")
    if added:
        lines.append(f"New in {part}.txt. If it is meant to be public for ever, run `make surface`; if not, hide it.")
        lines += [f"  + {line}" for line in added]
    return "\n".join(lines)


def rewrite():
    importlib.import_module("tests.conftest")  # sets Django up
    for part in PARTS:
        before, now = promised(part), facts_of(part)
        (SNAPSHOTS / f"{part}.txt").write_text("".join(f"{fact}\n" for fact in now), encoding="utf-8")
        gone = sorted({*before} - {*now})
        print(f"{part}.txt: {len({*now} - {*before})} added, {len(gone)} removed", *gone, sep="\n  - ")


if __name__ == "__main__":
    rewrite()
