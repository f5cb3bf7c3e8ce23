# Times what a program that has just woken does first.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from .timing import PER_TICK, clock, report, since


def main(names: "list[str]", ways: "list[str]") -> None:
    start = clock()
    import intbayes

    model = intbayes.load(names[0] + ".ib")
    report(names[0], "start", PER_TICK * since(clock(), start), model)
