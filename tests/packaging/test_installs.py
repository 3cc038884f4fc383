"""Install Playhead outside the checkout, the ways that users do."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
from pathlib import Path

import pytest

from playhead_server.web.bundle import INDEX
from tests.support.processes import clean_environment, wait_for
from tests.support.programs import ROOT
from tests.support.stack import Stack

pytestmark = [pytest.mark.timeout(600), pytest.mark.usefixtures("plain_python")]
UV = Path(sys.executable).with_name("uv")

STOCK_EXPORTER = """
import importlib, sys
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

exporter = importlib.import_module(f"opentelemetry.exporter.otlp.proto.{sys.argv[1]}.trace_exporter").OTLPSpanExporter()
provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(exporter))
attributes = {"openinference.span.kind": "AGENT", "session.id": sys.argv[1], "input.value": "Hello over " + sys.argv[1]}
provider.get_tracer("stock").start_span("run", attributes=attributes).end()
"""


def run(*command, cwd, **settings):
    done = subprocess.run(command, cwd=cwd, env=clean_environment(**settings), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The work tree as a fresh commit: nothing built, nothing ignored."""
    copy = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    author = ["-c", "user.name=Tests", "-c", "user.email=tests@example.com", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], [*author, "commit", "-m", "Snapshot"]):
        run("git", *step, cwd=copy)
    return copy


@pytest.fixture(scope="module")
def without_node(tmp_path_factory):
    folder = tmp_path_factory.mktemp("path")
    for name in ("git", "uname", "sh"):
        (folder / name).symlink_to(shutil.which(name))
    return {"PATH": str(folder)}


@pytest.fixture
def with_built_app(tmp_path):
    """An npm that hands over this checkout's web app. The install from a git URL is the one that really builds it."""
    (folder := tmp_path / "programs").mkdir()
    (folder / "node").symlink_to(shutil.which("node"))
    built = INDEX.parent.relative_to(ROOT)
    (folder / "npm").write_text(f"""#!/bin/sh -e
        case "$*" in
            "ci "*) mkdir node_modules && touch node_modules/library.js ;;
            "run build") cp -R "{ROOT / built}" "../{built}" ;;
            *) exit 1 ;;
        esac""")
    (folder / "npm").chmod(0o755)
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


def lend_bytecode(programs):
    """Spares compiling the same libraries again. Python ignores any that was made from another file."""
    [theirs], ours = programs.parent.glob("lib/*/site-packages"), Path(sysconfig.get_path("purelib"))
    for folder, _, _ in list(os.walk(theirs)):
        compiled = ours / Path(folder).relative_to(theirs) / "__pycache__"
        if compiled.is_dir():
            shutil.copytree(compiled, Path(folder, "__pycache__"), dirs_exist_ok=True)


def install(requirement, folder, **settings):
    """Returns the new environment's programs."""
    run(UV, "venv", "--python", sys.executable, "venv", cwd=folder)
    options = ["--python", "venv", "--constraint", ROOT / "constraints.txt", "--refresh-package", "playhead"]
    run(UV, "pip", "install", *options, requirement, cwd=folder, **settings)
    lend_bytecode(programs := folder / "venv" / "bin")
    return programs


def assert_shows_what_stock_exporters_send(stack):
    project = stack.project()
    for protocol, port in (("http", stack.port), ("grpc", stack.grpc_port)):
        settings = {
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{port}",
            "OTEL_EXPORTER_OTLP_HEADERS": f"Authorization=Bearer%20{project.ingest_key}",
        }
        run(sys.executable, "-c", STOCK_EXPORTER, protocol, cwd=stack.home, **settings)
    project.settle()
    shown = [project.details(found)[0]["input"] for found in project.conversations()]
    assert shown == ["Hello over grpc", "Hello over http"]


def assert_serves_the_web_app(stack):
    page = stack.request("GET", "/")
    assets = re.findall(r'(?:src|href)="(/static/[^"]+)"', page.body.decode())
    assert any(asset.endswith(".js") for asset in assets)
    assert {stack.request("GET", asset).status for asset in assets} == {200}


def test_a_wheel_made_from_the_sdist_needs_no_node_and_has_everything(
    repository, with_built_app, without_node, tmp_path
):
    run("git", "clone", repository, "clone", cwd=tmp_path)
    run(
        UV, "build", "--python", sys.executable, "--sdist", "--out-dir", "dist", "clone", cwd=tmp_path, **with_built_app
    )
    [sdist] = tmp_path.glob("dist/*.tar.gz")
    with tarfile.open(sdist) as archive:
        assert not any("node_modules" in name for name in archive.getnames())
    run(UV, "build", "--python", sys.executable, "--wheel", "--out-dir", "dist", sdist, cwd=tmp_path, **without_node)
    [wheel] = tmp_path.glob("dist/*.whl")

    programs = install(f"playhead[server] @ {wheel.as_uri()}", tmp_path, **without_node)

    with Stack(tmp_path, program=[programs / "playhead"], from_nothing=True) as stack:
        stack.start("--demo")
        assert_serves_the_web_app(stack)
        assert_shows_what_stock_exporters_send(stack)
        wait_for(lambda: stack.query("SELECT count(*) FROM conversations_conversation")[0][0] > 200, "the demo")


def test_an_install_from_a_git_url_builds_the_web_app(repository, tmp_path):
    programs = install(f"playhead[server] @ git+{repository.as_uri()}", tmp_path)

    with Stack(tmp_path, program=[programs / "playhead"], from_nothing=True) as stack:
        assert_serves_the_web_app(stack.start())
        assert_shows_what_stock_exporters_send(stack)


def test_without_node_the_sdk_installs_alone_and_serve_says_what_is_missing(repository, without_node, tmp_path):
    run("git", "clone", repository, "clone", cwd=tmp_path)
    programs = install("./clone", tmp_path, **without_node)
    assert not list(programs.parent.glob("lib/*/site-packages/django"))
    assert "serve" in run(programs / "playhead", "--help", cwd=tmp_path)
    assert "It should retry." in run(
        programs / "playhead", "replay", ROOT / "tests/files/version-1.playhead", cwd=tmp_path
    )
    with Stack(tmp_path, program=[programs / "playhead"], from_nothing=True) as stack:
        assert "[server]" in stack.run("serve", *stack.ports, check=False).stderr

        options = ["--python", "venv", "--constraint", ROOT / "constraints.txt"]
        run(UV, "pip", "install", *options, "./clone[server]", cwd=tmp_path, **without_node)
        lend_bytecode(programs)
        stack.start()

        wait_for(lambda: "Node.js was not found" in stack.log.read_text(), "the explanation")
        assert b"Node.js was not found" in stack.request("GET", "/").body
        assert_shows_what_stock_exporters_send(stack)
