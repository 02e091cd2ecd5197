"""Jitter analysis in numpy, which uses one thread whatever it is given."""

import numpy
from arrays import time_interval_errors
from measure import median_seconds, read_input


def rate(path):
    samples = read_input(path, numpy.float32)
    return samples.size / median_seconds(lambda: time_interval_errors(numpy, samples))
