"""The cases as array expressions, which serve numpy, torch and CuPy alike."""

HALO = 4
CURVE = (-14350 / 5040, 8064 / 5040, -1008 / 5040, 128 / 5040, -9 / 5040)
SLOPE = (0, 672 / 840, -168 / 840, 32 / 840, -3 / 840)
Z, Y, X = range(3)


def heat_step(now, then):
    then[1:-1, 1:-1] = (
        now[:-2, 1:-1] + now[2:, 1:-1] + now[1:-1, :-2] + now[1:-1, 2:] + 4 * now[1:-1, 1:-1]
    ) / 8


def moved(field, axis=X, by=0, whole=()):
    """Without the halo, but along the axes in `whole`."""
    return field[
        tuple(
            slice(None)
            if i in whole
            else slice(HALO + by * (i == axis), field.shape[i] - HALO + by * (i == axis))
            for i in range(3)
        )
    ]


def curve(field, axis):
    return CURVE[0] * moved(field) + sum(
        CURVE[k] * (moved(field, axis, k) + moved(field, axis, -k)) for k in range(1, HALO + 1)
    )


def slope(field, axis, whole):
    return sum(
        SLOPE[k] * (moved(field, axis, k, whole) - moved(field, axis, -k, whole))
        for k in range(1, HALO + 1)
    )


def along_axis(field, nx, ny, nz):
    in_z = slope(field, Z, (Y, X))
    in_y = slope(field, Y, (X,))
    return (
        nx * nx * curve(field, X)
        + ny * ny * curve(field, Y)
        + nz * nz * curve(field, Z)
        + 2 * nx * ny * slope(in_y, X, (Z, Y))
        + 2 * ny * nz * slope(in_z, Y, (Z,))
        + 2 * nx * nz * slope(in_z, X, (Z,))
    )


def leap(now, previous, change):
    moved(previous)[...] = 2 * moved(now) - moved(previous) + change


def iso_step(p, p_previous, vertical):
    leap(p, p_previous, vertical * (curve(p, X) + curve(p, Y) + curve(p, Z)))


def anisotropic_step(p, p_previous, q, q_previous, vertical, horizontal, cross, *tilt):
    h2 = curve(p, X) + curve(p, Y)
    if tilt:
        h2 = h2 + curve(p, Z) - along_axis(p, *tilt)
    h1 = along_axis(q, *tilt) if tilt else curve(q, Z)
    leap(p, p_previous, horizontal * h2 + cross * h1)
    leap(q, q_previous, cross * h2 + vertical * h1)


def time_interval_errors(xp, samples):
    """`xp` is numpy or CuPy."""
    low, high = xp.percentile(samples, xp.asarray([1, 99]), method="lower")
    threshold = (low + high) / 2
    above = samples > threshold
    places = xp.flatnonzero(above[1:] != above[:-1])
    before = samples[places]
    times = places + (threshold - before) / (samples[places + 1] - before)
    gaps = xp.diff(times)
    rough = xp.rint(gaps / xp.percentile(gaps, 25, method="lower")).sum()
    counts = xp.zeros_like(times)
    counts[1:] = xp.cumsum(xp.rint(gaps * (rough / (times[-1] - times[0]))))
    counts -= counts.mean()
    times -= times.mean()
    return times * (counts @ counts / (counts @ times)) - counts
