"""What the chart makes of its values, and which it refuses."""

import re
import subprocess

import pytest
import yaml

from tests.deploy.cluster import helm_environment
from tests.deploy.releasing import CHART
from tests.support.programs import ROOT, need_deployment_program


@pytest.fixture
def helm(tmp_path):
    """With the values that the manual starts from."""
    (tmp_path / "values.yaml").write_text(
        re.search(r"```yaml\n(.*?)```", (ROOT / "docs/deployment/helm.md").read_text(), re.S)[1]
    )

    def run(*changes, action=("template", "playhead")):
        command = [need_deployment_program("helm"), *action, CHART, "--values=values.yaml"]
        command += [f"--set={change}" for change in changes]
        return subprocess.run(command, cwd=tmp_path, env=helm_environment(tmp_path), capture_output=True, text=True)

    return run


def rendered(done, kind=None):
    assert done.returncode == 0, done.stderr
    return [one for one in yaml.safe_load_all(done.stdout) if one and kind in (None, one["kind"])]


def pods(done):
    return [one["spec"]["template"]["spec"] for kind in ("Deployment", "Job") for one in rendered(done, kind)]


def settings(pod):
    return {variable["name"]: variable.get("value") for variable in pod["containers"][0]["env"]}


def test_it_passes_lint_and_is_of_this_version(helm):
    assert helm(action=("lint", "--strict")).returncode == 0
    version = re.search(r'^version = "(.*)"', (ROOT / "pyproject.toml").read_text(), re.M)[1]
    assert {pod["containers"][0]["image"] for pod in pods(helm())} == {f"registry.example.com/playhead:{version}"}


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("publicUrl=", "'/publicUrl'"),
        ("publicUrl=https://example.com/playhead", "'/publicUrl'"),
        ("image.repository=", "'/image/repository'"),
        ("rootKey.existingSecret=", "'/rootKey/existingSecret'"),
        ("rootKey.value=abc", "'/rootKey': additional properties 'value' not allowed"),
        ("web.replicaCount=3", "'/web': additional properties 'replicaCount' not allowed"),
        ("scheduler.replicas=2", "'/scheduler': additional properties 'replicas' not allowed"),
        ("ingres.enabled=true", "additional properties 'ingres' not allowed"),
        ("settings.PLAYHEAD_ROOT_KEY=abc", "settings.PLAYHEAD_ROOT_KEY is set by the chart"),
        ("settings.PLAYHEAD_DATABASE_URL=abc", "settings.PLAYHEAD_DATABASE_URL is set by the chart"),
        ("settings.PLAYHEAD_TLS_CERT_FILE=abc", "TLS ends at the ingress"),
        ("grpcIngress.host=playhead.example.com", "grpcIngress.host must differ"),
        ("web.autoscaling.enabled=true,web.autoscaling.minReplicas=9", "minReplicas is above its maxReplicas"),
        ("web.autoscaling.enabled=true,web.resources.requests=null", "needs web.resources.requests.cpu"),
    ],
)
def test_a_mistake_is_refused_by_name(helm, change, complaint):
    done = helm(change)
    assert done.returncode == 1
    assert complaint in done.stderr


def test_everything_that_is_missing_is_named_at_once(helm, tmp_path):
    (tmp_path / "values.yaml").write_text("grpcIngress: {enabled: true}")
    assert set(re.findall(r"at '/?(\w*)': missing property '(\w+)'", helm().stderr)) == {
        *((part, "existingSecret") for part in ("rootKey", "database", "redis", "s3")),
        ("", "publicUrl"),
        ("image", "repository"),
        ("s3", "bucket"),
        ("grpcIngress", "host"),
    }


def test_a_role_takes_the_place_of_the_buckets_secret(helm, tmp_path):
    values = yaml.safe_load((tmp_path / "values.yaml").read_text()) | {"s3": {"bucket": "b", "workloadIdentity": True}}
    (tmp_path / "values.yaml").write_text(yaml.safe_dump(values))
    done = helm("serviceAccount.existingName=ours")
    assert {(pod["serviceAccountName"], "AWS_ACCESS_KEY_ID" in settings(pod)) for pod in pods(done)} == {
        ("ours", False)
    }
    assert rendered(done, "ServiceAccount") == rendered(done, "Secret") == []


def test_every_pod_has_a_read_only_root_and_a_tmp_to_write_in(helm):
    found = pods(helm("pods.runAsUser=null,pods.runAsGroup=null,pods.fsGroup=null", f"image.digest=sha256:{'a' * 64}"))
    assert len(found) == 6
    for pod in found:
        [container] = pod["containers"]
        assert container["securityContext"]["readOnlyRootFilesystem"]
        assert [mount["mountPath"] for mount in container["volumeMounts"] if not mount.get("readOnly")] == ["/tmp"]
        assert pod["securityContext"].keys() == {"runAsNonRoot", "seccompProfile"}
        assert container["image"] == f"registry.example.com/playhead@sha256:{'a' * 64}"


@pytest.mark.parametrize(
    ("change", "count"), [("ingress.enabled=true", "1"), ("ingress.enabled=false", "0"), ("trustedProxyCount=0", "0")]
)
def test_a_proxy_is_trusted_only_where_there_is_one(helm, change, count):
    assert {settings(pod)["PLAYHEAD_TRUSTED_PROXY_COUNT"] for pod in pods(helm(change))} == {count}


def test_the_longest_release_name_gives_names_that_fit_and_differ(helm):
    found = rendered(helm("serviceMonitor.enabled=true", action=("template", "r" * 53)))
    names = [(one["kind"], one["metadata"]["name"]) for one in found]
    assert (len(set(names)), max(len(name) for _, name in names)) == (len(names), 63)


def test_the_policies_open_only_each_components_own_ports(helm):
    def opened(*changes):
        found = {one["metadata"]["name"]: one["spec"] for one in rendered(helm(*changes), "NetworkPolicy")}
        rules = {name.removeprefix("playhead-"): spec.get("ingress", ()) for name, spec in found.items()}
        return {name: [port["port"] for rule in rules[name] for port in rule["ports"]] for name in rules}

    workers = dict.fromkeys(("indexer", "worker", "scheduler"), [9464])  # noqa: RUF024
    assert opened() == {"web": [4318, 9464], "ingest": [4318, 4317, 9464], "migrate": [], **workers}
    assert 9464 not in {port for ports in opened("networkPolicy.scrapers=null").values() for port in ports}


def test_the_alert_rules_are_those_of_deploy_prometheus(helm):
    original = (ROOT / "deploy/prometheus/alerts.yml").read_text()
    assert (CHART / "files/alerts.yml").read_text() == original, "Copy deploy/prometheus/alerts.yml there."
    [rule] = rendered(helm("prometheusRule.enabled=true"), "PrometheusRule")
    assert rule["spec"] == yaml.safe_load(original)
