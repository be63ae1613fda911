"""Endpoints, regions and keys. Stand-ins on loopback hand out temporary keys, which MinIO has issued and checks."""

from __future__ import annotations

import contextlib
import json
import re
import ssl
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs

import pytest

from tests.harness.minio import Minio
from tests.harness.object_store import QUICK_SCANS, Bucket, at_first, get, refusal, s3_error
from tests.harness.platforms import check_answers, form_of, install
from tests.harness.proxy import Answer, Proxy, Request
from tests.harness.runs import put
from tests.harness.support import SAMPLES, Serve, Server, run, wait_until

pytestmark = pytest.mark.services

ROLE = "arn:aws:iam::123456789012:role/history"
ROLES = "/latest/meta-data/iam/security-credentials/"


@dataclass
class Issuer:
    """STS, a container's endpoint and an instance's metadata service in one."""

    minio: Minio
    proxy: Proxy
    lifetime: float = 3600

    def issue(self) -> dict[str, str]:
        answer = self.minio.request("POST", "", b"Action=AssumeRole&Version=2011-06-15", service="sts").decode()
        keys = dict(re.findall(r"<(AccessKeyId|SecretAccessKey|SessionToken)>([^<]+)", answer))
        return keys | {"Expiration": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + self.lifetime))}

    def answer(self, request: Request) -> Answer:
        if request.method == "POST":
            keys = "".join(f"<{name}>{value}</{name}>" for name, value in self.issue().items())
            for name in "Credentials", "AssumeRoleWithWebIdentityResult", "AssumeRoleWithWebIdentityResponse":
                keys = f"<{name}>{keys}</{name}>"
            return Answer(200, keys.encode())
        if (request.method, request.target) == ("PUT", "/latest/api/token"):
            return Answer(200, b"session" if "x-aws-ec2-metadata-token-ttl-seconds" in request.headers else b"")
        if request.target.startswith(ROLES) and request.headers.get("x-aws-ec2-metadata-token") != "session":
            return Answer(401)
        if request.target == ROLES:
            return Answer(200, b"history\n")
        return Answer(200, json.dumps(self.issue()).replace("SessionToken", "Token").encode())


@pytest.fixture
def log(bucket: Bucket) -> str:
    return bucket.put_log("app-1")


@pytest.fixture
def issuer(bucket: Bucket, monkeypatch: pytest.MonkeyPatch) -> Iterator[Issuer]:
    """The environment has no keys, and every service's address leads to the stand-in."""
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    with contextlib.closing(Proxy(None)) as proxy:
        made = Issuer(bucket.minio, proxy)
        proxy.rule = made.answer
        monkeypatch.setenv("AWS_ENDPOINT_URL_STS", proxy.url)
        monkeypatch.setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", proxy.url)
        yield made


def settings(*assignments: str) -> list[str]:
    return [word for assignment in assignments for word in ("--conf", assignment)]


def keys_used(bucket: Bucket) -> list[str]:
    found = (re.findall("Credential=([^/]+)", request.headers["authorization"]) for request in bucket.proxy.requests)
    return list(dict.fromkeys(key for (key,) in found))


@pytest.mark.parametrize("prefix", ["fs.s3a.", "spark.hadoop.fs.s3a.", "spark.hadoop.fs.s3a.bucket.{}."])
def test_settings_go_before_the_environment(
    bucket: Bucket, log: str, monkeypatch: pytest.MonkeyPatch, prefix: str
) -> None:
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    given = {
        "access.key": bucket.minio.access_key,
        "secret.key": bucket.minio.secret_key,
        "endpoint": f"127.0.0.1:{bucket.minio.port}",
        "connection.ssl.enabled": "false",
        "connection.timeout": "1h",
    }
    words = settings("fs.s3a.secret.key=wrong", *(f"{prefix.format(bucket.name)}{k}={v}" for k, v in given.items()))
    assert get(log, "jobs", *words)
    assert bucket.proxy.requests == []


def test_the_environment_may_hold_temporary_keys(log: str, issuer: Issuer, monkeypatch: pytest.MonkeyPatch) -> None:
    keys = issuer.issue()
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", keys["AccessKeyId"])
    assert "the secret key is missing in the environment" in refusal(log)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", keys["SecretAccessKey"] + "\n")
    monkeypatch.setenv("AWS_SESSION_TOKEN", keys["SessionToken"])
    assert get(log, "jobs")


def test_the_shared_files_give_keys(
    bucket: Bucket, log: str, issuer: Issuer, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    (tmp_path / ".aws").mkdir()
    (tmp_path / ".aws/credentials").write_text(
        f"[default]\naws_access_key_id=other\naws_secret_access_key=other\n\n# ours\r\n[history]\r\n"
        f"aws_access_key_id = {bucket.minio.access_key}\r\naws_secret_access_key = {bucket.minio.secret_key}\r\n"
    )
    (tmp_path / ".aws/config").write_text("[profile chained]\nrole_arn = x\nsource_profile = history\n")
    monkeypatch.delenv("AWS_SHARED_CREDENTIALS_FILE")
    monkeypatch.delenv("AWS_CONFIG_FILE")
    monkeypatch.setenv("HOME", str(tmp_path))
    issuer.proxy.rule = lambda _: s3_error(403, "AccessDenied")
    assert 'does not know the access key from the profile "default"' in refusal(log)
    for profile, complaint in (
        ("absent", 'AWS_PROFILE names "absent"'),
        ("chained", 'STS (the role x, assumed with the keys from the profile "history")'),
    ):
        monkeypatch.setenv("AWS_PROFILE", profile)
        assert complaint in refusal(log)
    monkeypatch.setenv("AWS_PROFILE", "history")
    assert get(log, "jobs")


@pytest.mark.usefixtures("issuer")
def test_a_replaced_credentials_file_is_read_again(
    bucket: Bucket, serve: Serve, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    bucket.put_log("app-1")
    file, text = tmp_path / "credentials", f"[default]\naws_access_key_id={bucket.minio.access_key}\n"
    file.write_text(text + "aws_secret_access_key=outdated\n")
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(file))
    server = serve(bucket.url(), *QUICK_SCANS)
    wait_until(lambda: "the secret key from the profile" in server.log())
    file.write_text(text + f"aws_secret_access_key={bucket.minio.secret_key}\n")
    server.wait_until_listed("app-1")


def test_web_identity_is_renewed_unasked_with_the_newest_token(
    bucket: Bucket, log: str, issuer: Issuer, serve: Serve, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    token = tmp_path / "token"
    token.write_text("first+token/=\n")
    monkeypatch.setenv("AWS_WEB_IDENTITY_TOKEN_FILE", str(token))
    monkeypatch.setenv("AWS_ROLE_ARN", ROLE)
    issuer.lifetime = 2  # as it says: MinIO takes the keys for longer, so no refusal brings the renewal about

    def replace_token(request: Request) -> Answer:
        put(token, b"second")
        return issuer.answer(request)

    issuer.proxy.rule = replace_token
    server = serve(bucket.url(), *QUICK_SCANS).wait_until_listed("app-1")
    wait_until(lambda: len(keys_used(bucket)) > 1)
    first, *_, last = issuer.proxy.requests
    assert parse_qs(first.body.decode()) == {
        "Action": ["AssumeRoleWithWebIdentity"],
        "Version": ["2011-06-15"],
        "RoleArn": [ROLE],
        "RoleSessionName": ["afterglow"],
        "WebIdentityToken": ["first+token/="],
    }
    assert parse_qs(last.body.decode())["WebIdentityToken"] == ["second"]
    assert server.json("applications/app-1/jobs")


def test_a_refusal_of_sts_is_told_without_the_token(
    log: str, issuer: Issuer, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("AWS_WEB_IDENTITY_TOKEN_FILE", str(tmp_path / "token"))
    assert f"there is no token to get keys with: cannot read {tmp_path}/token" in refusal(log)
    (tmp_path / "token").write_text("eyJhbGciOi.secret")
    fault = s3_error(400, "InvalidIdentityToken", "eyJhbGciOi.secret is no good").body
    issuer.proxy.rule = lambda request: Answer(400, b"<ErrorResponse>" + fault + b"</ErrorResponse>")
    assert refusal(log).endswith("STS (web identity) gives no keys: HTTP 400 InvalidIdentityToken\n")


@pytest.mark.parametrize("code", ["Throttling", "ThrottlingException", "IDPCommunicationError"])
def test_a_passing_fault_of_sts_is_retried(
    log: str, issuer: Issuer, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, code: str
) -> None:
    (tmp_path / "token").write_text("token")
    monkeypatch.setenv("AWS_WEB_IDENTITY_TOKEN_FILE", str(tmp_path / "token"))
    failure = at_first(2, Answer(400, b"<ErrorResponse>" + s3_error(400, code).body + b"</ErrorResponse>"))
    issuer.proxy.rule = lambda request: failure(request) or issuer.answer(request)
    assert get(log, "jobs")


def test_a_container_gives_keys_that_outlast_its_failure(
    bucket: Bucket, log: str, issuer: Issuer, serve: Serve, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", f"{issuer.proxy.url}/v1/credentials")
    monkeypatch.setenv("AWS_CONTAINER_AUTHORIZATION_TOKEN", "from the variable")
    assert get(log, "jobs")
    (tmp_path / "token").write_text("from the file\n")
    monkeypatch.setenv("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", str(tmp_path / "token"))

    def cause_a_failing_renewal(request: Request) -> Answer | None:
        """A policy may deny the directory's own key, which is asked for once."""
        if not request.target.endswith("/logs"):
            return None
        issuer.proxy.rule = lambda _: Answer(500)
        time.sleep(0.6)  # keys younger than that are not looked up again
        return s3_error(403, "AccessDenied")

    bucket.proxy.rule = cause_a_failing_renewal
    server = serve(bucket.url(), *QUICK_SCANS).wait_until_listed("app-1")
    assert server.json("applications/app-1/jobs")
    tokens = dict.fromkeys(request.headers["authorization"] for request in issuer.proxy.requests)
    assert list(tokens) == ["from the variable", "from the file"]
    assert "are not renewed yet: the container endpoint gives no keys" in server.log()
    assert "cannot list" not in server.log()


def test_keys_that_are_refused_early_are_replaced(
    bucket: Bucket, log: str, issuer: Issuer, serve: Serve, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", issuer.proxy.url)
    server = serve(bucket.url(), *QUICK_SCANS).wait_until_listed("app-1")
    (revoked,) = keys_used(bucket)
    expired = s3_error(400, "ExpiredToken")
    bucket.proxy.rule = lambda request: expired if revoked in request.headers["authorization"] else None
    wait_until(lambda: len(keys_used(bucket)) == 2)
    assert server.json("applications/app-1/jobs")


def test_the_instance_is_asked_unless_switched_off(log: str, issuer: Issuer, monkeypatch: pytest.MonkeyPatch) -> None:
    provider = settings("fs.s3a.aws.credentials.provider=org.apache.hadoop.fs.s3a.auth.IAMInstanceCredentialsProvider")
    assert "no credentials were found (AWS_EC2_METADATA_DISABLED rules out" in refusal(log, *provider)
    assert issuer.proxy.requests == []
    monkeypatch.delenv("AWS_EC2_METADATA_DISABLED")
    assert get(log, "jobs")
    asked = dict.fromkeys(request.target for request in issuer.proxy.requests)  # a slow answer is asked for again
    assert list(asked) == ["/latest/api/token", ROLES, f"{ROLES}history"]

    def first_version(request: Request) -> Answer:
        request.headers["x-aws-ec2-metadata-token"] = "session"
        return Answer(405) if request.method == "PUT" else issuer.answer(request)

    issuer.proxy.rule = first_version
    assert get(log, "jobs", *provider)
    issuer.proxy.rule = lambda _: Answer(404)
    assert "no credentials were found (this instance has no role)" in refusal(log)


def test_eks_s_settings_work_unchanged(
    serve: Serve, samples: Server, bucket: Bucket, issuer: Issuer, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    bucket.minio.put_tree(f"{bucket.name}/spark-events", SAMPLES)
    monkeypatch.setenv("AWS_WEB_IDENTITY_TOKEN_FILE", str(put(tmp_path / "token", b"the pod's")))
    monkeypatch.setenv("AWS_ROLE_ARN", ROLE)
    install("eks", tmp_path / "conf", bucket=bucket.name, endpoint=bucket.proxy.url)
    check_answers(serve(), samples)
    assert form_of(issuer.proxy.requests[0])["RoleArn"] == ROLE


def test_a_role_is_assumed_through_a_proxy(bucket: Bucket, log: str) -> None:
    """MinIO is STS here, so it checks that signature too."""
    endpoint = f"http://127.0.0.1:{bucket.minio.port}"
    given = [
        f"endpoint={endpoint}",
        "aws.credentials.provider=org.apache.hadoop.fs.s3a.auth.AssumedRoleCredentialProvider",
    ]
    given += [f"assumed.role.{each}" for each in (f"arn={ROLE}", f"sts.endpoint={endpoint}", "session.duration=30m")]
    given += [f"proxy.{each}" for each in ("host=127.0.0.1", f"port={bucket.proxy.port}", "username=a", "password=b")]
    assert get(log, "jobs", *settings(*(f"fs.s3a.{each}" for each in given)))
    assert {"Action": "AssumeRole", "RoleArn": ROLE, "DurationSeconds": "1800"}.items() <= form_of(
        bucket.proxy.requests[0]
    ).items()
    assert (keys_used(bucket)[0], len(keys_used(bucket))) == (bucket.minio.access_key, 2)
    assert {request.headers["proxy-authorization"] for request in bucket.proxy.requests} == {"Basic YTpi"}


def test_an_upload_asks_for_the_kms_key(bucket: Bucket, log: str) -> None:
    """MinIO has no KMS, which it says only of a request whose signature is right."""
    words = ["doctor", log, "--shared-store", bucket.url("stores")]
    assert run(*words).returncode == 0
    done = run(*words, *settings("fs.s3a.encryption.algorithm=SSE-KMS", "fs.s3a.server-side-encryption.key=alias/ours"))
    assert (done.returncode, "KMS" in done.stdout) == (3, True), done.stdout
    asking = [each for each in bucket.proxy.requests if each.headers.get("x-amz-server-side-encryption") == "aws:kms"]
    assert {(each.method, each.headers["x-amz-server-side-encryption-aws-kms-key-id"]) for each in asking} == {
        ("PUT", "alias/ours")
    }
    assert "asks for SSE-C" in run(*words, *settings("fs.s3a.encryption.algorithm=SSE-C")).stdout


def test_throttling_has_a_limit_of_its_own_and_the_first_listing_works(bucket: Bucket, log: str) -> None:
    bucket.proxy.rule = at_first(12, s3_error(503, "SlowDown"))
    limits = settings("fs.s3a.retry.limit=1", "fs.s3a.retry.throttle.limit=3", "fs.s3a.retry.throttle.interval=1ms")
    assert ("SlowDown" in refusal(log, *limits), len(bucket.proxy.requests)) == (True, 4)
    bucket.proxy.rule = lambda request: Answer(400) if "list-type" in request.target else None
    assert "listed 1" in run("doctor", bucket.url(), *settings("fs.s3a.list.version=1")).stdout


@pytest.mark.usefixtures("issuer")
def test_a_public_bucket_needs_no_keys(bucket: Bucket, log: str) -> None:
    grant = {"Effect": "Allow", "Principal": "*", "Action": "s3:GetObject", "Resource": f"arn:aws:s3:::{bucket.name}/*"}
    policy = json.dumps({"Version": "2012-10-17", "Statement": [grant]})
    bucket.minio.request("PUT", bucket.name, policy.encode(), "policy=")
    assert get(log, "jobs")


def test_a_wrong_region_is_corrected_once(bucket: Bucket, log: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("AWS_REGION", "eu-west-3")
    assert get(log, "jobs")
    regions = [request.headers["authorization"].split("/")[2] for request in bucket.proxy.requests]
    assert regions == ["eu-west-3", *["us-east-1"] * (len(regions) - 1)]


def test_the_bucket_may_be_in_the_host_name(bucket: Bucket, log: str, monkeypatch: pytest.MonkeyPatch) -> None:
    """libcurl takes every name under localhost for loopback."""
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", f"http://localhost:{bucket.proxy.port}/")
    assert get(log, "jobs", *settings("fs.s3a.path.style.access=false", "fs.s3a.requester.pays.enabled=true"))
    first = bucket.proxy.requests[0]
    assert (first.headers["host"], first.target) == (f"{bucket.name}.localhost:{bucket.proxy.port}", "/logs/app-1")
    assert first.headers["x-amz-request-payer"] == "requester"


def test_https_checks_the_certificate(
    bucket: Bucket, log: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-keyout", str(key), "-out", str(certificate)]
    subprocess.run(
        [*command, "-subj", "/CN=store", "-addext", "subjectAltName=IP:127.0.0.1"], check=True, capture_output=True
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with contextlib.closing(Proxy(bucket.minio.port, tls=context)) as proxy:
        monkeypatch.setenv("AWS_ENDPOINT_URL", proxy.url)
        assert "certificate" in refusal(log)
        assert proxy.requests == []
        monkeypatch.setenv("AWS_CA_BUNDLE", str(certificate))
        assert get(log, "jobs")
