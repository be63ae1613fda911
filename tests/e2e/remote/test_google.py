"""Google's tokens and Dataproc. A stand-in issues the tokens, and a proxy checks them in front of MinIO."""

from __future__ import annotations

import json
from pathlib import Path

import jwt
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.harness.object_store import QUICK_SCANS, Bucket, get, refusal, s3_error
from tests.harness.platforms import TokenIssuer, check_answers, form_of, install
from tests.harness.proxy import Answer, Request
from tests.harness.remote_checks import filler, large_log
from tests.harness.runs import job_count
from tests.harness.support import SAMPLES, Serve, Server, wait_until

pytestmark = pytest.mark.services


@pytest.fixture(autouse=True)
def _google(bucket: Bucket, tokens: TokenIssuer, monkeypatch: pytest.MonkeyPatch) -> None:
    resources = [f"arn:aws:s3:::{bucket.name}{keys}" for keys in ("", "/*")]
    grant = {"Effect": "Allow", "Principal": "*", "Action": ["s3:GetObject", "s3:ListBucket"], "Resource": resources}
    bucket.minio.request(
        "PUT", bucket.name, json.dumps({"Version": "2012-10-17", "Statement": [grant]}).encode(), "policy="
    )
    bucket.proxy.rule = lambda request: None if tokens.admits(request) else s3_error(401, "AuthenticationRequired")
    for name in "GS_ACCESS_KEY_ID", "GS_SECRET_ACCESS_KEY":
        monkeypatch.delenv(name)
    monkeypatch.setenv("GCE_METADATA_HOST", f"127.0.0.1:{tokens.port}")
    monkeypatch.delenv("NO_GCE_CHECK")


@pytest.fixture
def log(bucket: Bucket) -> str:
    return bucket.put_log("app-1").replace("s3:", "gs:")


def test_dataproc_s_settings_work_unchanged(
    serve: Serve, samples: Server, bucket: Bucket, tokens: TokenIssuer, tmp_path: Path
) -> None:
    files = [file for file in SAMPLES.rglob("*") if file.is_file()]
    for name in (file.relative_to(SAMPLES) for file in files):
        bucket.put(f"cluster-{len(name.parts[0]) % 3}/spark-job-history/{name}", (SAMPLES / name).read_bytes())
    bucket.put_log("app-other", "cluster-0/yarn-logs/app-other")
    install("dataproc", tmp_path / "conf", bucket=bucket.name, endpoint=bucket.proxy.url)
    server = serve(*QUICK_SCANS)
    check_answers(server, samples)
    asked = {(request.target, request.headers["metadata-flavor"]) for request in tokens.requests}
    assert asked == {("/computeMetadata/v1/instance/service-accounts/default/token", "Google")}
    tokens.valid.clear()
    bucket.put_log("app-new", "new-cluster/spark-job-history/app-new")
    server.wait_until_listed("app-new")
    bucket.delete("new-cluster/spark-job-history/app-new")
    wait_until(lambda: server.listed() == samples.listed(), "the log to go")
    assert "hush" not in server.log()


def test_a_service_account_signs_for_its_token(log: str, tokens: TokenIssuer, tmp_path: Path) -> None:
    key = rsa.generate_private_key(65537, 2048)
    pem = key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    account = {"type": "service_account", "client_email": "history@example.test", "token_uri": tokens.url}
    (file := tmp_path / "key.json").write_text(json.dumps(account | {"private_key": pem.decode()}))
    setting = f"--conf=google.cloud.auth.service.account.json.keyfile={file}"
    assert get(log, "jobs", setting)
    form = form_of(tokens.requests[0])
    assert form["grant_type"] == "urn:ietf:params:oauth:grant-type:jwt-bearer"
    assert (
        jwt.decode(form["assertion"], key.public_key(), ["RS256"], audience=tokens.url)["iss"]
        == account["client_email"]
    )
    tokens.rule = lambda _: Answer(400, b'{"error": "invalid_grant", "error_description": "Invalid JWT Signature."}')
    assert f"in {file}) gives no token: HTTP 400 invalid_grant: Invalid JWT" in refusal(log, setting)
    file.write_text(json.dumps(account | {"private_key": "none"}))
    assert f"the private key in {file} is no RSA key" in refusal(log, setting)


def test_a_federated_identity_acts_as_a_service_account(
    log: str, tokens: TokenIssuer, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    (tmp_path / "token").write_text("the pod's\n")
    account = {"type": "external_account", "audience": "pool", "token_url": tokens.url}
    account["service_account_impersonation_url"] = f"{tokens.url}/history:generateAccessToken"
    (tmp_path / "file").write_text(json.dumps({**account, "credential_source": {"file": f"{tmp_path}/token"}}))
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", f"{tmp_path}/file")
    assert get(log, "jobs")
    exchange, impersonation = tokens.requests
    assert (form_of(exchange)["subject_token"], form_of(exchange)["audience"]) == ("the pod's", "pool")
    assert impersonation.headers["authorization"] == "Bearer hush-1"


def test_the_reader_pays_once_the_bucket_asks(log: str, bucket: Bucket) -> None:
    def demand(request: Request) -> Answer | None:
        del request.headers["authorization"]
        return None if request.headers.get("x-goog-user-project") == "ours" else s3_error(400, "UserProjectMissing")

    bucket.proxy.rule = demand
    assert get(log, "jobs", "--conf=fs.gs.requester.pays.mode=AUTO", "--conf=fs.gs.project.id=ours")


@pytest.mark.parametrize(("name", "status"), [("app-1.inprogress", 200), ("app-1", 503)])
def test_a_log_that_is_flushed_during_each_replay_is_never_unknown(
    serve: Serve, bucket: Bucket, name: str, status: int
) -> None:
    parts = [large_log("app-1")]
    bucket.put(f"logs/{name}", parts[0])
    server = serve(f"gs://{bucket.name}/logs").wait_until_listed("app-1")

    def flush(request: Request) -> None:
        del request.headers["authorization"]
        if request.headers.get("range", "").startswith(f"bytes={1 << 20}-"):
            parts.append(filler(100))
            bucket.put(f"logs/{name}", b"".join(parts))

    bucket.proxy.rule = flush
    assert (server.get("applications/app-1/jobs").status, len(parts) > 1) == (status, True)
    assert status == 503 or job_count(server, "app-1") == 3
