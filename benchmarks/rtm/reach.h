/* How far a wave can have spread. Beyond that the grid is at rest, and is left alone. */
#pragma once

#include <math.h>
#include <stdbool.h>

/* Along one axis of the padded grid. */
struct span {
    double first, end;
};

/* After a step, of a wave that started in `start` with step 0. Time's differences let short waves
 * run up to 6 % faster than the rock, and a front has a foot. Rows keep to whole cache lines. */
static inline struct span reach_after(struct span start, double cells_a_step, double step,
                                      double padded, bool is_row) {
    const double cells = ceil(1.1 * cells_a_step * (step + 1)) + 8;
    const double grain = is_row ? 16 : 1;
    return (struct span){fmax(floor((start.first - cells) / grain) * grain, 0),
                         fmin(ceil((start.end + cells) / grain) * grain, padded)};
}
