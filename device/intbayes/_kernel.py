# Step 2 of the kernel, for bytecode and CPython: from lanes to the winning label's index.
# _exact.py is step 1. _kernel_viper.py and device/asm/kernel.S are twins of the two together.
#
# score = the row's constant + the sum of z * z, in Q10.20, and the lowest wins. Every value is
# within +-2**30, so it is a small int and nothing allocates. docs/arithmetic.md has the rest.
from . import const

if False:
    from typing import Any

_FIRST = const(7)
_END = const(8)
_SCORES = const(9)
_MARGIN = const(10)
_GUESS = const(11)
_BOUND = const(0x3FFFFFFF)


def run(job: "Any") -> int:
    table, work, words = job.table, job.work, job.words
    end, margin = words[_END], words[_MARGIN]
    winner = -1
    level = 0
    bound = words[_GUESS]  # then the best score so far, plus the margin
    while winner < 0:
        out = words[_SCORES]
        row = words[_FIRST]
        while row < end:
            left = bound - (table[row] >> level >> level)
            label = table[row + 1]  # the label's index << 16 | the number of terms
            at = row + 2
            row = at + 2 * (label & 0xFFFF)
            work[out] = bound
            while at < row:
                word = table[at]  # w << 16 | lane << 5 | shift, with w in 2**13..2**14
                u = work[word >> 5 & 2047] - table[at + 1] >> (word & 31) >> level
                if not -65536 < u < 65536:  # z is past 32, so z * z alone passes the bound
                    break
                z = u * (word >> 16) >> 14  # Q6.10; the stored mean allows for rounding down
                if not -32768 < z < 32768 or (z := z * z) > left:
                    break
                left -= z
                at += 2
            else:
                work[out] = bound - left
                if left > margin:
                    bound += margin - left
                    winner = label >> 16
            out += 1
        work[0], work[1] = level, bound
        # If no row survived the guess, lift the bound. If none survived that, make z 4x coarser.
        level += 2 * (bound >> 29)
        bound = _BOUND
    return winner
