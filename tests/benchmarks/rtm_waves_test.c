/* The physics of the reference, to which every kernel is held. */
#include "base/sizes.h"
#include "benchmarks/rtm/reference.h"
#include "benchmarks/rtm/shot.h"
#include "tests/support/arrays.h"
#include "tests/support/shell.h"

#include <stdlib.h>

TestSuite(rtm_waves, IN_SCRATCH_FOLDER);

/* A uniform rock, with 10 m between points and 1 ms between steps. */
struct experiment {
    struct reference_grid grid;
    struct rock rock;
    double frequency;
    size_t source[3], steps;
};

static const double *uniform_terms(const void *context, size_t y, size_t z, double *spare) {
    (void)y;
    (void)z;
    const struct experiment *experiment = context;
    const size_t width = experiment->grid.size[X];
    reference_terms(experiment->rock, experiment->grid.medium, 1e-4, spare, width);
    for (size_t i = 0; i < (size_t)reference_term_count(experiment->grid.medium) * width; i++)
        spare[i] = spare[i / width * width];
    return spare;
}

/* Returns p at each receiver, as [receiver][step]. */
static double *listen(struct experiment experiment, const size_t (*receivers)[3], size_t count) {
    struct reference_grid *grid = &experiment.grid;
    grid->terms = uniform_terms;
    grid->context = &experiment;
    const struct shot timing = {.dt = 1e-3, .frequency = experiment.frequency};
    struct reference_wave wave;
    struct error error;
    cr_assert(reference_wave_create(grid, &wave, &error));
    double *heard = keep(calloc(count * experiment.steps, sizeof *heard));
    const size_t source =
        reference_index(grid, experiment.source[X], experiment.source[Y], experiment.source[Z]);
    for (size_t step = 0; step < experiment.steps; step++) {
        reference_step(grid, &wave,
                       (struct box){{0}, {grid->size[X], grid->size[Y], grid->size[Z]}});
        for (int field = 0; field < grid_wave_arrays(grid->medium) / 2; field++)
            wave.fields[field][0][source] += shot_wavelet(&timing, step);
        for (size_t i = 0; i < count; i++)
            heard[i * experiment.steps + step] = wave.fields[0][0][reference_index(
                grid, receivers[i][X], receivers[i][Y], receivers[i][Z])];
    }
    reference_wave_free(&wave);
    return heard;
}

static size_t peak_of(const double *values, size_t count) {
    size_t peak = 0;
    for (size_t i = 0; i < count; i++)
        peak = fabs(values[i]) > fabs(values[peak]) ? i : peak;
    return peak;
}

/* From a near and a far receiver 400 m apart, in m/s. The slow shear wave of this equation
 * reaches the near one later than 240 steps. */
static double speed_between(const double *heard, size_t steps) {
    return 400 / (1e-3 * (double)(peak_of(heard + steps, steps) - peak_of(heard, 240)));
}

Test(rtm_waves, a_front_travels_at_vpz_along_the_axis_and_at_vpx_across_it) {
    struct experiment experiment = {
        {{201, 1, 201}, RTM_VTI, true}, {2000, 0.22F, 0.1F}, 15, {100, 0, 100}, 450};
    const size_t upright[][3] = {{100, 0, 125}, {100, 0, 165}, {125, 0, 100}, {165, 0, 100}};
    const double *heard = listen(experiment, upright, 4);
    cr_expect_float_eq(speed_between(heard, 450), 2000, 25);
    cr_expect_float_eq(speed_between(heard + 2L * 450, 450), 2400, 30);

    experiment.grid.medium = RTM_TTI;
    experiment.rock.theta = atan2f(3, 4);
    const size_t tilted[][3] = {{115, 0, 120}, {139, 0, 152}, {120, 0, 85}, {152, 0, 61}};
    heard = listen(experiment, tilted, 4);
    cr_expect_float_eq(speed_between(heard, 450), 2000, 25);
    cr_expect_float_eq(speed_between(heard + 2L * 450, 450), 2400, 30);
}

static double largest_gap(const double *a, const double *b, size_t count) {
    double gap = 0;
    for (size_t i = 0; i < count; i++)
        gap = fmax(gap, fabs(a[i] - b[i]));
    return gap / fabs(a[peak_of(a, count)]);
}

Test(rtm_waves, tti_without_tilt_is_vti_and_vti_without_anisotropy_is_iso) {
    const size_t receiver[][3] = {{17, 6, 15}};
    struct experiment experiment = {
        {{23, 21, 22}, RTM_TTI}, {2000, 0.2F, 0.1F, 0, 1}, 25, {11, 10, 9}, 120};
    const double *tti = listen(experiment, receiver, 1);
    experiment.grid.medium = RTM_VTI;
    cr_expect_lt(largest_gap(tti, listen(experiment, receiver, 1), 120), 1e-12);

    experiment.rock = (struct rock){2000};
    const double *vti = listen(experiment, receiver, 1);
    cr_expect_gt(largest_gap(tti, vti, 120), 0.1);
    experiment.grid.medium = RTM_ISO;
    cr_expect_lt(largest_gap(vti, listen(experiment, receiver, 1), 120), 1e-12);
}

/* What returns from the default border of a model with this range of velocities, as a share of what
 * arrives there. The same shot in a far larger grid has no echo. */
static double echo_from_border(float velocity, const char *model) {
    const char *const settings[] = {"dt=0.001"};
    struct problem problem;
    struct error error;
    cr_assert(
        problem_define(&(struct request){case_named("rtm-shot"), SIZE_TINY, model, settings, 1},
                       &problem, &error),
        "%s", error.message);
    const struct shot *shot = problem.data;
    const size_t b = shot->border[X];
    const size_t steps = (size_t)(1e4 * (double)(2 * b + 110) / velocity) + 100;
    struct experiment bounded = {{{shot->padded[X], 1, shot->padded[Z]}, RTM_ISO, true},
                                 {velocity},
                                 shot->frequency,
                                 {b + 30, 0, b + 30},
                                 steps};
    for (int axis = X; axis <= Z; axis++) {
        double *damping = keep(calloc(shot->padded[axis], sizeof *damping));
        for (size_t i = 0; i < shot->padded[axis]; i++)
            damping[i] = shot_damping(shot, axis, i);
        bounded.grid.damping[axis] = damping;
    }
    const size_t wide = b + 90;
    const struct experiment open = {{{61 + 2 * wide, 1, 61 + 2 * wide}, RTM_ISO, true},
                                    {velocity},
                                    shot->frequency,
                                    {wide + 30, 0, wide + 30},
                                    steps};
    const double *heard = listen(
        bounded, (const size_t[][3]){{b + 60, 0, b + 30}, {b + 60, 0, b}, {b + 45, 0, b + 60}}, 3);
    const double *unbounded =
        listen(open,
               (const size_t[][3]){
                   {wide + 60, 0, wide + 30}, {wide + 60, 0, wide}, {wide + 45, 0, wide + 60}},
               3);
    problem_release(&problem);
    double worst = 0;
    for (size_t i = 0; i < 3; i++)
        worst = fmax(worst, largest_gap(unbounded + i * steps, heard + i * steps, steps));
    cr_log_info("%s at %g m/s: %g", model, velocity, worst);
    return worst;
}

Test(rtm_waves, the_absorbing_border_returns_under_one_percent) {
    static double model[61 * 61];
    for (size_t i = 0; i < COUNT_OF(model); i++)
        model[i] = 2000;
    write_array("uniform.npy", model, 61, 61);
    cr_expect_lt(echo_from_border(2000, "uniform.npy"), 0.01);
    model[0] = 4500;
    write_array("varied.npy", model, 61, 61);
    cr_expect_lt(echo_from_border(2000, "varied.npy"), 0.01);
    cr_expect_lt(echo_from_border(4500, "varied.npy"), 0.01);
}
