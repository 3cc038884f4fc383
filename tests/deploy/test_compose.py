"""docker-compose.yml. No engine is needed: Compose reads the file, and its services run as processes."""

import re
import shlex
from functools import partial
from urllib.parse import urlsplit

import boto3
import psycopg
import pytest
import redis
from botocore.exceptions import ClientError

from tests.deploy.composing import Compose, read_compose_file
from tests.deploy.journey import bootstrapped, documented, fetch, go_cold_and_erase, record_both_ways, replayed
from tests.support.erasing import names
from tests.support.programs import ROOT

STORES = ("postgres", "redis", "seaweedfs")


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return read_compose_file(tmp_path_factory.mktemp("compose"))


def published(file):
    ports = {name: service.get("ports", ()) for name, service in file["services"].items()}
    return [(name, port["host_ip"], port["published"], port["target"]) for name in ports for port in ports[name]]


def test_only_playheads_ports_are_published_and_on_loopback(file):
    assert published(file) == [("server", "127.0.0.1", "4318", 4318), ("server", "127.0.0.1", "4317", 4317)]
    assert "--host=0.0.0.0" in file["services"]["server"]["command"]


def test_dotenv_moves_the_ports_and_gives_settings_to_playhead_alone(tmp_path):
    file = read_compose_file(tmp_path, PUBLISH_ADDRESS="10.0.0.5", PUBLISH_HTTP_PORT=80, PLAYHEAD_EMAIL_FROM="a@b.c")

    settings = {name: service.get("environment", {}) for name, service in file["services"].items()}
    assert published(file) == [("server", "10.0.0.5", "80", 4318), ("server", "10.0.0.5", "4317", 4317)]
    assert settings["server"]["PLAYHEAD_PUBLIC_URL"] == "http://127.0.0.1:80"
    given = {name for name in settings if "PLAYHEAD_EMAIL_FROM" in settings[name]}
    assert given == {"server", "worker", "scheduler", "migrate", "bucket"}


def test_each_service_sees_only_its_own_secrets_and_cannot_change_them(file):
    for name, service in file["services"].items():
        seen = {(m["source"], m.get("read_only")) for m in service["volumes"] if m["source"].endswith("-secrets")}
        if name != "secrets":
            assert seen == {(f"{name if name in STORES else 'playhead'}-secrets", True)}


def test_the_stores_have_no_way_out_and_nothing_is_privileged(file):
    services = file["services"]
    assert all(file["networks"][network]["internal"] for name in STORES for network in services[name]["networks"])
    assert "-master.telemetry=false" in services["seaweedfs"]["command"]
    assert all(service["read_only"] and service["cap_drop"] == ["ALL"] for service in services.values())
    assert [services[name]["user"] for name in STORES] == ["postgres", "redis", "seaweed"]


def test_the_image_owns_every_folder_that_it_gets_a_volume_on(file):
    """Otherwise the volume would be root's, and the first start could write no secret."""
    made = re.search(r"install --directory --owner playhead (.*\\\n.*)", (ROOT / "deploy/Dockerfile").read_text())[1]
    ours = [service for service in file["services"].values() if service["image"].startswith("playhead:")]
    assert {mount["target"] for service in ours for mount in service["volumes"]} <= set(made.split())
    assert {service["pull_policy"] for service in ours} == {"never"}
    assert [service["build"]["dockerfile"] for service in ours if "build" in service] == ["deploy/Dockerfile"]


def bucket(compose, secret):
    url = f"http://127.0.0.1:{compose.containers['seaweedfs'].ports[8333]}"
    return (
        boto3.Session("playhead", secret, region_name="us-east-1").resource("s3", endpoint_url=url).Bucket("playhead")
    )


def assert_the_stores_want_their_passwords(compose):
    with pytest.raises(psycopg.OperationalError, match="password"):
        psycopg.connect(f"postgresql://playhead:wrong@127.0.0.1:{compose.containers['postgres'].ports[5432]}")
    with pytest.raises(redis.AuthenticationError):
        redis.Redis("127.0.0.1", compose.containers["redis"].ports[6379], retry=None).ping()
    with pytest.raises(ClientError, match="SignatureDoesNotMatch"):
        list(bucket(compose, "wrong").objects.all())


def test_the_manuals_commands_copy_the_root_key_out_and_put_it_back():
    manual = (ROOT / "docs/deployment/compose.md").read_text()
    with Compose() as compose:
        key = compose.volume("playhead-secrets") / "root.key"
        key.write_text("the key\n")
        copy = compose.containers["server"].output(*re.search(r"exec -T server (cat \S+) >", manual)[1].split())
        key.unlink()
        put_back = shlex.split(re.search(r"run --rm -T secrets (.*) <", manual)[1])
        compose.containers["secrets"].run(put_back, input=copy, check=True)
        assert (key.read_text(), key.stat().st_mode & 0o777) == ("the key\n", 0o600)


@pytest.mark.timeout(600)
def test_it_comes_up_from_nothing_does_its_work_and_keeps_everything_over_a_second_up():
    with Compose(PLAYHEAD_SEAL_AFTER_SECONDS=0) as compose:
        server = compose.containers["server"]

        def as_documented(containing):
            return server.output(*documented("deployment/compose.md", "docker compose exec server", containing))

        def secrets():
            return {path: path.read_text() for path in compose.home.glob("volumes/*-secrets/[!.]*")}

        compose.up()
        first_secrets = secrets()
        request = partial(fetch, server.ports[4318])
        project = bootstrapped(request, as_documented("bootstrap"))
        record_both_ways(project, server.ports[4318], server.ports[4317])
        project.change(cold_after_seconds=0)

        link = urlsplit(as_documented("login-link").strip())
        assert "playhead_session" in str(fetch(link.port, "GET", link.path).headers)
        assert_the_stores_want_their_passwords(compose)
        objects = bucket(compose, (compose.volume("seaweedfs-secrets") / "password").read_text().strip()).objects
        go_cold_and_erase(project, lambda: list(objects.filter(Prefix="segments/")))

        compose.down()
        assert not any(compose.is_healthy(name) for name in (*STORES, "server", "worker", "scheduler"))
        compose.up()

        assert secrets() == first_secrets
        assert (names(project), replayed(project, "bob")) == (["bob"], "Sent over gRPC.")
        logs = "".join(container.log.read_text() for container in compose.containers.values())
        assert [path for path, text in first_secrets.items() if text.strip() in logs] == []
        assert [path for container in compose.containers.values() for path in container.strays()] == []
