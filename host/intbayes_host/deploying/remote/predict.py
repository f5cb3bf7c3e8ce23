# ruff: noqa: F821
# mypy: disable-error-code="name-defined"
# Runs rows through the global `model`, which verify.py has loaded.
def answer_rows(rows: list, with_shares: bool) -> list:
    return [
        (
            model.labels.index(model.predict(x)),
            model.distance(x),
            model.predict_proba(x) if with_shares else [],
        )
        for x in rows
    ]
