"""The board's stream: the same features as the host, however the samples arrive."""

import struct
import sys

import numpy as np
import pytest

from intbayes.kernels import recipe1
from intbayes_host.modelfile.window_section import Window
from intbayes_host.windows import window_rows
from samples import EXTREME_FLOATS, EXTREME_INTS, model_of
from window_signals import mixed, motion_model, table_of


def on_host(model, samples):
    X, _ = window_rows(model, table_of([("any", samples)]))
    return list(zip(X.astype(int).tolist(), model.predict(X), strict=True))


def push_each(data, samples, forms):
    from array import array

    stream = loads(data).stream()
    windows = []
    for at, sample in enumerate(samples):
        form = forms[at % len(forms)]
        label = stream.push({"L": list, "T": tuple}.get(form, lambda s: array(form, s))(sample))  # noqa: B023
        if label is not None:
            windows.append((list(stream.features), label))
    return windows


def push_blocks(data, values, form, size):
    import struct
    from array import array

    stream = loads(data).stream()
    windows = []
    for at in range(0, len(values), size):
        block, order = values[at : at + size], None
        if form in ("big", "little"):
            order = form
            block = struct.pack("<>"[form == "big"] + "%dh" % len(block), *block)
            block = (bytes, bytearray, memoryview)[at // size % 3](block)
        elif form == "view":
            block = memoryview(array("h", block))
        elif form != "list":
            block = array(form, block)
        before = len(windows)
        last = stream.push_block(block, order, lambda y: windows.append((list(stream.features), y)))
        assert last == (windows[-1][1] if len(windows) > before else None)
    return windows


@pytest.mark.parametrize("length, hop", [(32, None), (5, 1), (16, 23)])
def test_ints_give_the_hosts_features_and_labels(runtime, length, hop):
    model, samples = motion_model(length, hop), mixed()
    assert runtime(push_each, model.data, samples.astype(int).tolist(), "LLThhif") == on_host(
        model, samples
    )


@pytest.mark.parametrize("unit", [1 / 8192, 9.81e-12, 3.3e20])
def test_floats_give_the_hosts_features_and_labels(runtime, unit):
    model = motion_model(unit=unit)
    samples = (mixed() * unit).astype(np.float32).astype(float)
    windows = runtime(push_each, model.data, samples.tolist(), "LTffd")
    assert windows == on_host(model, samples)
    assert {label for _, label in windows} == set(model.labels)


@pytest.mark.parametrize("form", ["big", "little", "list", "view", "h", "i", "f"])
def test_blocks_report_every_window(runtime, form):
    model, samples = motion_model(), mixed()
    values = samples.astype(int).ravel().tolist()
    for size in 3 * 7, 3 * 100:
        assert runtime(push_blocks, model.data, values, form, size) == on_host(model, samples)


@pytest.mark.parametrize("unit", [1e-9, 1 / 8192, 300, 1e9])
def test_bytes_are_scaled_and_clamped_like_numbers(runtime, unit):
    model = motion_model(8, None, unit)
    samples = np.random.default_rng(0).choice([-32768, -777, -1, 0, 1, 999, 32767], (40, 3))
    windows = runtime(push_blocks, model.data, samples.ravel().tolist(), "big", 30)
    assert windows == on_host(model, samples)


def test_extreme_and_missing_readings_match_the_host(runtime):
    model = motion_model(8)
    pool = [*EXTREME_FLOATS, *EXTREME_INTS, 2**80]
    samples = [
        [pool[at] for at in row]
        for row in np.random.default_rng(0).integers(len(pool), size=(90, 3))
    ]
    samples[20][1], samples[25][0], samples[26][2], samples[60] = None, np.nan, None, [None] * 3
    assert runtime(push_each, model.data, samples, "LT") == on_host(model, np.array(samples, float))


def test_features_match_their_definitions():
    samples = mixed(128)
    recipe = Window(128, 128, list("xyz"), [(6, 1000)] * 3)
    features = recipe.describe(samples, np.array([0, 128, 256])).reshape(3, 3, 5)
    counts = 64 * samples.reshape(3, 128, 3).transpose(0, 2, 1)
    centred = counts - counts.mean(axis=2, keepdims=True)
    deviation = np.log2(1 + np.abs(centred).mean(axis=2))
    span = np.log2(1 + np.ptp(counts, axis=2))
    movement = np.log2(1 + np.abs(np.diff(counts)).sum(axis=2) / 128)
    assert (features[..., 0] == np.floor(counts.mean(axis=2)) - 1000).all()
    assert (features[..., 1] == np.diff(centred > 0).sum(axis=2)).all()
    logs = np.stack([deviation, span - deviation, movement - deviation], axis=2)
    assert np.abs(features[..., 2:] - 1024 * logs).max() < 3


@pytest.mark.parametrize("length", [4, 1000, 4096])
def test_widest_windows_stay_within_small_ints(length):
    # A desktop's ints have 63 bits, so neither a result nor a locked heap would show an overflow.
    largest = 0

    def watch(frame, event, value):
        nonlocal largest
        if frame.f_code.co_filename == recipe1.__file__:
            largest = max([largest] + [abs(v) for v in frame.f_locals.values() if type(v) is int])
            return watch

    square, spike = np.resize([1e12, -1e12], length), np.append(-1e12, np.full(length - 1, 1e12))
    recipe = Window(length, 1, ["a", "b"], [(0, 1 - 2**29)] * 2)
    tracer = sys.gettrace()
    sys.settrace(watch)
    try:
        features = recipe.describe(np.column_stack([square, spike]), np.array([0]))[0]
    finally:
        sys.settrace(tracer)
    assert 2**29 < largest < 2**30 and np.abs(features).max() < 2**30
    assert features[1] == length - 1 and abs(features[2] - 29 * 1024) < 3


def test_steady_state_allocates_nothing(micro):
    def run(data):
        from array import array

        import micropython

        model = loads(data)
        values = [at * at % 999 for at in range(30)]
        counts = []
        for name, arguments in (
            ("push", ([1, 2, 3],)),
            ("push", ((1.5, 2, 3),)),
            ("push", (array("f", (1, 2, 3)),)),
            ("push", (array("h", (1, 2, 3)),)),
            ("push_block", (values,)),
            ("push_block", (array("f", values),)),
            ("push_block", (array("h", values),)),
            ("push_block", (memoryview(array("h", values)),)),
            ("push_block", (bytes(array("h", values)), "big")),
            ("push_block", (memoryview(bytes(array("h", values))), "big")),
        ):
            push, first = getattr(model.stream(), name), arguments[0]
            count = 0
            for at in range(200):
                if at == 40:
                    count = 0
                    micropython.heap_lock()
                label = push(first, arguments[1]) if len(arguments) > 1 else push(first)
                count += label is not None
            micropython.heap_unlock()
            counts.append(count)
        return counts

    assert micro(run, motion_model().data) == [10] * 4 + [100] * 6


def test_reset_starts_a_whole_window_and_streams_are_separate(runtime):
    def run(data):
        model = loads(data)
        one, other = model.stream(), model.stream()
        one.push_block([5] * 3 * 40)
        one.reset()
        other.push_block([9] * 3 * 31)
        ends = [at for at in range(50) if one.push([at, 0, 0]) is not None]
        return ends, model.classify(one.features), other.push([9, 9, 9]) is not None

    assert runtime(run, motion_model().data) == ([31, 47], None, True)


def test_bad_samples_are_refused_and_change_nothing(runtime):
    def run(data):
        stream = loads(data).stream()
        errors = [raised(stream.push, x) for x in ([1, 2], (1, 2, 3, 4), [1, "2", 3], 7)]
        for arguments in (
            ([1, 2, 3, 4],),
            (bytes(7), "big"),
            (bytes(6),),
            (memoryview(bytes(6)),),
            (bytes(6), ">"),
            ([1, 2, 3], "big"),
            ("abc",),
        ):
            errors.append(raised(stream.push_block, *arguments))
        return errors, [at for at in range(33) if stream.push([0, 0, 0]) is not None]

    errors, ends = runtime(run, motion_model().data)
    assert ends == [31]
    assert [message for _, message in errors] == [
        "expected 3 readings, got 2",
        "expected 3 readings, got 4",
        "reading 1 is a str, not a number",
        "readings must be a list, tuple or array, not int",
        "a block must hold whole samples of 3 readings, not 4",
        "a block must hold whole samples of 6 bytes, not 7",
        "a block of bytes needs its byte order, 'big' or 'little'",
        "a block of bytes needs its byte order, 'big' or 'little'",
        "the byte order must be 'big' or 'little'",
        "a byte order is for bytes, not for a list",
        "a block must be a list, tuple, array or bytes, not str",
    ]


def test_unfit_recipes_are_refused(runtime):
    def run(data, recipes):
        messages = []
        for recipe in recipes:
            model = loads(data)
            model._recipe = recipe
            messages.append(raised(lambda: model.stream())[1])  # noqa: B023
        return messages

    model = motion_model()
    good = model.sections.window.to_bytes()
    headers = (0, 3, 32, 16), (1, 2, 32, 16), (1, 3, 3, 1), (1, 3, 4097, 1), (1, 3, 32, 0)
    recipes = [struct.pack("<BBHH", *header) + good[6:] for header in headers]
    recipes += [good[:-5] + struct.pack("<bi", *axis) for axis in ((127, 0), (-99, 0), (0, 2**29))]
    recipes += [good[:1], good[:-1], good[:-5], good + good[-5:]]
    *unfit, newer, absent = runtime(run, model.data, [*recipes, b"\3" + good[1:], None])
    assert set(unfit) == {"this model's window recipe does not fit it; train it again"}
    assert "upgrade" in newer and "has no windows" in absent


def test_window_code_loads_only_when_used(micro):
    def run(plain, windowed):
        def loaded():
            return [name for name in sys.modules if "stream" in name or "native" in name]

        loads(plain).predict([1, 2, 3, 4])
        before = loaded()
        loads(windowed).stream().push([1, 2, 3])
        return before, "intbayes._calls.stream" in loaded()

    assert micro(run, model_of("iris").data, motion_model().data) == ([], True)
