/* The scheme in double precision, as a balance of each cell of air with its six faces. */
#include "benchmarks/acoustics/hall.h"

#include "base/huge_pages.h"

#include <math.h>
#include <stdlib.h>

static double at_a_wall(const struct hall *hall, const uint8_t *kind, const double *now,
                        double before) {
    const ptrdiff_t strides[] = {1, hall->grid.pitch, (ptrdiff_t)hall->grid.plane};
    double inflow = 0;
    double loss = 0;
    for (int face = 0; face < 6; face++) {
        const ptrdiff_t away = face < 3 ? strides[face] : -strides[face - 3];
        if (kind[away] % 8 == ACOUSTICS_SOLID)
            loss += hall->admittances[*kind >> ACOUSTICS_MATERIAL_SHIFT] * sqrt(1.0 / 3) / 2;
        else
            inflow += now[away] - *now;
    }
    return (ACOUSTICS_THIRD * (inflow + 6 * *now) - before + loss * before) / (1 + loss);
}

static void step_all(const struct hall *hall, const uint8_t *kinds, const double *now,
                     double *before) {
    const size_t pitch = hall->grid.pitch;
    const size_t plane = hall->grid.plane;
#pragma omp parallel for
    for (size_t i = plane; i < plane * (hall->grid.planes + 1); i++) {
        if (kinds[i] == 0)
            before[i] = ACOUSTICS_THIRD * (now[i - plane] + now[i - pitch] + now[i - 1] +
                                           now[i + 1] + now[i + pitch] + now[i + plane]) -
                        before[i];
        else if (kinds[i] % 8 != ACOUSTICS_SOLID)
            before[i] = at_a_wall(hall, kinds + i, now + i, before[i]);
    }
}

bool acoustics_solve(const struct problem *problem, struct error *error) {
    const struct hall *hall = problem->data;
    const struct acoustics_answer answer = acoustics_answer(problem);
    const size_t cells = hall_cell_count(hall);
    const size_t steps = problem_count(problem, ACOUSTICS_STEPS);
    const size_t sources = hall->room.sources.count;
    const size_t listeners = hall->room.listeners.count;
    double *spare = huge_calloc(cells, sizeof *spare);
    if (!spare)
        return FAIL(error, "out of memory");
    /* The last step must land in the answer. */
    double *fields[] = {steps % 2 ? spare : answer.field, steps % 2 ? answer.field : spare};
    hall_fill_kinds(hall, answer.kinds);
#pragma omp parallel for
    for (size_t i = 0; i < cells; i++) {
        fields[0][i] = hall_noise(answer.kinds, i, 0);
        fields[1][i] = hall_noise(answer.kinds, i, 1);
    }
    for (size_t step = 0; step < steps; step++) {
        double *next = fields[1 - step % 2];
        step_all(hall, answer.kinds, fields[step % 2], next);
        for (size_t i = 0; i < sources; i++)
            next[hall->spots[i]] += hall_pulse(step);
        for (size_t i = 0; i < listeners; i++)
            answer.heard[step * listeners + i] = next[hall->spots[sources + i]];
    }
    double peak = 0;
#pragma omp parallel for reduction(max : peak)
    for (size_t i = 0; i < cells; i++)
        peak = fabs(answer.field[i]) > peak ? fabs(answer.field[i]) : peak;
    *answer.peak = peak;
    free(spare);
    return true;
}
