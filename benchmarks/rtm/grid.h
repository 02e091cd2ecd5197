/* A grid on a device: the layout of its arrays, and one time step of any box in it. */
#pragma once

#include "benchmarks/workload.h"

#include <stdint.h>

#include "benchmarks/rtm/arguments.h"
#include "benchmarks/rtm/window.h"

enum { X, Y, Z };

struct grid {
    size_t size[3];
    int medium;
    bool flat;     /* a 2-D model: one row to a plane, and no halo in y */
    bool prepared; /* the axis is stored as the tuned kernels want it */
    size_t margin; /* floats before each row's first point: a line, which ends in its halo */
};

/* The rock at a point. Velocities are in m/s, and angles in radians. */
struct rock {
    float vpz, epsilon, delta, theta, phi;
};

/* The arrays of a medium, and those of a wavefield. */
enum { VERTICAL, HORIZONTAL, CROSS, AXIS, MEDIUM_ARRAYS = AXIS + 2 };
enum { P_EVEN, P_ODD, Q_EVEN, Q_ODD, WAVE_ARRAYS };

/* The first of each group of buffers. Step n reads the arrays of n's parity, and writes the others.
 */
struct propagation {
    int damping, medium, wave;
};

struct box {
    size_t first[3], end[3];
};

static inline size_t box_span(struct box box, int axis) {
    return box.end[axis] - box.first[axis];
}

static inline size_t box_points(struct box box) {
    return box_span(box, X) * box_span(box, Y) * box_span(box, Z);
}

/* Empty, with no span at all, if they do not meet. */
struct box box_within(struct box box, struct box limit);

/* The least that holds both, of which one may be empty. */
struct box box_around(struct box a, struct box b);

struct grid grid_on(const struct device_info *device, const size_t size[3], int medium, bool flat,
                    bool prepared);
int grid_medium_arrays(int medium);
int grid_wave_arrays(int medium);

/* Of one step of one point. */
struct work grid_point_work(int medium, bool flat);

/* Every array, with its halo, is these rows. */
struct rows grid_rows(const struct grid *grid, int buffer);

/* Where the point (0, y, z) of one of those rows is in it; NULL, and no y and z, for a row of halo.
 */
float *grid_row_points(const struct grid *grid, size_t row, const void *data, size_t *y, size_t *z);

struct rtm_sweep grid_sweep(const struct grid *grid, struct box box);
struct box grid_whole(const struct grid *grid);

/* One row, with each axis at grid_sweep's `damping`. */
struct rows grid_damping_rows(const struct grid *grid, int buffer);

void grid_make_undamped(const struct job *job, struct row row, void *data);

/* What a medium's array holds for a rock. `courant` is dt over the spacing. */
static inline float grid_medium_value(const struct grid *grid, int array, struct rock rock,
                                      double courant) {
    const double vertical = (rock.vpz * courant) * (rock.vpz * courant);
    if (array < AXIS)
        return (float)(vertical * (array == VERTICAL     ? 1
                                   : array == HORIZONTAL ? 1 + 2.0 * rock.epsilon
                                                         : sqrt(1 + 2.0 * rock.delta)));
    if (!grid->prepared)
        return array == AXIS ? rock.theta : rock.phi;
    /* An axis equals its opposite, so the one that points down is taken. */
    const float down = cosf(rock.theta);
    return sinf(rock.theta) * (array == AXIS ? cosf(rock.phi) : sinf(rock.phi)) /
           (down + copysignf(1, down));
}

void grid_plan(const struct grid *grid, struct propagation buffers, struct plan *plan);
void grid_step(struct job *job, const struct grid *grid, struct propagation buffers, size_t step,
               struct box box);

/* `part` of a wavefield, whose points are kept as those of `layout` follow each other. */
struct rtm_window grid_window(const struct grid *grid, struct box part, struct box layout);

/* Queues one of imaging.h's kernels, on a wavefield, a store and an image. */
void grid_launch_window(struct job *job, const char *kernel, const int *buffers,
                        struct rtm_window window);
