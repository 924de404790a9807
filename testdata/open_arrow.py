"""Opens a run's files with pyarrow and polars, and prints their lengths and the verdict."""

import json
import sys
from pathlib import Path

import polars as pl
import pyarrow as pa

COLUMNS = {
    "scores": "run arm scene case_id seed axis kind value stamps verdict",
    "cells": "run arm scene case_id seed status reason text tokens cost seconds stamps",
    "events": "run arm scene case_id seed step role type tool content tokens seconds",
    "verdict": "run verdict stamps arm rule axis outcome candidate incumbent"
    " estimate low high band threshold units needed",
}

run = Path(sys.argv[1])
for name, columns in COLUMNS.items():
    path = run / f"{name}.arrow"
    table = pa.ipc.open_file(path).read_all()
    table.validate(full=True)
    assert set(columns.split()) <= set(table.column_names), name
    frame = pl.read_ipc(path)
    assert frame.schema["stamps"] == pl.List(pl.String), name
    assert frame.to_dicts() == table.to_pylist(), name
    print(len(frame), end=" ")

KEYS = ["run", "scene", "case_id"]
table = pa.ipc.open_file(run / "cases.arrow").read_all()
table.validate(full=True)
cases, scores = pl.read_ipc(run / "cases.arrow"), pl.read_ipc(run / "scores.arrow")
assert cases.to_dicts() == table.to_pylist()
assert len(scores.join(cases, on=KEYS, validate="m:1")) == len(scores)
assert cases.join(scores, on=KEYS, how="anti").is_empty()

record = json.loads((run / "record.json").read_text())
assert record["rules"] == pl.read_ipc(run / "verdict.arrow").to_dicts()
print(record["verdict"])
