"""The chart's whole life against a real API server, with what it deploys run as processes."""

import pytest
import yaml

from tests.deploy.cluster import Cluster
from tests.deploy.journey import bootstrapped, documented, fetch, go_cold_and_erase, record_both_ways
from tests.deploy.releasing import Release
from tests.support.databases import new_postgres_database, new_root_key
from tests.support.programs import ROOT
from tests.support.s3 import CREDENTIALS
from tests.support.services import Redis

EVERY_OPTION = yaml.safe_load((ROOT / "tests/deploy/every-option.yaml").read_text())
COMPONENTS = ["playhead-indexer", "playhead-ingest", "playhead-scheduler", "playhead-web", "playhead-worker"]
SCALED = [name for name in COMPONENTS if name != "playhead-scheduler"]


@pytest.fixture
def redis(tmp_path):
    server = Redis(tmp_path)
    yield server
    server.stop()


@pytest.fixture
def cluster(tmp_path, postgres, redis):
    with Cluster(tmp_path / "cluster") as cluster:
        stores = {
            "database-url": new_postgres_database(postgres),
            "redis-url": redis.url,
            "s3-access-key-id": CREDENTIALS["AWS_ACCESS_KEY_ID"],
            "s3-secret-access-key": CREDENTIALS["AWS_SECRET_ACCESS_KEY"],
        }
        cluster.prepare()
        cluster.add_secret("playhead-stores", stores)
        cluster.add_secret("playhead-root-key", {"root.key": new_root_key(), "another.key": new_root_key()})
        cluster.add_secret("playhead-settings", {"PLAYHEAD_LOG_LEVEL": "info"})
        important = {"metadata": {"name": "important"}, "value": 1000}
        cluster.call("POST", "/apis/scheduling.k8s.io/v1/priorityclasses", important)
        yield cluster


def assert_the_namespace_is_restricted(cluster):
    plain = {"serviceAccountName": "playhead", "containers": [{"name": "plain", "image": "plain"}]}
    with pytest.raises(AssertionError, match="violates PodSecurity"):
        cluster.call("POST", cluster.path("pods"), {"metadata": {"name": "plain"}, "spec": plain})


def assert_everything_points_at_its_pods(cluster, release):
    def selected(kind, field):
        return [
            name for one in cluster.every(kind).values() for name in release.selected(one["spec"][field]["matchLabels"])
        ]

    assert selected("deployments", "selector") == selected("networkpolicies", "podSelector") == COMPONENTS
    assert selected("poddisruptionbudgets", "selector") == SCALED
    assert [
        one["spec"]["scaleTargetRef"]["name"] for one in cluster.every("horizontalpodautoscalers").values()
    ] == SCALED
    paths = (
        "/v1/traces",
        "/v1/logs",
        "/api/public/otel/v1/traces",
        "/gateway/openai/responses",
        "/api/v1/session",
        "/",
    )
    assert [release.route("playhead-http", path)[0] for path in paths] == ["playhead-ingest"] * 4 + ["playhead-web"] * 2

    [monitor], services = cluster.every("servicemonitors").values(), cluster.every("services").values()
    wanted, [endpoint] = monitor["spec"]["selector"]["matchLabels"], monitor["spec"]["endpoints"]
    [service] = [one["spec"] for one in services if wanted.items() <= one["metadata"]["labels"].items()]
    [port] = [port["targetPort"] for port in service["ports"] if port["name"] == endpoint["port"]]
    assert release.selected(service["selector"]) == COMPONENTS
    assert all(b"playhead_" in fetch(pod.port(port), "GET", endpoint["path"]).body for pod in release.pods.values())


@pytest.mark.timeout(600)
def test_it_installs_works_upgrades_and_uninstalls_and_never_touches_the_root_key(s3, cluster):
    bucket, secrets = s3.new_bucket(), cluster.every("secrets")
    values = EVERY_OPTION | {"s3": EVERY_OPTION["s3"] | {"bucket": bucket, "endpointUrl": s3.url}}

    def images():
        owners = cluster.every("deployments").values()
        return {owner["spec"]["template"]["spec"]["containers"][0]["image"] for owner in owners}

    with Release(cluster) as release:
        assert release.apply("install", values) == (0, "")
        assert_the_namespace_is_restricted(cluster)
        release.start()
        assert_everything_points_at_its_pods(cluster, release)

        web = release.pods["playhead-web"]
        bootstrap = documented("deployment/helm.md", "kubectl exec deploy/playhead-web --", "bootstrap")
        project = bootstrapped(release.request, web.output(*bootstrap))
        record_both_ways(
            project, release.route("playhead-http", "/v1/traces")[1], release.route("playhead-grpc", "/")[1]
        )
        go_cold_and_erase(
            project,
            lambda: [key for key, _ in s3.versions(bucket) if key.startswith("one/segments/")],
            hurry=lambda: web.output("playhead", "admin", "maintain"),
        )

        newer = values | {"image": values["image"] | {"tag": "2"}}
        status, _ = release.apply("upgrade", newer | {"rootKey": values["rootKey"] | {"key": "another.key"}})
        assert "is not the one that this database was encrypted with" in release.hooks[-1].log.read_text()
        assert (status, images()) == (1, {"registry.example.com/playhead:1"})

        fewest = {key: newer[key] for key in ("publicUrl", "image", "rootKey", "database", "redis", "s3")}
        assert release.apply("upgrade", fewest) == (0, "")
        assert (images(), list(release.admit())) == ({"registry.example.com/playhead:2"}, COMPONENTS)
        assert [one["spec"]["replicas"] for one in cluster.every("deployments").values()] == [1, 2, 1, 2, 1]
        assert cluster.every("ingresses") == cluster.every("horizontalpodautoscalers") == {}

        release.stop()
        assert [path for pod in (*release.pods.values(), *release.hooks) for path in pod.strays()] == []

    uninstall = cluster.start_helm("uninstall", "playhead")
    assert (uninstall.communicate(timeout=120)[1], uninstall.returncode) == ("", 0)
    assert cluster.every("secrets") == secrets
    assert not any(map(cluster.every, ("deployments", "jobs", "services", "serviceaccounts", "networkpolicies")))
