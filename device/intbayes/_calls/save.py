"""Saves a model so that a power cut leaves the old one or the new one.

It writes a spare file, copies that over the model, and removes it. So one of the two is always
whole. Renaming would not do: FAT first deletes the target, and if cut it can leave two names
that share their clusters, so that the next save destroys both.
"""

import os

from .._parts import LOCK, part
from ..kernels.layout import SPARE_SUFFIX
from .section import statistics
from .undisturbed import undisturbed
from .write import own_sections, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._model import Model


def survivor(path: str) -> str:
    """Return the spare's path if it is whole and the model's own file is not, or else `path`."""
    try:
        os.stat(path + SPARE_SUFFIX)
    except OSError:
        return path
    return part("_calls.kept").survivor(path)


def save(model: "Model", path: str) -> None:
    with LOCK:
        # A handler's save in the middle of another would share its spare, so it waits its turn.
        paths, busy = [path], model._saving
        model._saving = (busy, paths)[not busy]
        if busy:
            busy.extend([path] * (path not in busy[1:]))
            return
        try:
            while paths:
                if model._learner:
                    _save([], model, paths[0])
                else:  # an ESP8266 has no room for this and a handler's first `learn`
                    undisturbed([], _save, [True], model, paths[0])
                paths.pop(0)
        finally:
            model._saving = None


def _save(direct: "list[bool]", model: "Model", path: str) -> None:
    spare = path + SPARE_SUFFIX
    with LOCK:
        if survivor(path) != path:  # the last save was cut, and its spare is the only copy
            _copy(direct, spare, path)
        while True:  # until no handler has begun to learn, or added a label, meanwhile
            learner, origin, labels = model._learner, model._origin, len(model.labels)
            header, sections = own_sections(model)
            if (model._learner, len(model.labels)) == (learner, labels):
                break
        if learner:
            # Only LDA has a projection and learns, and its learner writes its own section.
            own = model._projection and learner.section(labels)  # type: ignore[attr-defined]
            sections.append(own or statistics(learner, labels))
            sections += [(tag, len(data), (data,)) for tag, data in learner.others]
        old = origin and part("_calls.kept").add_kept(sections, origin, model.threshold)
        try:
            file = undisturbed(direct, open, spare, "wb")
            try:
                try:
                    digest = write(lambda x: undisturbed(direct, file.write, x), header, sections)
                finally:
                    undisturbed(direct, file.close)
            except BaseException:
                undisturbed(direct, os.remove, spare)
                raise
        finally:
            if old:
                old.close()
        if origin and origin[0] == path:  # a handler's first `learn` may find either file
            model._origin = ((path, origin[1] + digest), None)[not model._origin]
        _copy(direct, spare, path)
        if origin and origin[0] == path:
            model._origin = ((path, digest), None)[not model._origin]
        undisturbed(direct, os.remove, spare)


def _copy(direct: "list[bool]", source: str, target: str) -> None:
    with open(source, "rb") as reading:
        writing = undisturbed(direct, open, target, "wb")
        try:
            while chunk := reading.read(128):
                undisturbed(direct, writing.write, chunk)
        finally:
            undisturbed(direct, writing.close)
