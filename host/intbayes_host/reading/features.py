"""Choosing the label and the features among a sheet's columns."""

import numpy as np

from ..errors import InputError
from ..limits import MAX_FEATURES
from .column import Column
from .labels import Classes
from .leaks import IDENTIFIER, is_identifier, leak_reason
from .names import is_label_name, key, may_be_label_name
from .notes import listing, quote
from .onehot import find_one_hot, one_hot
from .pathlabels import count, path_labels
from .roles import find_label, has_few_values, hides_readings, refuse_doubtful, repeats_label
from .sheet import Sheet

_MOST_WORDS = 20  # in a text column that is to be a feature
REPEAT = "the label over again"


def unusable(sheet: Sheet) -> dict[Column, str]:
    """Return the columns that can be neither the label nor a feature, with the reasons."""
    reasons = {}
    for column in sheet.columns:
        role = sheet.roles.get(column.name, "")
        if column.is_empty and not is_label_name(column.name):
            reasons[column] = "empty"
        elif role not in ("", "c", "class"):
            reasons[column] = f"marked {quote(role)} in the header"
        elif not role and (leak := leak_reason(column, sheet.has_header)):
            remedy = "" if column.is_text else " (--keep uses it anyway)"
            reasons[column] = f"{leak}, which could leak the label{remedy}"
    return reasons


def named_label(sheet: Sheet, label: str | None, label_from: str | None) -> Column | None:
    if label is not None and label_from:
        raise InputError("Give --label or --label-from, not both.")
    columns = sheet.listed([label] if label is not None else [], "--label")
    return one_hot(columns) if len(columns) > 1 else next(iter(columns), None)


def guessed_label(sheet: Sheet, spare: list[Column], lone: bool = False) -> Column | None:
    """Return the label's column, or None if the paths give the classes."""
    texts = [column for column in spare if column.is_text and has_few_values(column)]
    hot = None if texts else find_one_hot(sheet, spare)
    if (
        hot
        and (lone or len(hot.members) < len(spare))
        and (hot.members[-1] in spare[-1:] or not has_few_values(spare[-1]))
    ):
        spare = [column for column in spare if column not in hot.members] + [hot]
    column = find_label(sheet, spare)
    if not column and lone and len(spare) == 1 and count(path_labels(sheet.paths, None)[0]) == 1:
        return spare[0]
    return column


def not_readings(
    sheet: Sheet, spare: list[Column], label: Column | None, classes: Classes
) -> dict[Column, str]:
    """Return those of the spare columns that prove to be no features, once the label is known."""
    reasons = {}
    hot = find_one_hot(sheet, [column for column in spare if not column.is_text])
    if hot and (label in hot.members or repeats_label(hot, classes.y, sheet)):
        reasons = dict.fromkeys(hot.members, REPEAT)
    for column in spare:
        if column is label or column in reasons:
            continue
        if repeats_label(column, classes.y, sheet):
            reasons[column] = REPEAT
        elif column.is_empty:
            reasons[column] = "empty"
        elif hides_readings(column):
            raise InputError(
                f"{sheet.name}: {column.mention} mixes units or has text around its numbers, as in "
                f"{listing(list(column.words)[:2])}. Write plain numbers in one unit, or leave it "
                f"out with --ignore {column.flag}."
            )
        elif column.is_text:
            usable = " (--keep uses it anyway)" * (1 < len(column.words) <= _MOST_WORDS)
            reasons[column] = f"text, such as {quote(next(iter(column.words)))}{usable}"
        elif label and (column.index, label.index) == (0, 1) and _numbers_people(column, sheet):
            reasons[column] = f"{IDENTIFIER}, which could leak the label (--keep uses it anyway)"
    return reasons


def _numbers_people(column: Column, sheet: Sheet) -> bool:
    """Whether it is like the 7 of `7,walk,0.1,0.2`: unnamed, whole, and the same for long runs."""
    values = column.numbers()
    rarely_changes = int(np.count_nonzero(np.diff(values))) < len(values) / 5
    return not column.name and len(sheet.columns) > 3 and rarely_changes and not (values % 1).any()


def refuse_lost_label(sheet: Sheet, unused: list[Column]) -> None:
    """Before all rows are taken as one class, stop if a column left out may be the label."""
    refuse_doubtful(sheet, list(filter(is_identifier, unused)))
    for column in unused:
        at_an_end = column.name and column.index in (0, len(sheet.columns) - 1)
        if column.is_empty and (at_an_end or may_be_label_name(column.name, [])):
            raise InputError(
                f"{sheet.name}: {column.mention} is empty, and no other column looks like the "
                "label. Fill it in, or give --label-from file if all rows are one class."
            )


def coded(column: Column, words: list[str]) -> Column:
    """Return a text column with each of those words as its place in the list."""
    places = {key(word): float(at) for at, word in enumerate(words)}
    return column.with_values({w: places[key(w)] for w in column.words if key(w) in places})


def words_of(sheet: Sheet, column: Column) -> list[str]:
    words = sorted({key(word): word for word, _ in column.words.most_common()[::-1]}.values())
    if len(words) > _MOST_WORDS or column.number_count:
        raise InputError(
            f"{sheet.name}: {column.mention} cannot be a feature: text must be all words, "
            f"and at most {_MOST_WORDS} different ones. Take it out of --keep."
        )
    return words


def check_features(
    sheet: Sheet, features: list[Column], unused: dict[Column, str], sparse: bool
) -> None:
    if not features:
        reasons = "".join(f" {quote(c.title)} is {why}." for c, why in list(unused.items())[:5])
        raise InputError(f"{sheet.name}: no column of readings is left to train on.{reasons}")
    if len(features) > MAX_FEATURES:
        raise InputError(
            f"{sheet.name}: {len(features):,} features, but the limit is {MAX_FEATURES:,}. "
            "Leave some out with --ignore."
        )
    for column in () if sparse else features:
        if column.is_empty:
            raise InputError(f"{sheet.name}: {column.mention} is empty, so it cannot be a feature.")
        sheet.require_everywhere(
            column,
            "Name it the same in both, leave it out with --ignore, or say with --absent what "
            "it counts as.",
        )
