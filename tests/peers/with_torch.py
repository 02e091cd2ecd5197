"""The stencils under torch.compile, on noise."""

import arrays
import torch
from measure import median_seconds

STEP_PAIRS = 10


def noise(*shape, scale=1.0):
    return scale * torch.rand(shape, device="cuda")


def pairs_a_second(step, waves, terms):
    """`waves` holds each field beside its previous state; they swap at every step."""
    compiled = torch.compile(step, fullgraph=True, dynamic=False)
    swapped = [waves[i ^ 1] for i in range(len(waves))]

    def job():
        for _ in range(STEP_PAIRS):
            compiled(*waves, *terms)
            compiled(*swapped, *terms)

    return STEP_PAIRS / median_seconds(job, torch.cuda.synchronize, seconds=1.0)


def rate(case):
    if case == "heat":
        side = 16384
        waves = [noise(side, side), noise(side, side)]
        return 2 * (side - 2) ** 2 * pairs_a_second(arrays.heat_step, waves, [])
    side = 512
    step, fields, terms = {
        "rtm-iso": (arrays.iso_step, 2, 1),
        "rtm-vti": (arrays.anisotropic_step, 4, 3),
        "rtm-tti": (arrays.anisotropic_step, 4, 6),
    }[case]
    return (
        2
        * side**3
        * pairs_a_second(
            step,
            [noise(*[side + 2 * arrays.HALO] * 3) for _ in range(fields)],
            [noise(side, side, side, scale=1e-6) for _ in range(terms)],
        )
    )
