"""``python -m benchmarks [TOPIC ...]`` runs the benchmarks and replaces their rows in the table."""

import sys
from importlib import import_module
from pathlib import Path

import pandas as pd

from benchmarks.timing import Result

TOPICS = ["agreement", "roles", "summaries", "outcomes", "keypoints", "augment"]
TABLE = Path(__file__).with_name("results.csv")


def main(topics: list[str]) -> None:
    rows = {}
    if topics and TABLE.exists():
        rows = {row[0]: Result(*row) for row in pd.read_csv(TABLE).itertuples(index=False)}
    for topic in topics or TOPICS:
        for result in import_module(f"benchmarks.{topic}").run():
            print(result, flush=True)
            rows[result.name] = result
    pd.DataFrame(rows.values()).to_csv(TABLE, index=False)


if __name__ == "__main__":
    main(sys.argv[1:])
