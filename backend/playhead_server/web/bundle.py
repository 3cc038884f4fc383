from pathlib import Path

BUILT = Path(__file__).parent / "built"
INDEX = BUILT / "index.html"
PUBLIC = BUILT / "static"


def missing_web_app() -> str | None:
    """What to tell the operator, if this install has no web app."""
    if INDEX.exists():
        return None
    # The package's build leaves a note of why it went on without one.
    note = BUILT / "missing.txt"
    cause = note.read_text().strip() if note.exists() else "it has not been built"
    return (
        f"The web app is missing: {cause}. Ingest and the API work without it. To get it, install Node.js 20.19 or "
        "newer with npm, then reinstall Playhead (in a checkout, run `make run`)."
    )
