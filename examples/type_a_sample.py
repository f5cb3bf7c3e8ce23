# Type in a sample, and see its label and every label's probability.
#
#   intbayes deploy model.ib
#   mpremote cp examples/type_a_sample.py : + repl
#   >>> import type_a_sample
import intbayes


def reading(text: str) -> "float | None":
    if text == "?":
        return None
    return int(text) if text.lstrip("-").isdigit() else float(text)


def main() -> None:
    model = intbayes.load("model.ib")
    print("Type " + ", ".join(model.features))
    print("Use ? for a missing reading, and an empty line to stop.")
    while line := input("> ").strip():
        try:
            x = [reading(text) for text in line.replace(",", " ").split()]
            shares = model.predict_proba(x)
        except ValueError as error:
            print("Try again:", error)
            continue
        print(model.predict(x), "(but unlike any class)" if model.classify(x) is None else "")
        for at, share in enumerate(shares):
            tenths = share * 1000 + 16384 >> 15  # of a percent; 32768 is certainty
            print("  %3d.%d%% %s" % (tenths // 10, tenths % 10, model.labels[at]))


main()
