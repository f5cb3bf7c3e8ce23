"""Tables as the docs have them."""

from collections.abc import Mapping

Table = Mapping[str, Mapping[str, str | float]]  # by row, then by column


def show(title: str, table: Table, decimals: int = 0) -> None:
    columns = list(dict.fromkeys(column for row in table.values() for column in row))
    lines = [["", *columns], ["---"] + ["--:"] * len(columns)]
    for name, row in table.items():
        cells = (row.get(column, "") for column in columns)
        lines.append(
            [name, *(cell if isinstance(cell, str) else f"{cell:,.{decimals}f}" for cell in cells)]
        )
    print(f"\n{title}\n", *("| " + " | ".join(line) + " |" for line in lines), sep="\n", flush=True)


def transposed(table: Table) -> Table:
    names = dict.fromkeys(name for row in table.values() for name in row)
    return {name: {key: row[name] for key, row in table.items() if name in row} for name in names}
