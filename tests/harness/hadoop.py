"""A real HDFS of one name node and one data node, with simple authentication, or with Kerberos and TLS."""

from __future__ import annotations

import contextlib
import http.client
import json
import os
import ssl
import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from tests.harness.daemons import call
from tests.harness.launcher import Process
from tests.harness.services import find_hdfs, reserve_port
from tests.harness.support import PATIENCE_SECONDS, Reply

REALM = "AFTERGLOW.TEST"
OWNER = "spark"
PASSWORD = "for-this-test"  # of a key store, and of the realm's database


@dataclass
class Hdfs:
    port: int
    home: Path
    environment: dict[str, str] = field(default_factory=dict)  # under which a client is let in
    credential: str = f"user.name={OWNER}"
    tls: ssl.SSLContext | None = None

    def url(self, path: str) -> str:
        return f"{'s' if self.tls else ''}webhdfs://localhost:{self.port}{path}"

    def connect(self, port: int | None) -> http.client.HTTPConnection:
        if self.tls:
            return http.client.HTTPSConnection("localhost", port, timeout=PATIENCE_SECONDS, context=self.tls)
        return http.client.HTTPConnection("localhost", port, timeout=PATIENCE_SECONDS)

    def ask(self, method: str, path: str, query: str) -> Reply:
        return call(self.connect(self.port), method, f"/webhdfs/v1{quote(path)}?{query}&{self.credential}")

    @contextlib.contextmanager
    def open(self, path: str, query: str = "") -> Iterator[http.client.HTTPConnection]:
        """A file that is being written, through write_chunk. The name node hears of it as of one that Spark writes."""
        location = urlsplit(self.ask("PUT", path, f"op=CREATE{query}").headers["location"])
        with contextlib.closing(self.connect(location.port)) as connection:
            connection.putrequest("PUT", f"/webhdfs/v1{quote(path)}?{location.query}")
            connection.putheader("Transfer-Encoding", "chunked")
            connection.endheaders()
            yield connection
            write_chunk(connection, b"")
            assert connection.getresponse().status == 201

    def put(self, path: str, content: bytes) -> None:
        with self.open(path) as file:
            if content:
                write_chunk(file, content)

    def rename(self, path: str, destination: str) -> None:
        assert b"true" in self.ask("PUT", path, f"op=RENAME&destination={quote(destination)}").body

    def copy(self, source: Path, path: str) -> None:
        for file in source.rglob("*"):
            if file.is_file():
                self.put(f"{path}/{file.relative_to(source)}", file.read_bytes())


def write_chunk(connection: http.client.HTTPConnection, content: bytes) -> None:
    connection.send(b"%x\r\n%b\r\n" % (len(content), content))


def _run(*words: object, **options: Any) -> str:
    command = [str(word) for word in words]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return str(done.stdout)


def _write_settings(path: Path, settings: Mapping[str, object]) -> None:
    rows = (f"<property><name>{name}</name><value>{value}</value></property>" for name, value in settings.items())
    path.write_text(f"<configuration>{''.join(rows)}</configuration>")


@contextlib.contextmanager
def _nodes(home: Path, scheme: str, settings: Mapping[str, object]) -> Iterator[int]:
    rpc, web, data_web, data_plain = (reserve_port() for _ in range(4))
    for application in "hdfs", "datanode", "static":
        (home / "webapps" / application).mkdir(parents=True)
    (home / "hosts").write_text(f"127.0.0.1 localhost {os.uname().nodename}\n")  # so that Java asks no name server
    (home / "log4j.properties").write_text(
        "log4j.rootLogger=INFO,out\nlog4j.appender.out=org.apache.log4j.ConsoleAppender\n"
        "log4j.appender.out.layout=org.apache.log4j.SimpleLayout\n"
    )
    usual = {
        "fs.defaultFS": f"hdfs://localhost:{rpc}",
        "hadoop.tmp.dir": home / "data",
        "dfs.replication": 1,
        "dfs.datanode.hostname": "localhost",
        "dfs.datanode.address": "localhost:0",
        "dfs.datanode.ipc.address": "localhost:0",
        "dfs.datanode.http.address": f"localhost:{data_plain}",
        f"dfs.datanode.{scheme}.address": f"localhost:{data_web}",
        f"dfs.namenode.{scheme}-address": f"localhost:{web}",
        "hadoop.user.group.static.mapping.overrides": f"{OWNER}=supergroup;stranger=;hdfs=",
    }
    for name in "core-site.xml", "hdfs-site.xml":
        _write_settings(home / name, {**usual, **settings})
    java = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", f"{home}:{find_hdfs()}"]
    java += [
        f"-D{name}"
        for name in (
            f"jdk.net.hosts.file={home}/hosts",
            f"java.io.tmpdir={home}",
            f"java.security.krb5.conf={home}/krb5.conf",
        )
    ]
    java += [f"--add-exports=java.security.jgss/sun.security.{package}=ALL-UNNAMED" for package in ("krb5", "jgss")]
    name_node, data_node = (f"org.apache.hadoop.hdfs.server.{node.lower()}.{node}" for node in ("NameNode", "DataNode"))
    with Process([*java, data_node], home / "data-node.log") as data:
        _run(*java, name_node, "-format")
        with Process([*java, name_node], home / "name-node.log") as name:
            name.wait_for_output("NameNode RPC up")
            data.wait_for_output("Successfully sent block report")
            yield web


@contextlib.contextmanager
def simple_hdfs(home: Path) -> Iterator[Hdfs]:
    with _nodes(home, "http", {}) as port:
        yield Hdfs(port, home, {"HADOOP_USER_NAME": OWNER})


@contextlib.contextmanager
def _realm(home: Path) -> Iterator[dict[str, str]]:
    """A key distribution centre with keytabs for the nodes and the owner. Gives the variables that lead to it."""
    port = reserve_port()
    (home / "krb5.conf").write_text(f"""
[libdefaults]
default_realm = {REALM}
dns_lookup_kdc = false
dns_lookup_realm = false
dns_uri_lookup = false
dns_canonicalize_hostname = false
qualify_shortname = ""
rdns = false
udp_preference_limit = 1
[realms]
{REALM} = {{
  kdc = 127.0.0.1:{port}
  kdc_listen = ""
  kdc_tcp_listen = 127.0.0.1:{port}
  database_name = {home}/principals
  key_stash_file = {home}/stash
}}
[logging]
kdc = STDERR
""")
    variables = {"KRB5_CONFIG": f"{home}/krb5.conf", "KRB5CCNAME": f"FILE:{home}/tickets"}
    environment = {**os.environ, **variables, "KRB5_KDC_PROFILE": f"{home}/krb5.conf"}
    _run("/usr/sbin/kdb5_util", "create", "-s", "-P", PASSWORD, env=environment)
    keytabs = {"hdfs/localhost": "nodes", "HTTP/localhost": "nodes", OWNER: "owner"}
    script = "".join(f"addprinc -randkey {who}\nktadd -k {home}/{file}.keytab {who}\n" for who, file in keytabs.items())
    # As on Cloudera, the history server's keytab has another principal before its own.
    script += f"addprinc -randkey {OWNER}/localhost\n"
    script += f"ktadd -norandkey -k {home}/history.keytab HTTP/localhost {OWNER}/localhost\n"
    _run("/usr/sbin/kadmin.local", input=script, env=environment)
    with Process(["/usr/sbin/krb5kdc", "-n"], home / "kdc.log", env=environment) as centre:
        centre.wait_for_output("commencing operation")
        _run("kinit", "-k", "-t", home / "owner.keytab", OWNER, env=environment)
        yield variables


def _make_certificates(home: Path) -> None:
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2"]
    _run(*request, "-subj", "/CN=test authority", "-keyout", "ca.key", "-out", "ca.pem", cwd=home)
    signed = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "subjectAltName=DNS:localhost"]
    _run(*request, *signed, "-subj", "/CN=localhost", "-keyout", "node.key", "-out", "node.pem", cwd=home)
    export = ["-export", "-in", "node.pem", "-inkey", "node.key", "-out", "node.p12", "-passout", f"pass:{PASSWORD}"]
    _run("openssl", "pkcs12", *export, cwd=home)
    store = {"location": home / "node.p12", "type": "pkcs12", "password": PASSWORD, "keypassword": PASSWORD}
    _write_settings(home / "ssl-server.xml", {f"ssl.server.keystore.{name}": value for name, value in store.items()})


@contextlib.contextmanager
def secure_hdfs(home: Path) -> Iterator[Hdfs]:
    settings: dict[str, object] = {
        "hadoop.security.authentication": "kerberos",
        "hadoop.ssl.enabled.protocols": "TLSv1.2",
        "dfs.http.policy": "HTTPS_ONLY",
        "dfs.block.access.token.enable": "true",
        "dfs.data.transfer.protection": "authentication",
        "dfs.web.authentication.kerberos.principal": f"HTTP/localhost@{REALM}",
        "dfs.web.authentication.kerberos.keytab": home / "nodes.keytab",
    }
    for node in "namenode", "datanode":
        settings[f"dfs.{node}.kerberos.principal"] = f"hdfs/localhost@{REALM}"
        settings[f"dfs.{node}.keytab.file"] = home / "nodes.keytab"
    _make_certificates(home)
    with _realm(home) as variables, _nodes(home, "https", settings) as port:
        url = f"https://localhost:{port}/webhdfs/v1/?op=GETDELEGATIONTOKEN"
        curl = ["curl", "-sSf", "--noproxy", "*", "--negotiate", "-u", ":", "--cacert", home / "ca.pem", url]
        token = json.loads(_run(*curl, env={**os.environ, **variables}))["Token"]["urlString"]
        tls = ssl.create_default_context(cafile=home / "ca.pem")
        yield Hdfs(port, home, {**variables, "SSL_CERT_FILE": f"{home}/ca.pem"}, f"delegation={token}", tls)
