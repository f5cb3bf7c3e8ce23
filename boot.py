# intbayes needs nothing at boot. Starting with a clean heap leaves room for a model's table.
import gc

gc.collect()
