"""measure.py PEER [ARGUMENT]...: prints that peer's rate on archbench's standard job.

It exits with 77 if the peer is not installed.
"""

import importlib
import math
import statistics
import sys
import time

MISSING = 77


def median_seconds(job, finish=lambda: None, seconds=2.0):
    """After one job that compiles and warms up."""
    job()
    finish()
    spent = []
    while len(spent) < 3 or sum(spent) < seconds:
        start = time.perf_counter()
        job()
        finish()
        spent.append(time.perf_counter() - start)
    return statistics.median(spent)


def read_inputs(path, dtype):
    """The arrays that archbench-inputs wrote."""
    import numpy

    with open(path, "rb") as file:
        while shape := [int(word) for word in file.readline().split()]:
            yield numpy.fromfile(file, dtype, math.prod(shape)).reshape(shape)


def read_input(path, dtype):
    return next(read_inputs(path, dtype))


if __name__ == "__main__":
    try:
        print(importlib.import_module(f"with_{sys.argv[1]}").rate(*sys.argv[2:]))
    except ModuleNotFoundError as absent:
        print(absent, file=sys.stderr)
        sys.exit(MISSING)
