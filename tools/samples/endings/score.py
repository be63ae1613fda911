"""Scores a default server's diagnoses of the logs in tests/fixtures/endings/, against their manifest.

An outcome is unsure if the diagnosis says so, or gives no ending. A cause is unsure if the diagnosis names none. The
cause of a run that succeeded is scored only if one is named. An answer is sure if its confidence is "certain".
"""

from __future__ import annotations

import argparse
import os
import re
import shutil
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from tests.harness.launcher import wait_until
from tests.harness.support import Server
from tools.samples.endings import manifest

Grade = Literal["right", "unsure", "wrong"]
SUCCEEDED = {"succeeded": True, "succeededWithFailedJobs": True, "failed": False, "abandoned": False}
# Old enough that a log without an end is not taken for a running one.
LOG_AGE_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Score:
    name: str
    truth: Mapping[str, Any]
    diagnosis: Mapping[str, Any]

    @property
    def confidence(self) -> str:
        return str(self.diagnosis["confidence"])

    @property
    def outcome(self) -> Grade:
        succeeded = SUCCEEDED.get(self.diagnosis["outcome"])
        if succeeded is None or self.confidence == "unsure":
            return "unsure"
        return "right" if succeeded == self.truth["succeeded"] else "wrong"

    @property
    def cause(self) -> Grade | None:
        named, planted = self.diagnosis.get("rootCause"), self.truth["cause"]
        if not named:
            return None if self.truth["succeeded"] else "unsure"
        if not planted or (planted["kinds"] and named["kind"] not in planted["kinds"]):
            return "wrong"
        return "right" if re.search(planted["message"], named["message"]) else "wrong"


def score_all(program: Path) -> list[Score]:
    runs = manifest.read()["runs"]
    with tempfile.TemporaryDirectory() as directory:
        home = Path(directory)
        (home / "logs").mkdir()
        written = time.time() - LOG_AGE_SECONDS
        for run in runs.values():
            os.utime(shutil.copy(manifest.FIXTURES / run["log"], home / "logs"), (written, written))
        words = [home / "logs", "--store", home / "store", "--data", home / "data", "--prewarm"]
        with Server(words, home / "server.log", program=program, defaults=()) as server:
            wait_until(lambda: server.json("fleet")["covered"] == len(runs), "the summaries")
            ids = [run["id"] for run in server.json("search")["runs"]]
            id_of = {Path(server.json(f"applications/{each}/replay")["log"]).name: each for each in ids}
            return [
                Score(name, run, server.json(f"applications/{id_of[run['log']]}/diagnosis"))
                for name, run in runs.items()
            ]


def counts(scores: Sequence[Score], aspect: Literal["outcome", "cause"]) -> dict[str, int]:
    """Those that are wrong and sure also count as wrong."""
    grades = [getattr(score, aspect) for score in scores]
    sure = [getattr(score, aspect) for score in scores if score.confidence == "certain"]
    return {grade: grades.count(grade) for grade in ("right", "unsure", "wrong")} | {
        "wrong and sure": sure.count("wrong")
    }


def table(scores: Sequence[Score]) -> str:
    rows = [("run", "exit", "outcome", "confidence", "grade", "cause", "grade")]
    for score in scores:
        kind = score.diagnosis.get("rootCause", {}).get("kind", "-")
        status, outcome = str(score.truth["exitStatus"]), score.diagnosis["outcome"]
        rows.append((score.name, status, outcome, score.confidence, score.outcome, kind, score.cause or "-"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        "python3 -m tools.samples.endings.score",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("program", nargs="?", type=Path, default="build/afterglow", help="default: %(default)s")
    scores = score_all(parser.parse_args().program)
    print(table(scores), end="\n\n")
    for aspect in ("outcome", "cause"):
        print(f"{aspect}s:", ", ".join(f"{count} {grade}" for grade, count in counts(scores, aspect).items()))


if __name__ == "__main__":
    main()
