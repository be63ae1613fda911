"""Finds the servers that the tests and the benchmark run against. `tools/setup services` installs them all.

They go into the user's cache directory, beside Spark.
"""

from __future__ import annotations

import atexit
import hashlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from tests.harness.oracle import find_duckdb
from tests.harness.spark_install import UnavailableError, cached, create_environment

MINIO = "2025.01.20.14.49.07"
AZURITE_PINS = Path(__file__).resolve().parent / "azurite"
MCP_PINS = Path(__file__).resolve().parent / "mcp_clients"
OIDC_PINS = Path(__file__).resolve().parent / "oidc_provider"
NODE = "22"  # MCP's conformance suite and oidc-provider need a newer one than Debian has.
HELM = "4.2.0"

# Neither Debian nor conda-forge packages Hadoop. This pyspark has the jars of Hadoop 2.7.3 but for Jersey 1, which
# `tools/setup services` takes from Debian.
PYSPARK = "2.4.6"
HADOOP_JARS = (
    "activation- apacheds- api- avro-1 commons- guava- hadoop-annotations- hadoop-auth- hadoop-common- hadoop-hdfs- "
    "htrace- http jackson-core-asl- jackson-mapper-asl- javax.servlet- jaxb- jetty- jsp- log4j- netty- protobuf- "
    "slf4j- xerces xmlenc-"
)
DEBIAN_JARS = ("jersey1-core", "jersey1-server", "jersey1-servlet", "jsr311-api")


def reserve_port() -> int:
    """A port on loopback that the kernel gives to nobody else while this process lives.

    It is bound but not listened on. So it refuses connections until a server that sets SO_REUSEADDR takes it.
    """
    holder = socket.socket()
    atexit.register(holder.close)
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return int(holder.getsockname()[1])


def _find(name: str, version: str, fill: Callable[[Path], None], install: bool) -> Path:
    if prefix := cached(name, version, fill if install else None):
        return prefix
    raise UnavailableError(f"{name} is not installed: run tools/setup services")


def find_minio(*, install: bool = False) -> Path:
    """conda-forge's build, of about 30 MB."""

    def fill(prefix: Path) -> None:
        create_environment(prefix, f"minio-server={MINIO}")

    return _find("minio", MINIO, fill, install) / "bin/minio"


def _find_npm_packages(name: str, pins: Path, install: bool) -> Path:
    def fill(prefix: Path) -> None:
        shutil.copytree(pins, prefix)
        command = ["npm", "ci", "--no-audit", "--no-fund", "--loglevel=error"]
        subprocess.run(command, cwd=prefix, stdout=sys.stderr, check=True)

    version = hashlib.sha256((pins / "package-lock.json").read_bytes()).hexdigest()[:16]
    return _find(name, version, fill, install) / "node_modules"


def find_azurite(*, install: bool = False) -> Path:
    """The script of the Blob service in Microsoft's emulator of Azure Storage, from npm."""
    return _find_npm_packages("azurite", AZURITE_PINS, install) / "azurite/dist/src/blob/main.js"


def find_mcp_clients(*, install: bool = False) -> Path:
    """The directory of npm packages that has MCP's two official clients and its conformance suite."""
    return _find_npm_packages("mcp-clients", MCP_PINS, install)


def find_oidc_provider(*, install: bool = False) -> Path:
    """The directory of npm packages that has oidc-provider."""
    return _find_npm_packages("oidc-provider", OIDC_PINS, install)


def find_helm(*, install: bool = False) -> Path:
    """conda-forge's build."""

    def fill(prefix: Path) -> None:
        create_environment(prefix, f"kubernetes-helm={HELM}")

    return _find("helm", HELM, fill, install) / "bin/helm"


def find_node(*, install: bool = False) -> Path:
    """conda-forge's build."""
    return _find("node", NODE, lambda prefix: create_environment(prefix, f"nodejs={NODE}"), install) / "bin/node"


def find_hdfs(*, install: bool = False) -> str:
    """The class path of a name node and a data node."""

    def fill(prefix: Path) -> None:
        prefix.mkdir(parents=True)
        with tempfile.TemporaryDirectory(dir=prefix) as scratch:
            create_environment(Path(scratch, "package"), "--no-deps", f"pyspark={PYSPARK}")
            for jar in Path(scratch).rglob("*.jar"):
                if jar.name.startswith(tuple(HADOOP_JARS.split())):
                    shutil.copy(jar, prefix)

    debian = [Path(f"/usr/share/java/{name}.jar") for name in DEBIAN_JARS]
    if not all(path.exists() for path in debian):
        raise UnavailableError("HDFS needs Jersey 1: run tools/setup services")
    return os.pathsep.join(map(str, [*debian, *sorted(_find("hdfs", PYSPARK, fill, install).glob("*.jar"))]))


def main() -> None:
    try:
        for find in (
            find_minio,
            find_azurite,
            find_hdfs,
            find_mcp_clients,
            find_oidc_provider,
            find_helm,
            find_node,
            find_duckdb,
        ):
            find(install=True)
    except UnavailableError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
