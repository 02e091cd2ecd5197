"""rtm-shot in Devito, in the way that is fastest there: every step of the model is kept in memory,
each wave has two buffers, and keeping and imaging are part of the steps' operators."""

import devito
import numpy
from measure import median_seconds, read_inputs

TOLERANCE = 1e-4


def inside(grid, border, top_only=False):
    class Model(devito.SubDomain):
        name = "top" if top_only else "model"

        def define(self, dimensions):
            spans = dict.fromkeys(dimensions, ("middle", border, border))
            if top_only:
                spans[dimensions[0]] = ("middle", border, grid.shape[0] - border - 1)
            return spans

    return Model(grid=grid)


def function(name, values, dimensions):
    made = devito.Function(name=name, dimensions=dimensions, shape=values.shape, space_order=0)
    made.data[:] = values
    return made


def wave(name, grid):
    return devito.TimeFunction(
        name=name, grid=grid, time_order=2, space_order=8, save=devito.Buffer(2)
    )


def rate(inputs, our_image):
    squared, *dampings, wavelet, records = read_inputs(inputs, numpy.float32)
    steps, rows, columns = records.shape
    border = (squared.shape[2] - columns) // 2
    grid = devito.Grid(squared.shape, extent=tuple(size - 1 for size in squared.shape))
    model, top = inside(grid, border), inside(grid, border, top_only=True)
    time, turn, (_, y, x) = grid.time_dim, grid.stepping_dim, grid.dimensions
    vertical = function("vertical", squared, grid.dimensions)
    g = 1
    for dimension, values in zip(grid.dimensions, dampings, strict=True):
        g *= function(f"damping_{dimension.name}", values, (dimension,))
    source = function("source", wavelet, (time,))
    heard = function("heard", numpy.pad(records, [(0, 0)] + [(border, border)] * 2), (time, y, x))
    kept = devito.TimeFunction(name="kept", grid=model, save=steps, time_order=0, space_order=0)
    image = devito.Function(name="image", grid=model, space_order=0)
    u, v = wave("u", grid), wave("v", grid)

    def step(f, after, before):
        return devito.Eq(after, g * (2 * f - g * before + vertical * f.laplace))

    at_source = u[turn + 1, border, border + rows // 2, border + columns // 2]
    forward = [
        step(u, u.forward, u.backward),
        devito.Eq(at_source, at_source + source),
        devito.Eq(kept, u.forward, subdomain=model),
    ]
    backward = [
        step(v, v.backward, v.forward),
        devito.Eq(v.backward, v.backward + heard, subdomain=top),
        devito.Inc(image, kept * v.backward, subdomain=model),
    ]
    operators = [devito.Operator(each, subs=grid.spacing_map) for each in (forward, backward)]
    whole = {"time_m": 0, "time_M": steps - 1}
    blocks = []
    for operator in operators:
        tuned = operator.arguments(autotune=("aggressive", "destructive"), **whole)
        blocks.append({key: value for key, value in tuned.items() if "_blk" in key})

    def migrate():
        for field in u, v, image:
            field.data_with_halo[:] = 0
        for operator, sizes in zip(operators, blocks, strict=True):
            operator.apply(**whole, **sizes)

    seconds = median_seconds(migrate, seconds=0)
    ours = numpy.load(our_image)
    numpy.testing.assert_allclose(image.data, ours, rtol=0, atol=TOLERANCE * abs(ours).max())
    return 2 * steps * ours.size / seconds
