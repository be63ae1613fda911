"""The Helm chart: what Helm makes of it, and its command line, run here. No cluster is involved."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest
import yaml

from tests.harness.services import find_helm
from tests.harness.support import ALL_TASKS, ROOT, SAMPLE_IDS, SAMPLES, Serve, Server, run
from tests.harness.webhooks import SECRET

pytestmark = pytest.mark.services

CHART = ROOT / "packaging/helm/afterglow"
LEAST = {"image": {"repository": "afterglow"}, "logDirectories": ["/logs"], "sharedStore": "/shared"}
INGRESS = {"enabled": True, "host": "history.example", "path": "/spark", "tlsSecret": "tls", "className": "nginx"}
OIDC = {"issuer": "https://127.0.0.1:1", "clientId": "history", "existingSecret": "client", "audience": "api"}
MOST = {
    "ingress": INGRESS,
    "signIn": {"oidc": OIDC, "proxy": {"userHeader": "X-User", "trustedCidrs": ["127.0.0.1", "::1"]}},
    "access": {"acls": True, "admins": ["ada", "bob"], "allowActions": True},
    "webhooks": {"existingSecret": "hooks"},
    "clean": True,
    "serviceMonitor": {"enabled": True, "labels": {"release": "prometheus"}},
    "data": {"accessMode": "ReadWriteMany", "storageClass": "shared"},
    "sparkConf": {"spark.redaction.regex": r"(?i)pin\d: #", "spark.afterglow.currency": "${env:CURRENCY}"},
    "env": [{"name": "CURRENCY", "value": "CHF"}],
    "identity": {
        "aws": {"roleArn": "arn:aws:iam::000000000000:role/history"},
        "google": {"serviceAccount": "history@project.iam.gserviceaccount.com"},
        "azure": {"clientId": "00000000-0000-0000-0000-000000000000"},
    },
}
SECRETS = {
    "client": {"client-secret": "made up"},
    "hooks": {"webhooks.conf": f"a.url=http://127.0.0.1:1\na.secret={SECRET}"},
}

Helm = Callable[..., subprocess.CompletedProcess[str]]


@pytest.fixture(scope="module")
def helm() -> Helm:
    """helm(values, "verb", ...) adds the values to the least that the chart needs."""
    program = find_helm()

    def call(values: dict[str, Any], *words: str) -> subprocess.CompletedProcess[str]:
        command = [str(program), *words, str(CHART), "--namespace", "spark", "--values", "-"]
        given = json.dumps({**LEAST, **values})
        return subprocess.run(command, input=given, env={"KUBECONFIG": os.devnull}, capture_output=True, text=True)

    return call


def render(helm: Helm, values: dict[str, Any]) -> dict[str, Any]:
    done = helm(values, "template", "history")
    assert done.returncode == 0, done.stderr
    return {each["kind"]: each for each in yaml.load_all(done.stdout, yaml.CSafeLoader) if each}


def pod_of(objects: dict[str, Any]) -> Any:
    return objects["Deployment"]["spec"]["template"]


def as_process(objects: dict[str, Any], home: Path, own: str) -> tuple[list[str], dict[str, str]]:
    """The container's words after `serve`, and its environment, with a directory under `home` for each volume."""
    (container,) = pod_of(objects)["spec"]["containers"]
    volumes = {volume["name"]: volume for volume in pod_of(objects)["spec"]["volumes"]}
    places = {"/logs": home / "logs", "/shared": home / "shared"}
    for mount in container["volumeMounts"]:
        volume = volumes[mount["name"]]
        place = places[mount["mountPath"]] = (
            home / ("claim" if "persistentVolumeClaim" in volume else own) / mount["name"]
        )
        place.mkdir(parents=True, exist_ok=True)
        files = objects["ConfigMap"]["data"] if "configMap" in volume else {}
        for name, text in (SECRETS[volume["secret"]["secretName"]] if "secret" in volume else files).items():
            (place / name).write_text(text)

    def moved(text: str) -> str:
        return re.sub(f"(?:^|(?<==))({'|'.join(places)})", lambda found: str(places[found[1]]), text)

    assert [*container["command"], container["args"][0]] == ["afterglow", "serve"]
    assert f"--port={container['ports'][0]['containerPort']}" in container["args"]
    environment = {variable["name"]: moved(variable["value"]) for variable in container["env"]}
    words = [*map(moved, container["args"][1:]), "--bind=127.0.0.1", "--port=0"]
    return words, {**os.environ, **environment}


def test_it_passes_lint_and_has_the_programs_version(helm: Helm) -> None:
    for values in {}, MOST:
        done = helm(values, "lint", "--strict")
        assert done.returncode == 0 and "fail" not in done.stderr.lower(), done.stdout + done.stderr
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] in run("--version").stdout.split()


def test_by_default_two_unprivileged_replicas_share_a_node_and_a_volume(helm: Helm) -> None:
    objects = render(helm, {})
    assert set(objects) == {"Deployment", "Service", "ServiceAccount", "ConfigMap", "PersistentVolumeClaim"}
    pod, labels = pod_of(objects)["spec"], pod_of(objects)["metadata"]["labels"]
    (container,) = pod["containers"]
    assert (objects["Deployment"]["spec"]["replicas"], container["resources"]["limits"]) == (2, {"memory": "256Mi"})
    assert pod["securityContext"]["runAsNonRoot"] and container["securityContext"]["readOnlyRootFilesystem"]
    assert (
        "initialDelaySeconds" not in container["readinessProbe"] and container["readinessProbe"]["periodSeconds"] == 1
    )
    (together,) = pod["affinity"]["podAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]
    for selector in together["labelSelector"]["matchLabels"], objects["Service"]["spec"]["selector"]:
        assert selector and selector.items() <= labels.items()
    assert (
        pod["volumes"][1]["persistentVolumeClaim"]["claimName"] == objects["PersistentVolumeClaim"]["metadata"]["name"]
    )
    assert pod["serviceAccountName"] == objects["ServiceAccount"]["metadata"]["name"]
    assert "annotations" not in objects["ServiceAccount"]["metadata"]


def test_every_value_reaches_its_object_or_the_server(helm: Helm, serve: Serve, logs: Path, tmp_path: Path) -> None:
    objects = render(helm, MOST)
    assert objects["ServiceAccount"]["metadata"]["annotations"] == {
        "eks.amazonaws.com/role-arn": "arn:aws:iam::000000000000:role/history",
        "iam.gke.io/gcp-service-account": "history@project.iam.gserviceaccount.com",
        "azure.workload.identity/client-id": "00000000-0000-0000-0000-000000000000",
    }
    assert pod_of(objects)["metadata"]["labels"]["azure.workload.identity/use"] == "true"
    assert "affinity" not in pod_of(objects)["spec"] and "PodDisruptionBudget" in objects
    service, monitor = objects["Service"], objects["ServiceMonitor"]
    assert monitor["spec"]["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
    assert monitor["metadata"]["labels"]["release"] == "prometheus"
    (path,) = objects["Ingress"]["spec"]["rules"][0]["http"]["paths"]
    assert path["backend"]["service"] == {"name": service["metadata"]["name"], "port": {"name": "http"}}

    words, environment = as_process(objects, tmp_path, "pod")
    settings = run("config", *words, env=environment).stdout
    assert re.search(r"--redact +\(\?i\)pin\\d: # ", settings) and re.search("--currency +CHF ", settings)
    assert re.search("--clean +true ", settings)
    server = serve(*words, env=environment).wait_until_ready()
    assert server.get(path["path"]).headers["Location"] == "https://history.example/spark/auth/sign-in?next=%2F"
    assert [server.get("/spark/api/v1/applications", user).status for user in ({}, {"X-User": "bob"})] == [401, 200]
    assert 'webhook_sender{webhook="a"}' in server.get(monitor["spec"]["endpoints"][0]["path"]).text


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"ingress": INGRESS}, "allowAnonymous=true"),
        ({"service": {"type": "LoadBalancer"}}, "allowAnonymous=true"),
        ({"sharedStore": ""}, "sharedStore is needed"),
        ({"image": {}}, "image.repository is needed"),
        ({"signIn": {"oidc": OIDC}}, "needs an ingress or a publicUrl"),
        ({"ingress": INGRESS, "signIn": {"proxy": {"userHeader": "X-User"}}}, "trustedCidrs"),
        ({"access": {"acls": True}}, "need signIn"),
    ],
)
def test_what_would_be_open_or_would_not_start_is_refused(helm: Helm, values: dict[str, Any], message: str) -> None:
    done = helm(values, "template")
    assert done.returncode and message in done.stderr


def test_the_schema_names_each_bad_value(helm: Helm) -> None:
    values = {
        "replica": 3,
        "allowAnonymous": "yes",
        "logDirectories": ["--acls"],
        "signIn": {"oidc": {"issuer": "http://login.example", "scopes": ["email"]}},
        "identity": {"aws": {"roleArn": "history"}},
        "data": {"accessMode": "ReadWriteOncePod"},
        "limits": {"liveMemory": "48Mi"},
        "podSecurityContext": {"runAsUser": 0},
        "sparkConf": {"spark.ui.port": 1},
    }
    done = helm(values, "template")
    names = (
        "'replica' allowAnonymous logDirectories issuer scopes roleArn accessMode liveMemory runAsUser spark.ui.port"
    )
    assert done.returncode and [name for name in names.split() if name not in done.stderr] == []


@pytest.mark.plain_build
def test_two_replicas_of_the_rendered_command_serve_within_their_memory(
    helm: Helm, logs: Path, wide_logs: Path, tmp_path: Path
) -> None:
    """A test can make no cgroup, and an rlimit would count the unused parts of stacks. So the peak is compared."""
    objects = render(helm, {"ingress": INGRESS, "allowAnonymous": True})
    (container,) = pod_of(objects)["spec"]["containers"]
    limit = int(container["resources"]["limits"]["memory"].removesuffix("Mi")) << 20
    shutil.copytree(SAMPLES, logs, dirs_exist_ok=True)
    shutil.copy(wide_logs / "app-wide", logs)
    routes = [f"applications/{app}/{route}" for app in SAMPLE_IDS for route in ("stages", "sql", "allexecutors")]
    answers = []
    for name in "first", "second":
        words, environment = as_process(objects, tmp_path, name)
        with Server(words, tmp_path / f"{name}.log", defaults=(), env=environment) as server:
            server.wait_until_ready()
            for probe in "readinessProbe", "livenessProbe":
                assert server.get(container[probe]["httpGet"]["path"]).status == 200
            hosts = "history.example", "history-afterglow.spark.svc:18080", "other.example"
            assert [server.get("version", {"Host": host}).status for host in hosts] == [200, 200, 403]
            with ThreadPoolExecutor(4) as clients:
                answers.append([reply.body for reply in clients.map(server.get_ok, [ALL_TASKS, *routes])])
            assert server.memory("VmHWM") < limit and '"level":"error"' not in server.log()
            metrics = server.get("/metrics").text
    assert answers[0] == answers[1] and "\nafterglow_shared_store_fetches_total 0\n" not in metrics
    assert not any(Path(os.environ[variable]).exists() for variable in ("XDG_CACHE_HOME", "XDG_DATA_HOME"))
