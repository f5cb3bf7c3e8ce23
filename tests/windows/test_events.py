"""One label for each gesture or word, on the board and on the host."""

from dataclasses import replace

import numpy as np
import pytest

from intbayes.kernels.layout import AFTER_PAUSE, BEST_MATCH
from intbayes_host.errors import InputError
from intbayes_host.modelfile.events import find_events
from intbayes_host.report.signal_charts import signal_charts
from intbayes_host.training import Settings
from intbayes_host.training.events import EventOptions, train_events
from intbayes_host.windows.advice import advice
from window_signals import (
    PITCHES,
    TURNS,
    gesture,
    gesture_training,
    gestures,
    table_of,
    takes_table,
    word,
    word_training,
    words,
)


def test_the_trigger_suits_the_takes_and_order_tells_a_circle_from_its_reverse():
    for training, trigger in (gesture_training(), BEST_MATCH), (word_training(), AFTER_PAUSE):
        assert training.model.sections.window.spans.trigger == trigger
        assert training.evaluation.accuracy == 1
        assert training.stream.found >= training.stream.takes - 1 and not training.stream.false


@pytest.mark.parametrize("stream", [gestures, words])
def test_a_board_gives_the_hosts_events(runtime, stream):
    def run(data, block, size):
        stream, found = loads(data).stream(), []
        for at in range(0, len(block), size):
            label = stream.push_block(block[at : at + size], "little")
            if label is not None:
                found.append((label, (at + size) // (2 * stream.axes), list(stream.features)))
        return found

    model, samples, labels = stream()
    events = find_events(model, samples)
    assert [model.labels[event.label] for event in events] == labels
    size = 2 * samples.shape[1] * model.sections.window.step
    expected = [(model.labels[e.label], e.given, e.features.tolist()) for e in events]
    assert runtime(run, model.data, samples.astype("<i2").tobytes(), size) == expected


@pytest.mark.parametrize("stream", [gestures, words])
def test_a_running_stream_allocates_nothing(micro, stream):
    def run(data, block):
        import micropython

        stream, found = loads(data).stream(), [None]
        sample = [30_000] * stream.axes
        stream.push_block(block, "little")
        micropython.heap_lock()
        stream.reset()
        found[0] = stream.push_block(block, "little")
        for _ in range(600):
            stream.push(sample)
        micropython.heap_unlock()
        return found[0]

    model, samples, labels = stream()
    assert micro(run, model.data, samples.astype("<i2").tobytes()) == labels[-1]


@pytest.mark.parametrize("trained", [gesture_training, word_training])
def test_a_take_has_the_features_that_training_gave_it(runtime, trained):
    def run(data, block):
        stream = loads(data).stream()
        empty = raised(stream.take)
        stream.push_block(block, "little")
        return empty[1], list(stream.take())

    training = trained()
    take = training.table.X[: training.table.recordings[1]]
    empty, features = runtime(run, training.model.data, take.astype("<i2").tobytes())
    assert "a take needs at least" in empty and features == training.data.X[0].tolist()


def test_a_louder_room_and_a_long_noise_do_not_deafen_it():
    rng, model = np.random.default_rng(1), word_training().model
    parts = [word("", rng, 50_000) * 4, word("yes", rng), word("", rng, 50_000) * 300]
    events = find_events(model, np.vstack([*parts, word("", rng), word("no", rng)]))
    assert [model.labels[event.label] for event in events] == ["yes", "no"]


def test_silence_a_constant_axis_a_gap_and_a_tiny_take_still_train():
    table = takes_table(gesture, TURNS, 8, 100)
    table.X[:, 2], table.X[:200], table.X[250, 0] = 7, 0, np.nan
    training = train_events(replace(table, pauses=[402]), None, Settings(), EventOptions())
    assert sum(training.takes) == 16 and "1 of the takes lack a reading" in table.notes[0]


def test_unfit_takes_are_explained():
    table = takes_table(gesture, TURNS, 2, 100)
    for broken, background, message in (
        (table, "still", "--background 'still' is none of"),
        (replace(table, pauses=range(800)), None, "at least 4 samples"),
        (replace(table, rates={"a": 100, "b": 200}), None, "cannot mix rates"),
        (table_of([("idle", table.X)]), "idle", "not the background"),
        (takes_table(gesture, TURNS, 2, 100, 2000), None, "10 times.*give --background 'idle'"),
    ):
        with pytest.raises(InputError, match=message):
            train_events(broken, None, Settings(), EventOptions(background))


def test_recordings_get_advice_and_single_rows_none():
    table = replace(takes_table(gesture, TURNS, 3, 100), rates={})
    assert "--events" in advice(table)[0]
    assert not advice(replace(table, X=np.random.default_rng(0).permutation(table.X)))


def test_the_report_draws_traces_in_seconds_and_spectra_in_hertz():
    training = gesture_training()
    table = replace(training.table, labels=["<b>", *training.table.labels[1:]])
    traces = signal_charts(replace(training, table=table), ["red"])
    assert traces.count("<polyline") == 6 * 2 and ">2 s<" in traces and "&lt;b&gt;" in traces
    spectra = signal_charts(word_training(), ["red"])
    assert spectra.count("<polyline") == len(PITCHES) and ">8000 Hz<" in spectra


def test_a_new_gesture_is_learned_from_takes(runtime):
    def run(data, takes, block):
        model = loads(data)
        stream, found = model.stream(), []
        for take in takes:
            stream.push_block(take, "little")
            model.learn(stream.take(), "upside down")
        stream.push_block(block, "little", found.append)
        return found

    table, rng = takes_table(gesture, TURNS, 20, 100, background=900), np.random.default_rng(2)
    model = train_events(table, None, Settings("nb"), EventOptions("idle")).model
    takes = [-gesture("clockwise", rng) for _ in range(12)]
    samples = np.vstack([gesture("idle", rng), takes[0], gesture("idle", rng)])
    *takes, block = (part.astype("<i2").tobytes() for part in (*takes, samples))
    assert runtime(run, model.data, takes, block) == ["upside down"]


def test_takes_without_any_rest_around_them_are_found_in_a_stream():
    def circle(label, rng):
        turn = np.linspace(0, 2 * np.pi, rng.integers(40, 70))
        return np.c_[np.sin(turn), label * np.cos(turn) + rng.normal(0, 0.03, len(turn))]

    table = takes_table(circle, [1, 2], 30, 100)
    score = train_events(table, None, Settings(), EventOptions(trigger=AFTER_PAUSE)).stream
    assert score.found >= score.takes - 2
