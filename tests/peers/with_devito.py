"""The stencils in Devito, with OpenMP and its own tuning of blocks."""

import devito
import devito_shot
import numpy

STEPS = 20


def fill(function, scale=1.0):
    random = numpy.random.default_rng(1)
    # Devito's indices wrap in time, so iterating over the data would never end.
    for index in range(function.shape[0]):
        function.data[index] = scale * random.random(function.shape[1:], numpy.float32)


def tuned_rate(run):
    """`run` returns Devito's summary. Its time leaves out compiling and tuning."""
    return 1e9 * run(autotune=("basic", "preemptive")).globals["fdlike-nosetup"].gpointss


def heat():
    grid = devito.Grid(shape=(16384, 16384))
    u = devito.TimeFunction(name="u", grid=grid, space_order=2)
    fill(u)
    t, (x, y) = grid.stepping_dim, grid.dimensions
    around = u[t, x - 1, y] + u[t, x + 1, y] + u[t, x, y - 1] + u[t, x, y + 1]
    operator = devito.Operator(devito.Eq(u.forward, (around + 4 * u) / 8))
    return tuned_rate(lambda **options: operator.apply(time_M=STEPS - 1, **options))


def iso():
    grid = devito.Grid(shape=(512, 512, 512), extent=(511, 511, 511))
    p = devito.TimeFunction(name="p", grid=grid, time_order=2, space_order=8)
    vertical = devito.Function(name="vertical", grid=grid)
    fill(p)
    fill(vertical, 0.04)
    step = devito.Eq(p.forward, 2 * p - p.backward + vertical * p.laplace)
    operator = devito.Operator(step, subs=grid.spacing_map)
    return tuned_rate(lambda **options: operator.apply(time_M=STEPS, **options))


def tti():
    """Devito's own example, on a grid of 256 with its border."""
    from examples.seismic.tti import tti_setup

    solver = tti_setup((236,) * 3, (10.0,) * 3, tn=30.0, space_order=8, nbl=10)
    return tuned_rate(lambda **options: solver.forward(**options)[-1])


def rate(case, *files):
    devito.configuration["language"] = "openmp"
    devito.configuration["profiling"] = "advanced"
    devito.configuration["log-level"] = "WARNING"
    return {"heat": heat, "rtm-iso": iso, "rtm-tti": tti, "rtm-shot": devito_shot.rate}[case](
        *files
    )
