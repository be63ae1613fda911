"""A feed that grows, as the Python package sees it."""

from __future__ import annotations

from pathlib import Path

from afterglow_spark.feed import FeedOffsets
from afterglow_spark.options import Options
from tests.harness.runs import put_runs
from tests.harness.support import Server, wait_until


class Feed:
    """A server whose feed a test makes grow."""

    def __init__(self, server: Server, logs: Path) -> None:
        self.server, self.logs, self.count = server, logs, 0

    def grow(self, more: int) -> None:
        """One by one, since a scan that runs meanwhile could see a later log and miss an earlier."""
        for _ in range(more):
            put_runs(self.logs, 1, self.count)
            self.count += 1
            wait_until(lambda: self.server.json("feed?limit=0")["latestOffset"].endswith(f"-{self.count}"))

    def options(self, **more: str) -> Options:
        return Options({"url": f"http://127.0.0.1:{self.server.port}", **more})

    def offsets(self, **more: str) -> FeedOffsets:
        return FeedOffsets(self.options(**more))
