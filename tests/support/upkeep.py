"""Run the commands that back up, restore and move."""

from tests.support.warm import run_warm, try_warm


def admin(environment, *arguments):
    return run_warm(["admin", *arguments], environment, "/")


def refusal(environment, *arguments):
    status, output, errors = try_warm(["admin", *arguments], environment, "/")
    assert status, output
    assert "Error: " in errors, output + errors
    return errors.partition("Error: ")[2].splitlines()[0]


def files_in(folder):
    """But for locks, and for the empty files that SQLite makes to read."""
    files = (path for path in folder.rglob("*") if path.is_file() and not path.name.endswith("-shm"))
    return {str(path.relative_to(folder)): content for path in files if (content := path.read_bytes())}
