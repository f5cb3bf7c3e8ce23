"""The C that intbayes is compared with: the same model in floats and in integers, and emlearn."""

from collections.abc import Iterable
from types import ModuleType

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import GaussianNB

from intbayes.kernels import layout
from intbayes_host.arrays import Floats, Ints

from .c_compiler import SOURCES, Run, run_c
from .tasks import Fitted, Task

FORMS = ("direct", "quadratic", "multiplied", "minimised", "folded")
_ENTRY = "\nint predict(const float *x) {{ return model_predict(x, {}); }}\n"


def _braces(items: Iterable[object]) -> str:
    return "{" + ", ".join(str(item) for item in items) + "}"


def _output(weights: Floats, start: float) -> str:
    used = np.flatnonzero(weights)  # a triangular matrix has many zeros
    first, end = (used[0], used[-1] + 1) if len(used) else (0, 1)
    return _braces([first, end - first, start, "(const float[])" + _braces(weights[first:end])])


def _rows(fitted: Fitted) -> Iterable[str]:
    """Yield the rows. They have the same terms as the integer model's, in the same order."""
    model, table = fitted.gaussians, fitted.model.sections.table
    constants = model.constants() - model.constants().min()
    positions = table.lanes.positions
    count, width = model.means.shape
    order = range(count) if model.projection else np.argsort(-model.log_weights, kind="stable")
    for row, ours in zip(order, table.rows, strict=True):
        places = np.arange(width) if model.projection else positions[ours.lanes - layout.FIRST_LANE]
        first = row * width if model.kind == "qda" else 0
        terms = (
            _braces([first + at, model.means[row, at], 1 / model.variances[row, at]])
            for at in places
        )
        yield _braces(
            [model.owners[row], len(places), constants[row], "(const Term[])" + _braces(terms)]
        )


def _header(fitted: Fitted) -> str:
    model = fitted.gaussians
    lines = [f"#define {kind.upper()} {model.kind == kind:d}" for kind in ("lda", "qda")]
    lines.append(f"static const Row rows[] = {_braces(_rows(fitted))};")
    if model.projection:
        assert (model.variances == 1).all()
        matrix = np.vstack(list(model.projection.matrices))
        starts = -model.means.ravel() if model.kind == "qda" else np.zeros(len(matrix))
        lines.append(f"static const Output outputs[] = {_braces(map(_output, matrix, starts))};")
        if model.kind == "lda":
            slopes = -2 * (model.means[1:] - model.means[0]) @ matrix
            starts = model.constants() + (model.means**2).sum(axis=1)
            linear = _braces(map(_output, slopes, starts[1:] - starts[0]))
            lines.append(f"static const Output linear[] = {linear};")
    return "\n".join(lines)


def float_c(
    fitted: Fitted, early_exit: bool = False, linear: bool = False, core: str = "xtensa"
) -> Run:
    source = (SOURCES / "gaussians.c").read_text()
    options = f"-DEARLY_EXIT={early_exit:d}", f"-DLINEAR={linear:d}"
    run = run_c(source, fitted.rows, _header(fitted), *options, core=core)
    if np.mean(run.answers == fitted.float_answers()) < 0.95:  # float32 may turn a near tie
        raise AssertionError("the float C does not compute the same model")
    return run


def integer_c(fitted: Fitted) -> Run:
    """Run a naive Bayes model that has no offsets."""
    table = fitted.model.sections.table
    lanes = map(_braces, zip(table.lanes.positions, table.lanes.points, strict=True))
    rows = []
    for row in table.rows:
        parts = row.lanes - layout.FIRST_LANE, row.shifts, row.multipliers, row.means - layout.BIAS
        terms = "(const Term[])" + _braces(map(_braces, zip(*parts, strict=True)))
        rows.append(_braces([row.label, len(row.terms), row.constant, terms]))
    header = f"""enum {{ GUESS = {table.words[layout.TABLE_GUESS]} }};
        static const Lane lanes[] = {_braces(lanes)};
        static const Row rows[] = {_braces(rows)};"""
    run = run_c((SOURCES / "integers.c").read_text(), fitted.rows, header)
    if run.answers.tolist() != fitted.model.predict(fitted.rows):
        raise AssertionError("the integer C does not compute the same model")
    return run


def shortcuts_in_c(fitted: Fitted) -> Iterable[Run]:
    yield float_c(fitted, early_exit=True)
    if fitted.gaussians.kind == "lda":
        yield float_c(fitted, linear=True)


def form_in_c(fitted: Fitted, form: str, fixed: bool) -> Run:
    model = fitted.gaussians
    deviations = np.sqrt(model.variances)

    def numbers(values: Floats) -> str:
        if values.ndim > 1:
            return _braces(map(numbers, values))
        return _braces(np.rint(values * 2**16).clip(-(2**31), 2**31 - 1) if fixed else values)

    terms = np.dstack([model.means, deviations, 0.5 / model.variances, np.log(deviations)])
    classes = np.column_stack([model.log_weights, model.constants() / 2])
    header = f"""enum {{ CLASSES = {len(terms)}, FEATURES = {terms.shape[1]} }};
        static const Term terms[CLASSES][FEATURES] = {numbers(terms)};
        static const Class classes[] = {numbers(classes)};"""
    options = f"-DFORM={form.upper()}", f"-DFIXED={fixed:d}", "-fwrapv"
    return run_c((SOURCES / "forms.c").read_text(), fitted.rows, header, *options)


def _emlearn() -> ModuleType:
    with np.errstate():  # importing it makes NumPy raise on every underflow
        import emlearn.bayes
        import emlearn.trees
    return emlearn


def _run_emlearn(source: str, task: Task) -> Run:
    options = f"-I{_emlearn().includedir}", f"-DEML_MAX_CLASSES={task.classes}"
    return run_c(source + _ENTRY.format(task.features), task.rows, "", *options)


def emlearn_bayes(task: Task) -> tuple[Run, Ints]:
    """Return its run, and the answers of the scikit-learn model that it was made from."""
    estimator = GaussianNB().fit(task.X, task.y)
    deviations = np.sqrt(estimator.var_)
    # What `emlearn.convert` does, less compiling the result for this computer.
    summaries = np.dstack([estimator.theta_, deviations, np.log2(deviations)])
    source = _emlearn().bayes.generate_c(summaries, "model")
    return _run_emlearn(source, task), estimator.predict(task.rows)


def emlearn_forest(task: Task) -> Run:
    forest = RandomForestClassifier(10, max_depth=8, random_state=0).fit(task.X, task.y)
    converted = _emlearn().convert(forest, method="inline", dtype="float")
    return _run_emlearn(converted.save(name="model", include_proba=False), task)
