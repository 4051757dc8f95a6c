"""``python -m benchmarks [NAME ...]`` times these topics or rows, or all, into ``results.csv``."""

import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks import commands
from benchmarks.timing import Result, time_calls, time_commands

TOPICS = ["agreement", "roles", "summaries", "outcomes", "keypoints", "augment"]
TABLE = Path(__file__).with_name("results.csv")


def main(names: list[str]) -> None:
    timers: dict[tuple[str, str], Callable[[], Result]] = {
        (topic, prepare.__name__): partial(time_calls, prepare)
        for topic in TOPICS
        for prepare in import_module(f"benchmarks.{topic}").ROWS
    }
    timers |= {("commands", name): partial(_command_row, name) for name in commands.ROWS}
    known = list(dict.fromkeys(name for key in timers for name in key))
    if unknown := [name for name in names if name not in known]:
        sys.exit(f"There is no benchmark {unknown[0]}: choose from {', '.join(known)}")
    rows = {row[0]: Result(*row) for row in pd.read_csv(TABLE).itertuples(index=False)}
    for (topic, name), timer in timers.items():
        if not names or topic in names or name in names:
            rows[name] = timer()
            print(rows[name], flush=True)
            table = pd.DataFrame(rows[row] for _, row in timers if row in rows)
            table.to_csv(TABLE, index=False)


def _command_row(name: str) -> Result:
    with TemporaryDirectory() as folder:
        return time_commands(name, commands.ROWS[name](Path(folder)))


if __name__ == "__main__":
    main(sys.argv[1:])
