/* The wave equation in double precision, row by row. It shares no arithmetic with the kernels. */
#pragma once

#include "benchmarks/rtm/grid.h"

/* A row of the medium has one run of size[X] doubles for each of these that the medium needs. */
enum { TERM_VERTICAL, TERM_HORIZONTAL, TERM_CROSS, TERM_NX, TERM_NY, TERM_NZ, TERM_COUNT };

struct reference_grid {
    size_t size[3];
    int medium;
    bool flat;
    const double *damping[3]; /* along each axis; NULL for none */

    /* Returns a row of the medium, which it may make in `spare`. Called from several threads. */
    const double *(*terms)(const void *context, size_t y, size_t z, double *spare);
    const void *context;
};

/* [p or q][now or previous], zeros beyond the grid. Index them with reference_index. */
struct reference_wave {
    double *fields[2][2];
    double *scratch;
};

int reference_term_count(int medium);

/* Writes a rock's terms at `terms`, `stride` apart. `courant` is dt over the spacing. */
void reference_terms(struct rock rock, int medium, double courant, double *terms, size_t stride);

size_t reference_wave_bytes(const struct reference_grid *grid);
size_t reference_index(const struct reference_grid *grid, size_t x, size_t y, size_t z);

/* At rest. Free it in any case. */
bool reference_wave_create(const struct reference_grid *grid, struct reference_wave *wave,
                           struct error *error);
void reference_wave_free(struct reference_wave *wave);

/* Exchanges now and previous, which reverses time. */
void reference_turn(struct reference_wave *wave);

/* Steps the box. Elsewhere, now and previous are only exchanged. */
void reference_step(const struct reference_grid *grid, struct reference_wave *wave, struct box box);
