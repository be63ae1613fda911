"""Proves the advice on real Spark: runs each faulty job, applies the changes of its finding, and runs it again.

A setting is applied as it is proposed. For a change to the code, the job has that change written out, and takes any
number from the proposal. The advice holds if the finding is gone, and the run is no dearer. Run it on an idle machine.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from tools.samples.faults import FIXTURES, chosen_scenarios, run_trials
from tools.samples.trials import Trial

# Two runs of one job differ by about this much.
NOISE_SHARE, NOISE_MILLIS = 0.1, 1000

Json = dict[str, Any]


def diagnosis_of(program: str, log: Path) -> Json:
    done = subprocess.run([program, "diagnose", "--json", str(log)], capture_output=True, check=False)
    diagnosis: Json = json.loads(done.stdout)
    return diagnosis


def finding_in(diagnosis: Json, scenario: str) -> Json | None:
    return next((finding for finding in diagnosis["findings"] if finding["kind"] == scenario.split("-")[0]), None)


def changes_of(finding: Json | None) -> tuple[str, ...]:
    return tuple(
        f"{change['setting']}={change['proposed']}" if "setting" in change else f"code:{change['proposed']}"
        for change in (finding["changes"] if finding else [])
    )


def is_no_dearer(before: Json, after: Json) -> bool:
    allowed = before["coreTime"]["held"] * (1 + NOISE_SHARE + NOISE_MILLIS / before["duration"])
    return bool(after["coreTime"]["held"] <= allowed)


def row(scenario: str, before: Json, after: Json) -> list[str]:
    finding = finding_in(before, scenario)
    if not finding:
        return [f"`{scenario}`", "", "", "", "", "not found"]
    wall_saved = before["duration"] - after["duration"]
    core_saved = before["coreTime"]["held"] - after["coreTime"]["held"]
    verdict = "still found" if finding_in(after, scenario) else "held" if is_no_dearer(before, after) else "dearer"
    changes = ", ".join(f"`{change.removeprefix('code:')}`" for change in changes_of(finding))
    claimed = f"{finding['wallTime'] / 1e3:.1f} s"
    return [f"`{scenario}`", changes, claimed, f"{wall_saved / 1e3:.1f} s", f"{core_saved / 1e3:.0f} s", verdict]


def main() -> int:
    parser = argparse.ArgumentParser(
        "python3 -m tools.samples.prove", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program", help="the afterglow to prove")
    options, spark = chosen_scenarios(parser)
    scenarios = [
        name
        for name in options.scenarios
        if changes_of(finding_in(diagnosis_of(options.program, FIXTURES / f"{name}.zstd"), name))
    ]
    with tempfile.TemporaryDirectory() as scratch:
        logs = Path(scratch)
        # Each mended run has the same place in its JVM as the faulty one, so that neither is warmer.
        run_trials(spark, [Trial(name, name) for name in scenarios], logs)
        before = {name: diagnosis_of(options.program, logs / f"{name}.zstd") for name in scenarios}
        mended = [Trial(name, name, changes_of(finding_in(before[name], name))) for name in scenarios]
        run_trials(spark, mended, logs)
        rows = [row(name, before[name], diagnosis_of(options.program, logs / f"{name}.zstd")) for name in scenarios]
    print("| Finding | Change | Wall time claimed | Wall time saved | Core time saved | Result |\n" + "|---" * 6 + "|")
    for cells in rows:
        print(f"| {' | '.join(cells)} |")
    held = sum(cells[-1] == "held" for cells in rows)
    print(f"\n{held} of {len(rows)} held.")
    return int(held < len(rows))


if __name__ == "__main__":
    sys.exit(main())
