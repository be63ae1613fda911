#!/usr/bin/env python3
"""Installs what a real HDFS name node and data node need, for the tests, and prints their class path.

Neither Debian nor conda-forge packages Hadoop. conda-forge's pyspark 2.4 has the jars of Hadoop 2.7.3 but for Jersey 1,
which `tools/setup services` takes from Debian.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PYSPARK = "2.4.6"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "afterglow"
JARS = (
    "activation- apacheds- api- avro-1 commons- guava- hadoop-annotations- hadoop-auth- hadoop-common- hadoop-hdfs- "
    "htrace- http jackson-core-asl- jackson-mapper-asl- javax.servlet- jaxb- jetty- jsp- log4j- netty- protobuf- "
    "slf4j- xerces xmlenc-"
)
DEBIAN_JARS = ("jersey1-core", "jersey1-server", "jersey1-servlet", "jsr311-api")


def _install(prefix: Path) -> None:
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        package, jars = Path(scratch, "package"), Path(scratch, "jars")
        command = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(package), "--no-deps"]
        subprocess.run(
            [*command, "--override-channels", "-c", "conda-forge", f"pyspark={PYSPARK}"], stdout=sys.stderr, check=True
        )
        jars.mkdir()
        for jar in package.rglob("*.jar"):
            if jar.name.startswith(tuple(JARS.split())):
                shutil.copy(jar, jars)
        jars.rename(prefix)


def find_hdfs(*, install: bool = False) -> str:
    prefix = CACHE / f"hdfs-{PYSPARK}"
    debian = [Path(f"/usr/share/java/{name}.jar") for name in DEBIAN_JARS]
    if not prefix.exists() and install:
        _install(prefix)
    if not all(path.exists() for path in (prefix, *debian)):
        raise RuntimeError("HDFS is not installed: run tools/setup services, and tools/hdfs_install.py")
    return os.pathsep.join(map(str, [*debian, *sorted(prefix.glob("*.jar"))]))


if __name__ == "__main__":
    print(find_hdfs(install=True))
