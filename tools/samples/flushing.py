"""Where Spark's event logger flushes, which decides where its codecs end a frame or a block."""

UNFLUSHED_EVENTS = tuple(
    f'{{"Event":"SparkListener{name}"'
    for name in (
        "TaskStart",
        "TaskEnd",
        "TaskGettingResult",
        "StageSubmitted",
        "StageExecutorMetrics",
        "ExecutorMetricsUpdate",
        "EnvironmentUpdate",
    )
)


def flushes_after(line: str) -> bool:
    return not line.startswith(UNFLUSHED_EVENTS)
