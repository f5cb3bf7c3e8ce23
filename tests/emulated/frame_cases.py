"""Calls of the kernels of version 2 of the recipe."""

from array import array

from ingredients import fixed_plan, on_board
from kernel_cases import family
from outcomes import Direct, Planned, Spy

from intbayes._calls.frames import Signal
from intbayes._calls.framing import Framing, fft_area
from intbayes._calls.plans import lanes_table
from intbayes.kernels import layout
from intbayes.kernels.layout import POINT_BIAS, SAMPLE_LIMIT
from intbayes.kernels.recipe2 import measure, summarize
from intbayes_host.modelfile.window_section import Framed, Spans
from samples import table
from tools.emulation.plans import method_plan

_RING = 24


def _readings(rng, count):
    most = rng.choice([0, 1, 300, SAMPLE_LIMIT])
    return rng.choices([-most, most] if rng.random() < 0.4 else range(-most, most + 1), k=count)


def _signal(rng, size=16, trigger=layout.EACH_WINDOW, axes=2):
    """Return a stream in the middle of its work, whose other kernels are spies."""
    edges = (1, *sorted(rng.sample(range(2, size // 2), rng.choice([0, 3]))), size // 2)
    scales = [(rng.choice([-22, -3, 0, 2, 9, 13]), rng.randint(-999, 999)) for _ in range(axes)]
    shape = dict(size=size, step=size // 2, segments=3, statistics=True, edges=edges)
    spans = Spans(trigger, 3, 12, 4, _RING, 500, 1)
    recipe = Framed(10 * size, size - 3, ["x"] * axes, scales, spans=spans, **shape)
    width = len(recipe.features)
    state = Framing(recipe.to_bytes(), width).state
    state[layout.FRAMES_AT], state[layout.RUN_DUE] = rng.randrange(size), rng.choice([1, 1, 5])
    state[layout.FRAMES_NEWEST] = rng.choice([0, 5, _RING - 1]) * state[layout.FRAMES_WIDTH]
    state[layout.RUN_SEEN], state[layout.RUN_PHASE] = rng.choice([2, _RING]), rng.randrange(2)
    answer = rng.choice([700, 700, 1001, 9000]) << layout.LABEL_BITS | rng.choice([0, 0, 1])
    spies = {name: Spy([None]) for name in ("measure", "summarize", "spectrum", "describe")}
    spies |= {"predict": Spy(["wave"]), "trigger": _Deaf([])}
    return Signal(
        state=state,
        samples=array("i", _readings(rng, axes * size)),
        frames=array("i", _readings(rng, state[layout.FRAMES_END])),
        area=fft_area(size, edges),
        features=array("i", [0] * width),
        trial=array("i", [0] * width),
        weigh=Spy([answer]),
        store=_Deaf([]),
        answer=[0],
        far=9000,
        threshold=[rng.choice([1000, 1000.5, 10**6])],
        **spies,
    )


@family
def frames_and_bands(rng):
    for size in (16, 32, 256, 1024) * 4:
        signal = _signal(rng, size, axes=1 + (size < 1024))
        state, samples, frames = signal.state, signal.samples, signal.frames
        yield Direct("measure", (state[:], samples))
        measure(state, samples)
        yield Direct("summarize", (state, frames[:]))
        summarize(state, frames)
        yield Direct("spectrum", (state, samples, frames, signal.area))
        count = rng.randint(1, _RING)
        yield Direct("describe", (state, frames, signal.features, _RING - 1, count))


@family
def samples_into_frames(rng):
    for number in range(16):
        signal, name = _signal(rng), "recipe2" if number else "relay"
        plan = fixed_plan(lanes_table([POINT_BIAS] * 2), ("recipe2", name, signal, True))
        x = [None, 1] if number == 1 else [rng.choice([7, -(2**29), 2**29]), -3]
        yield Planned(plan, x)
        count, width = rng.choice([0, 1, 40]), rng.choice([2, 4])
        block, each = bytearray(rng.randbytes(2 * width * count + 1)), rng.choice([None, Spy([0])])
        yield Direct("feed_words", (signal, each, block, count, width, number % 2))


class _Deaf(Spy):
    """For a function whose arguments hold that very function."""

    def __call__(self, *arguments):
        return len(arguments)


@family
def triggers(rng):
    for trigger, name in enumerate(("each_window", "after_pause", "best_match")):
        for _ in range(60 if trigger else 6):
            signal = _signal(rng, trigger=trigger)
            state = signal.state
            for row in range(0, len(signal.frames), state[layout.FRAMES_WIDTH]):
                signal.frames[row] = rng.choice([400, 600, 900, 2500])
            state[layout.RUN_AGE] = rng.choice([0, 1, 4, 10, 10, 12 if trigger > 1 else _RING - 1])
            state[layout.RUN_BEST], state[layout.RUN_COUNT] = rng.choice([600, 2500]), 5
            state[layout.RUN_REST], state[layout.RUN_TURN] = (
                rng.choice([0, 3, 3, 20]),
                rng.randrange(3),
            )
            yield Direct(name, (signal,))


@family
def weighing(rng):
    X, y = table("iris")
    for kind in layout.KINDS:
        plan = method_plan(on_board(X, y, kind), "weigh")
        for factor in 1, 1.5, 4, 1000:
            yield Planned(plan, array("f", rng.choice(X) * factor))
