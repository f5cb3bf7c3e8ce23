"""Saving on the board, power cuts, and the statistics in the file."""

import struct
from hashlib import sha256

import pytest

import intbayes
import intbayes_host
from intbayes_host.dataset import dataset
from intbayes_host.kinds.nb import fit_naive_bayes
from intbayes_host.modelfile.board_code import read_sections
from intbayes_host.training.serialize import serialize
from samples import fit_classes, model_of, table

SMALL = {"a": [[0], [2]], "b": [[10], [12]]}


@pytest.mark.parametrize("kind", ["nb", "mixture", "lda", "qda"])
def test_a_model_that_has_not_learned_is_saved_whole(runtime, tmp_path, kind):
    def copy(data):
        loads(data).save("a.ib")
        model = intbayes.load("a.ib")
        model.save("a.ib")
        model.save("b.ib")

    trained = intbayes_host.fit(*table("iris"), kind)
    runtime(copy, trained.data)
    assert (tmp_path / "b.ib").read_bytes() == trained.data
    assert not trained.learned and trained.counts == (
        [50, 50, 50] if kind in ("nb", "lda") else None
    )
    assert not list(tmp_path.glob("*.saving"))


def test_learning_goes_on_across_saves(runtime, tmp_path):
    def learn(X, y):
        models = [intbayes.new(["a", "b", "c", "d"], KERNEL) for _ in range(2)]
        for at, x in enumerate(X):
            for model in models:
                model.learn(x, y[at])
            if at % 10 == 0:
                models[0].save("m.ib")
                models[0] = intbayes.load("m.ib", KERNEL)
        models[0].save("m.ib")
        return [([model.predict_proba(x) for x in X], model.threshold) for model in models]

    X, y = table("iris")
    saved, unbroken = runtime(learn, X.tolist(), y.tolist())
    assert saved == unbroken
    pulled = intbayes_host.load(tmp_path / "m.ib")
    assert pulled.learned and pulled.counts == [50, 50, 50]
    assert pulled.predict(X) == model_of("iris").predict(X)


def test_the_window_recipe_priors_and_a_set_threshold_survive(tmp_path):
    X, y = table("iris")
    data = dataset(X, y, [0, 1, 2], list("abcd"))
    gaussians = fit_naive_bayes(data, data.class_counts() / 150)
    model = intbayes.loads(serialize(gaussians, [0, 1, 2], list("abcd"), 1, b"\1xy", True).data)
    for _ in range(3):
        for x in X[y == 1]:
            model.learn(x, 1)
        model.threshold = 1234
        model.save(tmp_path / "m.ib")
        model = intbayes.load(tmp_path / "m.ib")
    assert (model._recipe, model.threshold) == (b"\1xy", 1234)
    assert model.predict_proba([None] * 4) == pytest.approx([32768 / 3] * 3, abs=100)


def test_the_file_of_a_30_by_2_model_is_small():
    assert len(model_of("breast_cancer").data) < 2500


def test_an_empty_model_is_not_saved(tmp_path):
    with pytest.raises(ValueError, match="learned nothing yet"):
        intbayes.new(["x"]).save(tmp_path / "m.ib")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("gone", [False, True])
def test_a_changed_or_vanished_file_is_named(tmp_path, gone):
    path = tmp_path / "m.ib"
    fit_classes(SMALL).save(path)
    model = intbayes.load(path)
    path.unlink() if gone else model_of("iris").save(path)
    for call in lambda: model.learn([1], "a"), lambda: model.save(tmp_path / "other.ib"):
        with pytest.raises(ValueError, match="m.ib has changed or gone"):
            call()
    assert model.predict([1]) == "a" and not list(tmp_path.glob("other*"))


@pytest.mark.parametrize(
    ("at", "patch"),
    [
        (0, b"\x08"),  # an unknown flag
        (0, b"\x02"),  # fixed priors, all 0
        (1, b"\x00"),  # a precision
        (2, bytes(16)),  # no rows
        (18 + 12, struct.pack("<h", 32767)),  # a mean's exponent
        (18 + 18, struct.pack("<h", 300)),  # a variance's
    ],
)
def test_bad_statistics_are_refused_despite_a_right_checksum(at, patch):
    data = bytearray(fit_classes(SMALL).data[:-8])
    at += data.index(b"STAT") + 8
    data[at : at + len(patch)] = patch
    model = intbayes.loads(data + sha256(data).digest()[:8])
    with pytest.raises(ValueError, match="do not fit together"):
        model.learn([1], "a")
    assert model.predict([1]) == "a"


def cut_every_write(filesystem, neighbours):
    """Return, for each cut of a save and then each cut of the next, the labels that load."""
    import vfs

    class Flash:
        def __init__(self, data):
            self.data, self.writes_left = bytearray(data), -1

        def readblocks(self, block, buffer, offset=0):
            buffer[:] = self.data[512 * block + offset : 512 * block + offset + len(buffer)]

        def writeblocks(self, block, buffer, offset=0):
            for at in range(0, len(buffer), 512):
                part = buffer[at : at + 512]
                start = 512 * block + offset + at
                if self.writes_left:  # after the cut, nothing reaches the flash
                    self.writes_left -= 1
                    self.data[start : start + len(part)] = part

        def ioctl(self, request, block):
            if request == 6:
                self.writeblocks(block, b"\xff" * 512)
            return {4: len(self.data) // 512, 5: 512}.get(request, 0)

    def mounted(data):
        raised(vfs.umount, "/flash")
        flash = Flash(data)
        vfs.mount(getattr(vfs, filesystem)(flash), "/flash")
        return flash

    def cuts(data, label):
        """Yield the volume after each possible cut of a save that adds this label."""
        for writes in range(1000):
            flash = mounted(data)
            model = intbayes.load("/flash/model.ib", KERNEL)
            model.learn([len(model.labels)] * 8, label)
            flash.writes_left = writes
            raised(model.save, "/flash/model.ib")
            mounted(flash.data)
            yield flash.data, "".join(intbayes.load("/flash/model.ib", KERNEL).labels)
            if flash.writes_left:
                return

    flash = Flash(b"\xff" * 512 * 64)
    getattr(vfs, filesystem).mkfs(flash)
    flash = mounted(flash.data)
    model = intbayes.new(list("abcdefgh"), KERNEL)
    for label in "ab":
        model.learn([9] * 8, label)
    model.save("/flash/model.ib")
    for number in range(neighbours):  # so that the spare is listed in another sector
        open("/flash/%d" % number, "w").close()
    return [
        (first, [second for _, second in cuts(data, "d")]) for data, first in cuts(flash.data, "c")
    ]


@pytest.mark.parametrize(
    ("filesystem", "neighbours"), [("VfsLfs2", 0), ("VfsFat", 0), ("VfsFat", 20)]
)
@pytest.mark.parametrize("micro", ["native"], indirect=True)
def test_a_power_cut_leaves_the_old_model_or_the_new(micro, filesystem, neighbours):
    found = micro(cut_every_write, filesystem, neighbours)
    firsts = [first for first, _ in found]
    assert len(found) > 10 and firsts == sorted(firsts) and set(firsts) == {"ab", "abc"}
    for first, seconds in found:
        assert seconds == sorted(seconds) and set(seconds) == {first, first + "d"}


@pytest.mark.parametrize("learns", [False, True])
def test_a_threshold_that_a_file_cannot_hold_saturates(runtime, learns):
    def saved(data, learns):
        model, found = loads(data), []
        if learns:
            model.learn([1], "a")
        for model.threshold in 2**32, 2**70, 1e12, float("inf"), 1234.75, -1, -float("inf"):
            model.save("m.ib")
            found.append(intbayes.load("m.ib").threshold)
        return found

    assert runtime(saved, fit_classes(SMALL).data, learns) == [2**32 - 1] * 4 + [1234, 0, 0]


@pytest.mark.parametrize("learns", [False, True])
def test_the_rate_and_unknown_sections_survive(runtime, tmp_path, learns):
    def twice(data, learns):
        model = loads(data)
        for _ in range(2):
            if learns:
                model.learn([1], "c")
            model.save("m.ib")
            model = intbayes.load("m.ib", KERNEL)

    extra = {b"RATE": b"50", b"WHAT": bytes(range(256)) * 2, b"NONE": b""}
    data = fit_classes(SMALL).data[:-8]
    data += b"".join(struct.pack("<4sI", tag, len(body)) + body for tag, body in extra.items())
    runtime(twice, data + sha256(data).digest()[:8], learns)
    assert extra.items() <= read_sections((tmp_path / "m.ib").read_bytes()).items()
