# Classifies and times the deployed model's check samples: mpremote run main.py

INSTALL = "mpremote mip install ./package.json"
DEPLOY = "intbayes train readings.csv -o model.ib && intbayes deploy model.ib"


def main() -> None:
    try:
        import intbayes
        from intbayes import check
    except ImportError:
        print("The intbayes package is not on this board. On your computer, run:\n  " + INSTALL)
        return
    try:
        model = intbayes.load("model.ib")
    except OSError:
        print("There is no model.ib on this board. On your computer, run:\n  " + DEPLOY)
        return
    print("%d features, %d classes" % (len(model.features), len(model.labels)))
    print("kernel: %s (%s)" % (model.kernel, model.kernel_reason))
    for number, readings in enumerate(check.samples(model), 1):
        time = check.nanoseconds(model.predict, readings)
        label = model.predict(readings)
        print("check sample %2d: %s in %d.%03d us" % (number, label, time // 1000, time % 1000))


main()
