"""A large file reads the same with pyarrow as without."""

import random

import numpy as np
import pytest

from intbayes_host.reading import bulk, lines, read_table, rows

SLIPS = [
    "",
    ",,,",
    "1,2",
    "1,,3,a",
    "1,?,3,b",
    "1,2.2.2,3,a",
    "# note",
    "x,y,z,label",
    '1,2,3,"a',
    "1,inf,nan,b",
]


@pytest.mark.parametrize("form", ["plain", "semicolons", "label first", "numbered"])
def test_bulk_reading_changes_nothing(tmp_path, monkeypatch, form):
    rng = random.Random(0)
    text = ["x,y,z,label"]
    for at in range(3000):
        row = f"{rng.gauss(0, 9):.3f}, {rng.randint(0, 999)},{rng.random():.2e},{rng.choice('ab')}"
        text.append(SLIPS[at // 250 % len(SLIPS)] if at % 250 == 249 else row)
    if form == "label first":
        text = [",".join(line.split(",")[::-1]) for line in text]
    marks = {"semicolons": (",.", ";,"), "numbered": ("ab", "12")}.get(form, ("", ""))
    path = tmp_path / "data.csv"
    path.write_text("\n".join(text).translate(str.maketrans(*marks)).replace("l12el", "label"))

    monkeypatch.setattr(lines, "BLOCK_CHARACTERS", 1000)
    monkeypatch.setattr(lines, "_SMALL_BLOCKS", 2)
    for module in lines, rows:
        monkeypatch.setattr(module, "BULK_CHARACTERS", 2000)
    results = []
    monkeypatch.setattr(
        rows, "read_bulk", lambda *given: results.append(bulk.read_bulk(*given)) or results[-1]
    )
    fast = read_table([str(path)])
    assert 10 < sum(cells is not None for cells in results) < len(results)

    monkeypatch.setattr(bulk, "find_spec", lambda _: None)
    plain = read_table([str(path)])
    np.testing.assert_equal(vars(fast), vars(plain))
