"""The compiled rebuild of ordinary columns gives the bits of the general one."""

import pytest

import intbayes
from intbayes._calls.cells import moments, store
from intbayes.kernels.layout import MAX_COUNT
from intbayes.kernels.ordinary import fit_table
from intbayes.kernels.roots import multiplier_of
from runtimes import Runtime
from samples import TABLES, model_of, nearly_ordinary_rows, table


def tables_of(cases):
    found = []
    for X, y in cases:
        model = intbayes.new([str(at) for at in range(len(X[0]))], KERNEL)
        for at, x in enumerate(X):
            model.learn(x, y[at])
        model.predict(X[0])
        words = [list(tally.cells)[6:] for tally in model._learner.tallies]
        found.append((list(model._table), model._offsets, model.threshold, words))
    return found


def test_every_engine_learns_the_same_bits(micro, tmp_path):
    cases = [nearly_ordinary_rows(seed) for seed in range(150)]
    cases += [(table(name)[0][:100].tolist(), table(name)[1][:100].tolist()) for name in TABLES]
    assert micro(tables_of, cases) == Runtime("cpython", tmp_path)(tables_of, cases)


def kernel_agrees(learner):
    """Return whether the kernel took the model, having checked its table if so."""
    learner.rebuild()
    general, taken = learner.model._table, []
    learner.fit = lambda *given: taken.append(fit_table(*given)) or taken[0]
    learner.rebuild()
    assert learner.model._table[1:] == general[1:]
    return any(taken)


def test_the_kernel_gives_the_general_table_or_gives_up():
    taken = 0
    for seed in range(600):
        X, y = nearly_ordinary_rows(seed)
        model = intbayes.new([str(at) for at in range(len(X[0]))])
        for x, label in zip(X, y, strict=True):
            model.learn(x, label)
        taken += kernel_agrees(model._learner)
    assert 200 < taken < 550


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
@pytest.mark.parametrize("count", [1000, MAX_COUNT - 2])
def test_real_tables_are_ordinary_however_many_rows_they_have(name, count):
    model = intbayes.loads(model_of(name).data)
    model.learn(table(name)[0][0], model.labels[0])
    for tally in model._learner.tallies:
        tally.rows = 2**32 - count
        for at in range(model._width):
            store(tally.cells, at, count, *moments(tally.cells, None, at)[1:])
    assert kernel_agrees(model._learner)


def test_a_multiplier_is_all_but_the_nearest():
    for square in [*range(2**28, 2**30, 40009), 2**30 - 1]:
        assert abs(multiplier_of(square) - min(2**28 / square**0.5, 0x3FFF)) < 0.57
