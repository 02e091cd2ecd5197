#include "benchmarks/rtm/reference.h"

#include "base/huge_pages.h"
#include "base/sizes.h"
#include "base/with_fma.h"

#include <omp.h>
#include <stdlib.h>

enum { HALO = 4, BAND_ROWS = 32 };

/* Rows of a thread's scratch. Those of the slope in z cover a band and its halo, for p and for q.
 */
enum {
    DXX,
    DYY,
    DZZ,
    DXY,
    DYZ,
    DXZ,
    SLOPE_Y,
    ALONG_P,
    ALONG_Q,
    LAPLACIAN,
    DAMPING,
    TERMS,
    SLOPES_Z = TERMS + TERM_COUNT,
    SLOPE_ROWS = BAND_ROWS + 2 * HALO,
    SCRATCH_ROWS = SLOPES_Z + 2 * SLOPE_ROWS
};

static size_t pitch_of(const struct reference_grid *grid) {
    return grid->size[X] + 2UL * HALO;
}

static size_t plane_of(const struct reference_grid *grid) {
    return pitch_of(grid) * (grid->size[Y] + (grid->flat ? 0 : 2 * HALO));
}

size_t reference_index(const struct reference_grid *grid, size_t x, size_t y, size_t z) {
    return (z + HALO) * plane_of(grid) + (y + (grid->flat ? 0 : HALO)) * pitch_of(grid) + x + HALO;
}

static size_t field_length(const struct reference_grid *grid) {
    return plane_of(grid) * (grid->size[Z] + 2UL * HALO);
}

size_t reference_wave_bytes(const struct reference_grid *grid) {
    return size_multiply(field_length(grid), grid_wave_arrays(grid->medium) * sizeof(double));
}

bool reference_wave_create(const struct reference_grid *grid, struct reference_wave *wave,
                           struct error *error) {
    *wave = (struct reference_wave){
        .scratch =
            calloc(SCRATCH_ROWS * pitch_of(grid) * (size_t)omp_get_max_threads(), sizeof(double))};
    bool created = wave->scratch != NULL;
    for (int i = 0; created && i < grid_wave_arrays(grid->medium); i++) {
        wave->fields[i / 2][i % 2] = huge_calloc(field_length(grid), sizeof(double));
        created = wave->fields[i / 2][i % 2] != NULL;
    }
    return created || FAIL(error, "out of memory");
}

void reference_wave_free(struct reference_wave *wave) {
    for (int i = 0; i < WAVE_ARRAYS; i++)
        free(wave->fields[i / 2][i % 2]);
    free(wave->scratch);
    *wave = (struct reference_wave){0};
}

int reference_term_count(int medium) {
    return medium == RTM_ISO ? TERM_HORIZONTAL : medium == RTM_VTI ? TERM_NX : TERM_COUNT;
}

void reference_terms(struct rock rock, int medium, double courant, double *terms, size_t stride) {
    const double vpz = rock.vpz * courant;
    terms[TERM_VERTICAL * stride] = vpz * vpz;
    if (medium == RTM_ISO)
        return;
    const double vpx = vpz * sqrt(1 + 2.0 * rock.epsilon);
    const double vpn = vpz * sqrt(1 + 2.0 * rock.delta);
    terms[TERM_HORIZONTAL * stride] = vpx * vpx;
    terms[TERM_CROSS * stride] = vpz * vpn;
    if (medium == RTM_VTI)
        return;
    const double theta = rock.theta;
    const double phi = rock.phi;
    terms[TERM_NX * stride] = sin(theta) * cos(phi);
    terms[TERM_NY * stride] = sin(theta) * sin(phi);
    terms[TERM_NZ * stride] = cos(theta);
}

WITH_FMA static void slope(double *restrict out, const double *f, long s, long count) {
    for (long x = 0; x < count; x++)
        out[x] = (672 * (f[x + s] - f[x - s]) - 168 * (f[x + 2 * s] - f[x - 2 * s]) +
                  32 * (f[x + 3 * s] - f[x - 3 * s]) - 3 * (f[x + 4 * s] - f[x - 4 * s])) *
                 (1.0 / 840);
}

static inline double curve_at(const double *f, long s) {
    return (8064 * (f[s] + f[-s]) - 1008 * (f[2 * s] + f[-2 * s]) + 128 * (f[3 * s] + f[-3 * s]) -
            9 * (f[4 * s] + f[-4 * s]) - 14350 * f[0]) *
           (1.0 / 5040);
}

WITH_FMA static void curve(double *restrict out, const double *f, long s, long count) {
    for (long x = 0; x < count; x++)
        out[x] = curve_at(f + x, s);
}

/* A band of rows in one plane. */
struct band {
    const struct reference_grid *grid;
    struct reference_wave *wave;
    size_t left, top, bottom, z;
    long count; /* points in a row */
    double *scratch;
};

static double *scratch_row(const struct band *band, size_t row) {
    return band->scratch + row * pitch_of(band->grid) + HALO;
}

static const double *now_at(const struct band *band, int field, size_t y) {
    return band->wave->fields[field][0] + reference_index(band->grid, band->left, y, band->z);
}

static double *slope_in_z(const struct band *band, int field, size_t y) {
    return scratch_row(band, SLOPES_Z + (size_t)field * SLOPE_ROWS + (y + HALO - band->top));
}

/* Rows that a flat grid never writes stay zero. Leaves H1 in the field's ALONG row. */
WITH_FMA static void differentiate(const struct band *band, int field, size_t y,
                                   const double *terms) {
    const struct reference_grid *grid = band->grid;
    const double *f = now_at(band, field, y);
    const long pitch = (long)pitch_of(grid);
    double *d[] = {scratch_row(band, DXX), scratch_row(band, DYY), scratch_row(band, DZZ),
                   scratch_row(band, DXY), scratch_row(band, DYZ), scratch_row(band, DXZ)};
    double *along = scratch_row(band, ALONG_P + (size_t)field);
    const bool tilted = grid->medium == RTM_TTI;
    curve(tilted ? d[DZZ] : along, f, (long)plane_of(grid), band->count);
    if (field > 0 && !tilted)
        return;
    curve(d[DXX], f, 1, band->count);
    if (!grid->flat)
        curve(d[DYY], f, pitch, band->count);
    double *laplacian = scratch_row(band, LAPLACIAN);
    const double *dzz = tilted ? d[DZZ] : along;
    for (long x = 0; field == 0 && x < band->count; x++)
        laplacian[x] = d[DXX][x] + d[DYY][x] + dzz[x];
    if (!tilted)
        return;
    slope(d[DXZ], slope_in_z(band, field, y), 1, band->count);
    if (!grid->flat) {
        slope(d[DYZ], slope_in_z(band, field, y), pitch, band->count);
        slope(scratch_row(band, SLOPE_Y) - HALO, f - HALO, pitch, band->count + 2L * HALO);
        slope(d[DXY], scratch_row(band, SLOPE_Y), 1, band->count);
    }
    for (long x = 0; x < band->count; x++) {
        const double nx = terms[TERM_NX * grid->size[X] + x];
        const double ny = terms[TERM_NY * grid->size[X] + x];
        const double nz = terms[TERM_NZ * grid->size[X] + x];
        along[x] = nx * nx * d[DXX][x] + ny * ny * d[DYY][x] + nz * nz * d[DZZ][x] +
                   2 * nx * ny * d[DXY][x] + 2 * ny * nz * d[DYZ][x] + 2 * nx * nz * d[DXZ][x];
    }
}

static double *next_at(const struct band *band, int field, size_t y) {
    return band->wave->fields[field][1] + reference_index(band->grid, band->left, y, band->z);
}

static inline const double *damping_at(const struct band *band, size_t y) {
    const double *const *along = band->grid->damping;
    double *restrict row = scratch_row(band, DAMPING);
    const double in_row = along[X] ? along[Y][y] * along[Z][band->z] : 1;
    for (long x = 0; x < band->count; x++)
        row[x] = along[X] ? along[X][band->left + (size_t)x] * in_row : 1;
    return row;
}

static inline double advanced(double damping, double before, double now, double change) {
    return damping * (2 * now - damping * before + change);
}

/* In one loop, as a shot's thousand steps would otherwise wait for one array after another. */
WITH_FMA static void advance_isotropic_row(const struct band *band, size_t y, const double *terms) {
    const struct reference_grid *grid = band->grid;
    const double *of_laplacian = terms + TERM_VERTICAL * grid->size[X];
    const double *now = now_at(band, 0, y);
    double *restrict next = next_at(band, 0, y);
    const double *damping = damping_at(band, y);
    const long pitch = grid->flat ? 0 : (long)pitch_of(grid);
    const long plane = (long)plane_of(grid);
    const double in_y = !grid->flat;
#pragma omp simd
    for (long x = 0; x < band->count; x++) {
        const double laplacian =
            curve_at(now + x, 1) + in_y * curve_at(now + x, pitch) + curve_at(now + x, plane);
        next[x] = advanced(damping[x], next[x], now[x], of_laplacian[x] * laplacian);
    }
}

WITH_FMA static void advance_row(const struct band *band, int field, size_t y,
                                 const double *terms) {
    const size_t width = band->grid->size[X];
    const double *of_h2 = terms + (field ? TERM_CROSS : TERM_HORIZONTAL) * width;
    const double *of_h1 = terms + (field ? TERM_VERTICAL : TERM_CROSS) * width;
    const double *laplacian = scratch_row(band, LAPLACIAN);
    const double *h1_p = scratch_row(band, ALONG_P);
    const double *h1_q = scratch_row(band, ALONG_Q);
    const double *now = now_at(band, field, y);
    double *restrict next = next_at(band, field, y);
    const double *damping = damping_at(band, y);
    for (long x = 0; x < band->count; x++)
        next[x] = advanced(damping[x], next[x], now[x],
                           of_h2[x] * (laplacian[x] - h1_p[x]) + of_h1[x] * h1_q[x]);
}

static void step_band(const struct band *band) {
    const struct reference_grid *grid = band->grid;
    const int fields = grid_wave_arrays(grid->medium) / 2;
    const size_t halo = grid->flat ? 0 : HALO;
    for (int field = 0; grid->medium == RTM_TTI && field < fields; field++) {
        for (size_t y = band->top - halo; y != band->bottom + halo; y++)
            slope(slope_in_z(band, field, y) - HALO, now_at(band, field, y) - HALO,
                  (long)plane_of(grid), band->count + 2L * HALO);
    }
    for (size_t y = band->top; y < band->bottom; y++) {
        const double *terms =
            grid->terms(grid->context, y, band->z, scratch_row(band, TERMS)) + band->left;
        if (grid->medium == RTM_ISO) {
            advance_isotropic_row(band, y, terms);
            continue;
        }
        for (int field = 0; field < fields; field++)
            differentiate(band, field, y, terms);
        for (int field = 0; field < fields; field++)
            advance_row(band, field, y, terms);
    }
}

void reference_turn(struct reference_wave *wave) {
    for (int field = 0; field < 2; field++) {
        double *now = wave->fields[field][0];
        wave->fields[field][0] = wave->fields[field][1];
        wave->fields[field][1] = now;
    }
}

void reference_step(const struct reference_grid *grid, struct reference_wave *wave,
                    struct box box) {
#pragma omp parallel for collapse(2)
    for (size_t top = box.first[Y]; top < box.end[Y]; top += BAND_ROWS) {
        for (size_t z = box.first[Z]; z < box.end[Z]; z++)
            step_band(&(struct band){
                grid, wave, box.first[X], top, size_min(top + BAND_ROWS, box.end[Y]), z,
                (long)(box.end[X] - box.first[X]),
                wave->scratch + SCRATCH_ROWS * pitch_of(grid) * (size_t)omp_get_thread_num()});
    }
    reference_turn(wave);
}
