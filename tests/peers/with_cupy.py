"""Jitter analysis in CuPy, with the samples on the card."""

import cupy
from arrays import time_interval_errors
from measure import median_seconds, read_input


def rate(path):
    samples = cupy.asarray(read_input(path, cupy.float32))
    return samples.size / median_seconds(
        lambda: time_interval_errors(cupy, samples), cupy.cuda.Device().synchronize
    )
