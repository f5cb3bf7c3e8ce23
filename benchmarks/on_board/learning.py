# Times learning, once each label has had its first row.
import gc
from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .timing import EMPTY, TRIES, report, settled, timer


def main(names: "list[str]", ways: "list[str]") -> None:
    import intbayes

    learn, predict = timer("model.learn(x, y)"), timer("model.predict(x)")
    for name in names:
        model = intbayes.load(name + ".ib")
        row = array("f", range(len(model.features)))
        total = 0.0
        with open(name + ".rows", "rb") as file:
            labels = [model.predict(row) for _ in range(20) if file.readinto(row)]
            file.seek(0)
            for label in labels:
                file.readinto(row)
                x = list(row)
                model.learn(x, label)  # which may load code, or rescale the label's sums
                gc.collect()
                total += settled([learn(model, x, label) for _ in range(TRIES)])
        report(name, "learn", total / len(labels) - EMPTY, model)
        times = []
        for _ in range(TRIES):
            model.learn(x, label)
            gc.collect()
            times.append(predict(model, x))
        report(name, "rebuild", settled(times) - EMPTY, model)
