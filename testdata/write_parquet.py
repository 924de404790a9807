"""Writes Parquet files with pyarrow, for the tests of reading cases.

write_parquet.py ROWS.jsonl OUT.parquet   the same rows as a JSONL file
write_parquet.py OUT.parquet              a column of each type, as in internal/table/testdata
"""

import datetime
import decimal
import json
import sys
import uuid

import pyarrow as pa
import pyarrow.parquet as pq


def each_type():
    noon = datetime.datetime.fromisoformat("2024-01-05T12:30:00.25")
    midnight = datetime.datetime.fromisoformat("1965-03-01")
    prices = [decimal.Decimal("1.50"), decimal.Decimal("-0.05")]
    turns = [
        [{"role": "user", "tags": ["a", "b"]}, {"role": None, "tags": []}, None],
        [],
    ]
    return pa.table(
        {
            "text": ["02134", None],
            "category": pa.array(["x", "x"]).dictionary_encode(),
            "flag": [True, False],
            "small": pa.array([-3, 7], pa.int8()),
            "unsigned": pa.array([2**64 - 1, 0], pa.uint64()),
            "single": pa.array([0.1, 2.0], pa.float32()),
            "double": [1 / 3, float("nan")],
            "price": pa.array(prices, pa.decimal128(9, 2)),
            "day": [noon.date(), midnight.date()],
            "moment": pa.array([noon, midnight], pa.timestamp("ns")),
            "zoned": pa.array([noon, midnight], pa.timestamp("ms", "UTC")),
            "clock": [noon.time(), midnight.time()],
            "uuid": pa.array([uuid.UUID(int=1).bytes, None], pa.uuid()),
            "nothing": [None, None],
            "lists": [[[1, None], [], None, [2]], None],
            "turns": turns,
            "meta": [{"topic": "sums", "inner": {"n": 1}}, None],
            "map": pa.array(
                [[(1, "a"), (2, None)], []], pa.map_(pa.int32(), pa.string())
            ),
            "image": [
                {"bytes": b"\x89PNG\x00", "path": "a.png"},
                {"bytes": b"plain", "path": None},
            ],
        }
    )


if len(sys.argv) == 3:
    with open(sys.argv[1], encoding="utf-8") as lines:
        table = pa.Table.from_pylist([json.loads(line) for line in lines])
    pq.write_table(table, sys.argv[2], row_group_size=4)
else:
    pq.write_table(each_type(), sys.argv[1], store_schema=False, write_statistics=False)
