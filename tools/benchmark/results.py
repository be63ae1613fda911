"""What is measured, and the tables that hold it."""

from __future__ import annotations

import enum
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field

AFTERGLOW, SPARK_MEMORY, SPARK_ROCKSDB = "afterglow", "Spark, memory", "Spark, RocksDB"
ADVANTAGE = "times better"


class Figure(enum.Enum):
    """The name, in lower case, is the key in JSON; the value is the label and the unit."""

    LOG_MB = ("log on disk", "MB")
    DECODE_S = ("decoder alone", "s")
    COLD_S = ("cold log to first answer", "s")
    COLD_OVER_DECODE = ("  over the decoder alone", "x")
    COLD_OVER_ZSTD = ("  over the zstd log", "x")
    COLD_OVER_LOCAL = ("  over the local log", "x")
    TASKS_PER_S = ("tasks exported", "a second")
    ANSWER_MB = ("size of the answer", "MB")
    PEAK_MB = ("peak memory", "MB")
    STORE_MB = ("store on disk", "MB")
    RESTART_S = ("restart to first answer", "s")
    SORTED_PAGE_S = ("first sorted page of the largest stage", "s")
    QUANTILES_S = ("first quantiles of that stage", "s")
    SQL_PAGE_S = ("first page of SQL executions", "s")
    PAGES_PER_S = ("warm task pages", "a second")
    P99_IN_REPLAY_S = ("p99 of warm pages during a replay", "s")
    PORT_S = ("start to port", "s")
    FULL_LIST_S = ("start to full list", "s")
    SPEED_UP = ("  faster than one at a time", "x")
    REQUESTS = ("requests to the bucket", "count")
    READ_MB = ("read from the bucket", "MB")
    PUBLISHED_MB = ("published", "MB")
    ELAPSED_S = ("time taken", "s")
    PROCESSOR_S = ("processor time", "s")
    FETCHED_S = ("shared store to first answer", "s")
    BUCKET_CPU_S = ("processor time of MinIO and the proxy", "s")
    RESTART_LIST_S = ("restart to full list", "s")
    LIST_PAGE_S = ("applications?limit=100", "s")
    CURVE_S = ("the curve of time and cost", "s")
    DIAGNOSED_S = ("cold log to its whole diagnosis", "s")
    OVER_REPLAY = ("  over the replay alone", "x")
    SEARCH_S = ("search for a word that is not there", "s")
    SUMMARISED_S = ("start to all summaries", "s")
    SUMMARIES_PER_S = ("summaries", "a second")
    PAGES_MEANWHILE = ("warm task pages meanwhile, over those after", "x")
    UNKNOWN_ID_S = ("404 for an unknown id", "s")
    SLOWEST_QUESTION_S = ("slowest standard question", "s")
    MEDIAN_QUESTION_S = ("median standard question", "s")
    SPILL_QUESTION_S = ("the question spilling-jobs", "s")
    WEEK_NEWS_S = ("news of the last week", "s")
    ALL_NEWS_S = ("news of all time", "s")
    MEDIAN_ALERT_S = ("median delay of an alert", "s")
    SLOWEST_ALERT_S = ("longest delay of an alert", "s")
    POLL_S = ("one poll, after the log has grown", "s")


Figures = dict[Figure, float]


@dataclass
class Trial:
    """One server's turn: its figures, and the answers that every server must agree on."""

    figures: Figures = field(default_factory=dict)
    answers: dict[str, object] = field(default_factory=dict)


@dataclass
class Table:
    key: str
    title: str
    columns: dict[str, Figures]
    disagreements: list[str]
    notes: list[str] = field(default_factory=list)


def median_trial(trials: Sequence[Trial]) -> Trial:
    figures = {figure: statistics.median(trial.figures[figure] for trial in trials) for figure in trials[0].figures}
    return Trial(figures, trials[0].answers)


def compare(key: str, title: str, trials: dict[str, Trial]) -> Table:
    (first_name, first), *others = trials.items()
    disagreements = [
        f"{name} and {first_name} disagree on {subject}"
        for name, trial in others
        for subject, answer in trial.answers.items()
        if answer != first.answers[subject]
    ]
    columns = {name: trial.figures for name, trial in trials.items()}
    if AFTERGLOW in columns and SPARK_MEMORY in columns:
        columns[ADVANTAGE] = _advantage(columns[AFTERGLOW], [columns[SPARK_MEMORY], columns[SPARK_ROCKSDB]])
    return Table(key, title, columns, disagreements)


def _advantage(ours: Figures, theirs: Sequence[Figures]) -> Figures:
    """Against whichever of Spark's stores does better on each figure."""
    ratios = {}
    for figure, value in ours.items():
        if rivals := [figures[figure] for figures in theirs if figure in figures]:
            ratios[figure] = value / max(rivals) if figure is Figure.PAGES_PER_S else min(rivals) / value
    return ratios
