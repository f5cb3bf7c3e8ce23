# Leaves `model` loaded for the commands that follow.
def load_and_check(path: str) -> tuple:
    global model
    import gc

    gc.collect()
    before = gc.mem_alloc()  # type: ignore[attr-defined]
    import intbayes

    model = intbayes.load(path)
    gc.collect()
    used = gc.mem_alloc() - before  # type: ignore[attr-defined]
    from intbayes.check import fingerprint

    return model.kernel, model.kernel_reason, used, fingerprint(model)


model = None
