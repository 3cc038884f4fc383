"""The commands and settings that the manual names are the code's."""

import re
import shlex

import click
import pytest

from playhead._cli import main
from playhead_server.config import environment
from tests.manual.pages import PAGES
from tests.support.programs import ROOT

# It begins a line or follows a space, a bracket or a folder, and ends with the line or at the shell's punctuation.
_COMMAND = re.compile(
    r"(?:^|[ (]|bin/)playhead +((?:-h|--help|--version|[a-z])(?:'[^']*'|\"[^\"]*\"|[^\n|&;<>)#'\"])*)", re.M
)


def command_lines(block):
    lines = block.code.replace("\\\n", " ")
    # Elsewhere the word is a release's, a group's or a user's name.
    lines = re.sub(r"(helm install|-g) playhead", "", lines)
    return [shlex.split(words) for words in _COMMAND.findall(lines)] if block.language == "sh" else []


def resolve(words):
    """The command that the words name, its context, and the words after its name."""
    command, context = main, click.Context(main, **main.context_settings)
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        name, *words = words
        command = command.get_command(context, name)
        assert command is not None, f"there is no command {name!r}"
        context = click.Context(command, parent=context, info_name=name)
    return command, context, words


def all_commands(*path):
    command, context, _ = resolve(list(path))
    if not isinstance(command, click.Group):
        return set() if command.hidden else {" ".join(["playhead", *path])}
    return {name for child in command.list_commands(context) for name in all_commands(*path, child)}


def problem_with(words):
    command, context, rest = resolve(words)
    try:
        given, extra, _ = command.make_parser(context).parse_args(list(rest))
    except click.UsageError as error:
        return error.format_message()
    required = [one.name for one in command.params if one.required and isinstance(one, click.Option)]
    missing = [name for name in required if name not in given]
    return f"lacks {missing}, or has too many: {extra}" if missing or extra else None


def test_every_command_line_in_a_block_parses():
    lines = [(block.place, words) for page in PAGES.values() for block in page.blocks for words in command_lines(block)]

    assert len(lines) > 40
    assert [(place, words, problem) for place, words in lines if (problem := problem_with(words))] == []


@pytest.mark.parametrize("line", ["serve --prot 1", "admin login-link", "admin backup one two"])
def test_a_wrong_command_line_would_be_noticed(line):
    assert problem_with(line.split())


def test_every_command_and_option_in_the_prose_exists():
    spans = [(name, span) for name, page in PAGES.items() for span in page.code_spans if span.startswith("playhead ")]
    unknown = []
    for name, span in spans:
        command, context, rest = resolve(span.partition(" -- ")[0].split()[1:])
        known = {option for one in command.get_params(context) for option in (*one.opts, *one.secondary_opts)}
        unknown += [(name, span) for word in rest if word.startswith("--") and word not in known]

    assert len(spans) > 40
    assert unknown == []


def test_the_page_of_commands_lists_exactly_the_commands():
    assert {span for span in PAGES["docs/commands.md"].code_spans if span.startswith("playhead ")} == all_commands()


def variables_in(text):
    return set(re.findall(r"\bPLAYHEAD_[A-Z0-9_]*[A-Z0-9]\b", text))


def read_by_the_server(monkeypatch):
    """With enough set that it goes on to read the settings that depend on others."""
    asked = set()

    class Watched(dict):
        def get(self, name, default=None):
            asked.add(name)
            return super().get(name, default)

    given = {
        "DATA_DIR": "/nonexistent",
        "PUBLIC_URL": "https://playhead.example",
        "EMAIL_URL": "smtp://mail.example",
        "EMAIL_FROM": "playhead@mail.example",
        "OIDC_ISSUER": "https://id.example",
        "OIDC_CLIENT_ID": "playhead",
        "OIDC_CLIENT_SECRET": "secret",
    }
    with monkeypatch.context() as patch:
        patch.setattr("os.environ", Watched({f"PLAYHEAD_{name}": value for name, value in given.items()}))
        environment.read_environment()
    return variables_in(" ".join(asked))


def test_the_page_of_settings_lists_exactly_the_variables_that_the_code_reads(monkeypatch):
    sources = [
        path.read_text(encoding="utf-8") for folder in ("sdk", "backend") for path in (ROOT / folder).rglob("*.py")
    ]
    named_whole = variables_in(" ".join(re.findall(r'"PLAYHEAD_\w+"', "".join(sources))))
    first_cells = re.findall(r"^\|(.*?)\|", PAGES["docs/settings.md"].text, re.MULTILINE)

    assert variables_in(" ".join(first_cells)) == read_by_the_server(monkeypatch) | named_whole


def test_no_page_names_a_variable_that_is_not_a_setting():
    settings = variables_in(PAGES["docs/settings.md"].text)

    assert [(name, unknown) for name, page in PAGES.items() for unknown in variables_in(page.text) - settings] == []
