"""Every kind and call against CPython, and what only a chip shows: heap, stack and interrupts."""

import pytest

from intbayes_host.board import BoardError
from intbayes_host.costs import chip_for, heap_bytes
from intbayes_host.deploying.verify import require_heap
from intbayes_host.modelfile.events import find_events
from samples import model_of
from window_signals import gestures, words

KINDS = "nb", "mixture", "lda", "qda", "offset", "learned"


def every_call(path, kernel):
    from array import array

    import intbayes

    model = intbayes.load(path, kernel)
    start = 10**9 if "offset" in path else 0
    rows = [start + 6, 2.75, 5, 1.5], (start + 5, 3, 1, 0), array("f", [0, -8, 1e9, 0.125])
    rows += array("h", [7, 3, 6, 2]), bytearray([6, 3, 4, 1]), [2**40, 1, True, 0]
    if model.kind in ("nb", "mixture"):
        rows += ([start + 6, None, 5, float("nan")],)
    found = [model.bind(x)() for x in rows]
    for name in "predict", "classify", "distance", "predict_proba", "scores":
        found.append([getattr(model, name)(x) for x in rows])
    return found


@pytest.mark.parametrize("kernel", [None, "bytecode"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_and_call(bench, on_host, kind, kernel):
    assert bench(every_call, f"{kind}.ib", kernel) == every_call(f"{kind}.ib", None)


def test_machine_code_runs_wherever_the_firmware_can_load_it(bench):
    def kernel():
        import intbayes

        model = intbayes.load("nb.ib")
        model.classify([0] * 4)
        return model.kernel, model.kernel_reason

    name, reason = bench(kernel)
    if bench.board.facts.arch and not any(
        chip in bench.board.facts.machine for chip in ("C2", "S2")
    ):
        assert (name, reason) == ("native", "the fastest here")
    else:
        assert name == "native" or reason.startswith("no machine code: ")


def learn_and_save(path, kernel=None):
    import intbayes

    model = intbayes.load(path) if path else intbayes.new(["r", "g", "b"], kernel)
    width = 30 if path else 3
    for step in range(24):
        model.learn([step % 2 * 40 + (step + at) * 7 % 5 for at in range(width)], step % 2)
    x = [41] * width
    found = model.predict(x), model.classify(x), model.predict_proba(x)
    model.save("learned-here.ib")
    model = None
    return found, intbayes.load("learned-here.ib").predict(x)


@pytest.mark.parametrize("path, kernel", [(None, None), (None, "bytecode"), ("30x2.ib", None)])
def test_learning_and_saving(bench, on_host, path, kernel):
    assert bench(learn_and_save, path, kernel) == learn_and_save(path)


def learn_a_file():
    import intbayes

    model = intbayes.new(["red", "green", "blue"])
    found = model.learn_csv("fruit.csv"), model.predict([1800, 650, 400])
    model.save("fruit-here.ib")
    return found


def test_learning_a_file(bench):
    assert bench(learn_a_file) == (60, "apple")


def stream_windows():
    import struct

    import intbayes

    stream, found = intbayes.load("windows.ib").stream(), []
    for at in range(96):
        sample = [at * 37 % 101 - 350, at * 59 % 127 + 440, at * 83 % 131 + 8130]
        if at < 48:
            label = stream.push(sample)
        else:
            label = stream.push_block(struct.pack(">3h", *sample), "big")
        if label is not None:
            found.append((at, label, list(stream.features)))
    return found


def test_a_stream(bench, on_host):
    assert bench(stream_windows) == stream_windows() != []


def stream_events(name, size):
    import intbayes

    block, found = bytearray(size), []
    stream = intbayes.load(name + ".ib").stream()
    with open(name + ".raw", "rb") as file:
        while file.readinto(block) == size:
            label = stream.push_block(block, "little")
            if label is not None:
                found.append((label, sum(stream.features)))
    return found


@pytest.mark.parametrize("signal", [gestures, words])
def test_events(bench, signal):
    model, samples, _ = signal()
    if bench.platform == "esp8266" and signal is words:  # sound needs a larger chip
        with pytest.raises(BoardError, match="bytes of heap"):
            require_heap(bench.board, model)
        return
    size = 2 * samples.shape[1] * model.sections.window.step
    expected = [(model.labels[e.label], int(e.features.sum())) for e in find_events(model, samples)]
    assert bench(stream_events, signal.__name__, size) == expected != []


def by_name():
    import intbayes

    model = intbayes.load("named.ib")
    found = [model.predict({name: -40, "unknown": 1}) for name in model.features[:4]]
    return found, model.predict({})


def test_readings_by_name(bench, on_host):
    assert bench(by_name) == by_name()


def teach_lda():
    import intbayes

    model = intbayes.load("iris-lda.ib")
    for step in range(5):
        model.learn([2 + step / 8, 6, 1, 3 - step / 8], "new")
    found = model.predict([2, 6, 1, 3]), model.predict([5, 3.5, 1.5, 0.25])
    model.save("taught-here.ib")
    model = None
    return found, intbayes.load("taught-here.ib").predict([2, 6, 1, 3])


def test_teaching_lda(bench, on_host):
    found = bench(teach_lda)
    assert found == teach_lda() and found[1] == "new"


def test_the_heap_is_within_the_estimate(bench):
    def kept():
        import gc

        gc.collect()
        before = gc.mem_alloc()
        import intbayes

        model = intbayes.load("30x2.ib")
        model.predict([0] * 30)

        def collect(depth):  # old words on the stack pass for pointers, but not at every depth
            sorted([1.5, str(depth / 3) > ""])
            gc.collect()
            if depth:
                collect(depth - 1)
            gc.collect()

        collect(8)
        return model.kernel, gc.mem_alloc() - before

    kernel, used = bench(kept)
    estimate = heap_bytes(model_of("breast_cancer"), chip_for(bench.platform))
    # A stale pointer can keep the loader's constants. Bytecode kernels stay with their planner.
    assert estimate // 2 < used < estimate + (3000 if kernel == "native" else 16000)


@pytest.mark.parametrize("call", ["predict", "classify", "stream", "learn", "save"])
def test_a_first_call_leaves_stack_for_the_program(bench, call):
    def nested(depth, call):
        if depth:
            return nested(depth - 1, call)
        import intbayes

        model = intbayes.load("windows.ib" if call == "stream" else "nb.ib")
        if call == "stream":
            return model.stream().push([0, 0, 0]) is None
        if call in ("learn", "save"):
            model.learn([5, 3, 1, 0], "setosa")
        if call == "save":
            model.save("deep.ib")
        return (model.classify if call == "classify" else model.predict)(
            [5, 3, 1, None]
        ) == "setosa"

    assert bench(nested, 3, call)


def test_a_handler_that_learns_during_save(bench):
    def interrupted():
        import micropython

        import intbayes

        model, state = intbayes.load("nb.ib"), [0, 0]  # points to wait, and rows learned

        def handler(_):
            if state[0]:
                state[0] -= 1
                if state[0]:
                    micropython.schedule(handler, 0)
                else:
                    model.learn([5, 3, 1, 0], "setosa")
                    state[1] += 1

        for wait in range(1, 200, 13):
            state[0] = wait
            micropython.schedule(handler, 0)
            model.save("busy.ib")
            state[0] = 0
            with open("next.txt", "w") as file:
                file.write(str(wait))
            with open("next.txt") as file:
                assert file.read() == str(wait)
        model = None
        return state[1] > 5, intbayes.load("busy.ib").predict([5, 3, 1, 0])

    assert bench(interrupted) == (True, "setosa")


def test_a_long_run_beside_a_timer_and_a_thread(bench):
    def soak(rounds):
        import sys
        import time

        import intbayes

        model = intbayes.load("lda.ib")
        rounds //= 1 if model.kernel == "native" else 100
        rows = [5.0, 3.5, 1.5, 0.25], [7, 3, 6, 2], (6.0, 2.75, 4.25, 1.25)
        calls = model.predict, model.classify, model.predict_proba
        expected = [[call(x) for call in calls] for x in rows]
        runs, wrong, done = [0, 0, 0], [0, 0, 0], [False]

        def check(who):
            runs[who] += 1
            wrong[who] += [call(rows[who]) for call in calls] != expected[who]
            if who != 1 and runs[who] % (rounds // 10) == 0:
                time.sleep_ms(20)  # old firmware on one core changes threads only in a sleep

        def other():
            try:
                while not done[0]:
                    check(2)
            finally:
                done.append(done[0])  # False if it failed

        timer = None
        if sys.platform in ("esp8266", "esp32", "rp2"):
            from machine import Timer

            timer = Timer(0 if sys.platform == "esp32" else -1)
            soft = (
                {"hard": False}
                if "rp2" in sys.platform and sys.implementation.version >= (1, 26)
                else {}
            )
            timer.init(period=5, callback=lambda _: check(1), **soft)
        if sys.platform in ("esp32", "linux", "darwin"):
            import _thread

            if model.kernel == "bytecode" and sys.platform == "esp32":
                _thread.stack_size(16384)
            _thread.start_new_thread(other, ())
        else:
            done.append(True)
        try:
            for _ in range(rounds):
                check(0)
        finally:
            done[0] = True
            if timer:
                timer.deinit()
            while len(done) < 2:
                time.sleep_ms(5)
        return runs, wrong, done

    runs, wrong, done = bench(soak, 50_000)
    assert (wrong, done) == ([0, 0, 0], [True, True])
    assert runs[1] > 10 or bench.board.facts.simulated
    assert runs[2] > 10 or bench.platform not in ("esp32", "linux", "darwin")
