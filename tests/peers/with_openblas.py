"""A product of dense matrices in fp64, by the OpenBLAS that numpy comes with."""

import numpy
from measure import median_seconds

SIDE = 4096


def rate(_ceiling):
    left, right, product = numpy.random.default_rng(1).random((3, SIDE, SIDE))
    return 2 * SIDE**3 / median_seconds(lambda: numpy.matmul(left, right, out=product))
