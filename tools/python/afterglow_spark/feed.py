"""The server's feed of complete attempts, and how much of it each micro-batch takes."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass

from afterglow_spark.client import AfterglowError, Client
from afterglow_spark.limits import (
    ReadAllAvailable,
    ReadLimit,
    ReadMaxBytes,
    ReadMaxFiles,
    ReadMaxRows,
    ReadMinRows,
    SupportsTriggerAvailableNow,
)
from afterglow_spark.options import FOR_BATCHES, Options

PAGE_LENGTH = 1000

Checkpoint = dict[str, str]  # an offset as Spark stores it


@dataclass(frozen=True)
class Offset:
    """A point in a feed, after `position` entries."""

    feed: str
    position: int

    @staticmethod
    def parse(text: str) -> Offset:
        if not (found := re.fullmatch(r"([0-9a-f]{16})-([0-9]{1,18})", text)):
            raise AfterglowError(f'"{text}" is not an offset of the feed, such as 9f86d081884c7d65-42')
        return Offset(found[1], int(found[2]))

    @staticmethod
    def load(checkpoint: Checkpoint) -> Offset:
        return Offset.parse(checkpoint.get("offset", str(checkpoint)))

    def dump(self) -> Checkpoint:
        return {"offset": str(self)}

    def __str__(self) -> str:
        return f"{self.feed}-{self.position}"


@dataclass(frozen=True)
class Entry:
    offset: Offset  # just after it
    app_id: str
    attempt_id: str | None
    log_bytes: int | None  # None once its log has gone


def pages(start: Offset, end: Offset) -> Iterator[str]:
    """The routes that together give a stretch of the feed. With ACLs on, any of them may have few entries, or none."""
    for position in range(start.position, end.position, PAGE_LENGTH):
        yield f"feed?after={Offset(start.feed, position)}&limit={min(end.position - position, PAGE_LENGTH)}"


def entries(client: Client, start: Offset, end: Offset) -> Iterator[Entry]:
    if start.position < end.position:
        client.wait_for_listing()  # or a log that is not listed yet would seem to have gone
    for route in pages(start, end):
        for item in client.json(route)["items"]:
            if item.get("abandoned"):  # It enters again if it ends, and its rows must not be read twice.
                continue
            log_bytes = item["run"]["logBytes"] if "run" in item else None
            yield Entry(Offset.parse(item["offset"]), item["id"], item.get("attemptId"), log_bytes)


def latest_offset(client: Client, known: Offset | None = None) -> Offset:
    """The server refuses a `known` offset of another feed, or past its end, so this never lies before it."""
    return Offset.parse(client.json(f"feed?limit=0&after={known or ''}")["latestOffset"])


class FeedOffsets(SupportsTriggerAvailableNow):
    """The half of a stream reader that runs on the driver. Its method names are PySpark's."""

    def __init__(self, options: Options) -> None:
        options.refuse(FOR_BATCHES, "a stream")
        self._options = options
        self._default_limit = options.read_limit
        self._initial: Offset | None = None
        self._planned: Offset | None = None  # the end of the last batch that Spark has or was given
        self._latest: Offset | None = None
        self._target: Offset | None = None  # of Trigger.AvailableNow
        self._waiting_since: float | None = None

    def initialOffset(self) -> Checkpoint:
        if self._initial is None:
            choice = self._options.starting_offset
            if choice.lower() in ("earliest", "latest"):
                latest = latest_offset(self._options.client)
                self._initial = latest if choice.lower() == "latest" else Offset(latest.feed, 0)
            else:
                self._initial = Offset.parse(choice)
        return self._initial.dump()

    def getDefaultReadLimit(self) -> ReadLimit:
        return self._default_limit

    def prepareForTriggerAvailableNow(self) -> None:
        self._options.client.wait_for_listing()
        self._target = latest_offset(self._options.client)

    def latestOffset(self, start: Checkpoint | None = None, limit: ReadLimit | None = None) -> Checkpoint:
        """PySpark 4.1 passes neither argument. After a restart, it first plans an empty batch at its checkpoint."""
        if start is None:
            start = self._planned.dump() if self._planned else self.initialOffset()
        first = Offset.load(start)
        self._latest = latest_offset(self._options.client, first)
        # Spark does not store the initial offset, and "latest" moves. So an empty first batch pins it.
        pins_start = self._planned is None and first == self._initial and self._starts_at_latest
        last = first if pins_start else self._admit(first, self._target or self._latest, limit or self._default_limit)
        self._note(last)
        return last.dump()

    def reportLatestOffset(self) -> Checkpoint | None:
        return self._latest.dump() if self._latest else None

    def commit(self, end: Checkpoint) -> None:
        """The feed keeps every entry for good, so there is nothing to release."""
        self._note(Offset.load(end))

    def plan(self, start: Checkpoint, end: Checkpoint) -> tuple[Offset, Offset]:
        """The bounds of a batch that Spark is about to read, or to read again."""
        first, last = Offset.load(start), Offset.load(end)
        self._note(last)
        if first.feed != last.feed:
            raise AfterglowError(f"the checkpoint's offset {last} is of another feed than {first}")
        if first.position > last.position and not (first == self._initial and self._starts_at_latest):
            raise AfterglowError(f"a batch cannot go back from {first} to {last}: was startingOffset changed?")
        return first, last

    @property
    def _starts_at_latest(self) -> bool:
        return self._options.starting_offset.lower() == "latest"

    def _note(self, offset: Offset) -> None:
        if self._planned is None or offset.position > self._planned.position:
            self._planned = offset

    def _admit(self, start: Offset, horizon: Offset, limit: ReadLimit) -> Offset:
        if horizon.position <= start.position:
            return start
        waiting = entries(self._options.client, start, horizon)
        match limit:
            case ReadAllAvailable():
                return horizon
            case ReadMaxFiles(max_files=most) | ReadMaxRows(max_rows=most):
                return _end_within(((entry, 1) for entry in waiting), most) or horizon
            case ReadMaxBytes(max_bytes=most):
                return _end_within(((entry, entry.log_bytes or 0) for entry in waiting), most) or horizon
            case ReadMinRows(min_rows=fewest):
                return horizon if self._target or self._has_waited_enough(waiting, fewest) else start
        raise AfterglowError(f"cannot obey the read limit {limit!r}")

    def _has_waited_enough(self, waiting: Iterator[Entry], fewest: int) -> bool:
        count = sum(1 for _ in zip(range(fewest), waiting, strict=False))
        if self._waiting_since is None:
            self._waiting_since = time.monotonic()
        # Entries that the caller may not view are nothing to wait with.
        if 0 < count < fewest and time.monotonic() - self._waiting_since < self._options.longest_delay:
            return False
        self._waiting_since = None
        return True


def _end_within(costs: Iterator[tuple[Entry, int]], most: int) -> Offset | None:
    """The end of the entries that fit, and of at least one, so that a stream never stalls. None if all fit."""
    end, total = None, 0
    for entry, cost in costs:
        total += cost
        if end and total > most:
            return end
        end = entry.offset
    return None
