"""Keeps a server under mixed load, and checks every answer against a fresh replay's.

Logs grow by appending and by replacement, end and are deleted, a quota evicts stores, clients vanish, and an admin
re-indexes and restores savepoints. An answer that falls amid an append need only be a 200.

For the first third of the time the server is also killed with SIGKILL, again and again. For the rest it lives on, and
its memory and descriptors must come out flat. afterglow is $AFTERGLOW, or build/afterglow. The exit status is 1 on any
fault, and then the files are kept.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from tests.harness.launcher import AFTERGLOW, ServerError, clean_environment
from tools.soak import logs as corpus
from tools.soak.load import Load
from tools.soak.server import Server, Usage, wait_until

TICK_SECONDS = 0.1
SPARE_SHARE, SPARE_MEGABYTES, SPARE_DESCRIPTORS = 0.1, 8, 8  # A flat line may rise by a share and an amount.
WARM_SECONDS = 80  # In a shorter run the caches are still filling, and memory gets more to spare in proportion.
KINDS = (
    "answers checked",
    "appends",
    "other changes of logs",
    "evictions",
    "clients that vanished",
    "actions",
    "kills",
)


@contextlib.contextmanager
def serving(logs: Path, home: Path, *options: str) -> Iterator[Server]:
    with Server(logs, home, options) as server:
        yield server
        server.stop()


def bytes_of_stores(server: Server) -> int:
    """An eviction may remove a store meanwhile. os.walk passes over that, where Path.glob fails."""
    size = 0
    for directory, _, names in os.walk(server.store / "stores"):
        for name in names:
            with contextlib.suppress(FileNotFoundError):
                size += Path(directory, name).stat().st_size
    return size


def watch(server: Server, load: Load, seconds: float) -> list[Usage]:
    usages, stores = [], set[str]()
    end = time.monotonic() + seconds
    while time.monotonic() < end and not load.faults:
        time.sleep(TICK_SECONDS)
        usages.append(server.usage())
        before, stores = stores, set(os.listdir(server.store / "stores"))
        load.count("evictions", len(before - stores))
    return usages


def kill_repeatedly(server: Server, load: Load, seconds: float, chance: random.Random) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end and not load.faults:
        watch(server, load, chance.uniform(0.1, 2))
        server.kill()
        server.start()
        load.count("kills")


def check_flat(what: str, values: list[float], spare: float) -> None:
    """Compares the last third with the middle one. The first warms the server up."""
    third = len(values) // 3
    middle, last = statistics.median(values[third:-third]), statistics.median(values[-third:])
    tenths = (values[len(values) * tenth // 10 : len(values) * (tenth + 1) // 10] for tenth in range(10))
    print(f"{what}, by tenths of the last life:", *(f"{statistics.median(tenth):.0f}" for tenth in tenths))
    if last > middle * (1 + SPARE_SHARE) + spare:
        raise ServerError(f"{what} are not flat")


def check_at_rest(server: Server, quota: int, sockets: int) -> None:
    wait_until(lambda: server.usage().sockets <= sockets, "the clients' sockets to be closed")
    wait_until(lambda: bytes_of_stores(server) <= quota, "the quota to be met")
    wait_until(lambda: not any(server.data.glob("savepoints/drafts/*")), "unfinished savepoints to be removed")
    for command in ("store", "verify", "--store", server.store), ("savepoint", "verify", "--data", server.data):
        if subprocess.call([AFTERGLOW, *command], env=clean_environment(), stdout=subprocess.DEVNULL):
            raise ServerError(f"{command[0]} verify has failed")


def soak(home: Path, seconds: float, seed: int) -> None:
    logs = home / "logs"
    corpus.lay_finished(logs, seed)
    stories = corpus.make_stories(logs, seed)
    with serving(logs, home / "fresh") as fresh:
        finished = {app_id: corpus.finished_answers(fresh, app_id) for app_id in corpus.ids_in(logs)}
        quota = bytes_of_stores(fresh)  # which the growing logs and the savepoints take it beyond
        for story in stories:
            corpus.learn_story(story, logs, fresh)

    with serving(logs, home / "soaked", "--quota", str(quota), "--open-stores", "4", "--live-replays", "2") as server:
        load = Load(server, logs, finished, stories)
        sockets = watch(server, load, TICK_SECONDS)[-1].sockets
        with load.running(seed):
            kill_repeatedly(server, load, seconds / 3, random.Random(seed))
            usages = watch(server, load, seconds * 2 / 3)
        print(", ".join(f"{count:,} {kind}" for kind, count in sorted(load.counts.items())))
        if faults := load.faults or [f"there were no {kind}" for kind in KINDS if not load.counts[kind]]:
            raise ServerError("\n".join(faults))
        spare = SPARE_MEGABYTES * max(1, WARM_SECONDS / seconds)
        check_flat("megabytes of memory", [usage.megabytes for usage in usages], spare)
        check_flat("descriptors", [usage.descriptors for usage in usages], SPARE_DESCRIPTORS)
        check_at_rest(server, quota, sockets)


def main() -> int:
    parser = argparse.ArgumentParser(
        "tools/soak/run", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seconds", type=float, default=300, help="how long the load lasts, from 10 (300)")
    parser.add_argument("--seed", type=int, default=1, help="of the logs, their cuts and each client's choices (1)")
    options = parser.parse_args()
    if options.seconds < 10:
        parser.error("--seconds must be at least 10")
    if not AFTERGLOW.is_file():
        parser.error(f"{AFTERGLOW} has not been built")
    home = Path(tempfile.mkdtemp(prefix="afterglow-soak-"))
    try:
        soak(home, options.seconds, options.seed)
    except ServerError as error:
        print(f"{error}\nThe logs, the stores and the server's output are in {home}", file=sys.stderr)
        return 1
    shutil.rmtree(home)
    return 0


if __name__ == "__main__":
    sys.exit(main())
