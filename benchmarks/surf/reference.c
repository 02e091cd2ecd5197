/* SURF in double precision, one box at a time. It also notes where rounding could decide. */
#include "benchmarks/surf/scene.h"

#include "base/list.h"
#include "base/sizes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { OCTAVES = 5, FILTERS = 4 };

/* What fp32 may get wrong: a share of a response; an offset in places; an angle in bins; and a
 * sample's place in pixels. */
#define RESPONSE_SLACK 1e-5
#define OFFSET_SLACK 2e-3
#define ANGLE_SLACK 5e-5
#define PIXEL_SLACK 3e-4

struct integral {
    long width, height;
    int64_t *sums;
};

static long clamp(long place, long last) {
    return place < 0 ? 0 : place > last ? last : place;
}

static double box(const struct integral *image, long left, long top, long width, long height) {
    const int64_t *above = image->sums + clamp(top, image->height) * (image->width + 1);
    const int64_t *below = image->sums + clamp(top + height, image->height) * (image->width + 1);
    const long first = clamp(left, image->width);
    const long end = clamp(left + width, image->width);
    return (double)(below[end] - below[first] - above[end] + above[first]);
}

/* NaN where the filter leaves the frame. */
static double hessian(const struct integral *image, long x, long y, long filter) {
    const long lobe = filter / 3;
    const long reach = filter / 2;
    if (x < reach || y < reach || x + reach >= image->width || y + reach >= image->height)
        return NAN;
    const double xx = box(image, x - reach, y - lobe + 1, filter, 2 * lobe - 1) -
                      3 * box(image, x - lobe / 2, y - lobe + 1, lobe, 2 * lobe - 1);
    const double yy = box(image, x - lobe + 1, y - reach, 2 * lobe - 1, filter) -
                      3 * box(image, x - lobe + 1, y - lobe / 2, 2 * lobe - 1, lobe);
    const double xy =
        box(image, x + 1, y - lobe, lobe, lobe) + box(image, x - lobe, y + 1, lobe, lobe) -
        box(image, x - lobe, y - lobe, lobe, lobe) - box(image, x + 1, y + 1, lobe, lobe);
    const double white = 255.0 * (double)(filter * filter);
    return (xx * yy - 0.81 * xy * xy) / (white * white);
}

struct octave {
    long step, columns, rows;
    double *responses; /* [filter][row][column] */
};

static long filter_of(const struct octave *octave, long index) {
    return 3 * (octave->step * (index + 1) + 1);
}

/* Gaussian elimination, with the right-hand side as the last column. */
static void solve_three(double system[3][4], double solution[3]) {
    for (int i = 0; i < 3; i++) {
        for (int row = 0; row < 3; row++) {
            const double factor = system[row][i] / system[i][i];
            for (int column = 0; row != i && column < 4; column++)
                system[row][column] -= factor * system[i][column];
        }
    }
    for (int i = 0; i < 3; i++)
        solution[i] = system[i][3] / system[i][i];
}

static bool find_point(const struct octave *octave, long index, double threshold,
                       struct expected_point *point) {
    const long axes[3] = {1, octave->columns, octave->columns * octave->rows};
    const double *at = octave->responses + index * axes[2] + point->row * axes[1] + point->column;
    double rival = threshold;
    for (int i = 0; i < 27 && *at >= rival * (1 - RESPONSE_SLACK); i++) {
        const double other =
            at[(i % 3 - 1) * axes[0] + (i / 3 % 3 - 1) * axes[1] + (i / 9 - 1) * axes[2]];
        rival = i == 13 || other < rival ? rival : other;
    }
    if (!(*at >= rival * (1 - RESPONSE_SLACK)))
        return false;
    double system[3][4];
    for (int i = 0; i < 3; i++) {
        const long a = axes[i];
        for (int j = 0; j < 3; j++)
            system[i][j] =
                i == j
                    ? at[a] + at[-a] - 2 * *at
                    : (at[a + axes[j]] - at[a - axes[j]] - at[axes[j] - a] + at[-a - axes[j]]) / 4;
        system[i][3] = (at[-a] - at[a]) / 2;
    }
    double offset[3];
    solve_three(system, offset);
    const double furthest = fmax(fmax(fabs(offset[0]), fabs(offset[1])), fabs(offset[2]));
    point->is_point = *at > rival && furthest < 0.5;
    point->required = *at > rival * (1 + RESPONSE_SLACK) && furthest < 0.5 - OFFSET_SLACK;
    point->x = (point->column + offset[0]) * (double)octave->step;
    point->y = (point->row + offset[1]) * (double)octave->step;
    point->scale =
        1.2 / 9 * ((double)filter_of(octave, index) + offset[2] * 3 * (double)octave->step);
    point->response = *at;
    return furthest < 0.5 + OFFSET_SLACK && !isnan(offset[0] + offset[1] + offset[2]);
}

static long nearest(double value, double slack, struct expected_point *point) {
    point->near_tie |= fabs(value - floor(value) - 0.5) < slack;
    return lrint(value);
}

struct wavelet {
    double x, y;
};

static struct wavelet haar(const struct integral *image, long x, long y, long half) {
    return (struct wavelet){
        box(image, x, y - half, half, 2 * half) - box(image, x - half, y - half, half, 2 * half),
        box(image, x - half, y, 2 * half, half) - box(image, x - half, y - half, 2 * half, half)};
}

static void orient(const struct integral *image, long x, long y, long scale,
                   struct expected_point *point) {
    struct wavelet windows[SURF_BINS] = {{0}};
    for (long i = 0; i < 13L * 13; i++) {
        const long right = i % 13 - 6;
        const long down = i / 13 - 6;
        const double squared = (double)(right * right + down * down);
        if (squared >= 36)
            continue;
        const struct wavelet sample = haar(image, x + right * scale, y + down * scale, 2 * scale);
        const double bin = atan2(sample.y, sample.x) * SURF_BINS / (2 * M_PI) - SURF_BIN_START;
        const long last = nearest(bin - 0.5, ANGLE_SLACK, point) + 2L * SURF_BINS;
        const double weight = exp(-squared / 12.5);
        for (long first = last - SURF_WINDOW + 1; first <= last; first++) {
            windows[first % SURF_BINS].x += sample.x * weight;
            windows[first % SURF_BINS].y += sample.y * weight;
        }
    }
    struct wavelet best = {0};
    for (size_t i = 0; i < SURF_BINS; i++)
        best = hypot(windows[i].x, windows[i].y) > hypot(best.x, best.y) ? windows[i] : best;
    for (size_t i = 0; i < SURF_BINS; i++)
        point->near_tie |=
            hypot(windows[i].x, windows[i].y) > hypot(best.x, best.y) * (1 - RESPONSE_SLACK) &&
            (windows[i].x != best.x || windows[i].y != best.y);
    point->angle = fmod(atan2(best.y, best.x) + 2 * M_PI, 2 * M_PI);
}

static void describe(const struct integral *image, struct expected_point *point) {
    const long x = nearest(point->x, OFFSET_SLACK * point->scale, point);
    const long y = nearest(point->y, OFFSET_SLACK * point->scale, point);
    const long scale = nearest(point->scale, OFFSET_SLACK, point);
    orient(image, x, y, scale, point);
    const double cosine = cos(point->angle);
    const double sine = sin(point->angle);
    double sums[SURF_DESCRIPTOR] = {0};
    for (long row = 0; row < 20; row++) {
        for (long column = 0; column < 20; column++) {
            const double u = (double)column - 9.5;
            const double v = (double)row - 9.5;
            const struct wavelet sample = haar(
                image, x + nearest(point->scale * (u * cosine - v * sine), PIXEL_SLACK, point),
                y + nearest(point->scale * (u * sine + v * cosine), PIXEL_SLACK, point), scale);
            const double weight = exp(-(u * u + v * v) / 21.78);
            const double turned[2] = {weight * (sample.x * cosine + sample.y * sine),
                                      weight * (sample.y * cosine - sample.x * sine)};
            for (long i = 0; i < 4; i++)
                sums[16 * (row / 5) + 4 * (column / 5) + i] +=
                    i < 2 ? turned[i] : fabs(turned[i - 2]);
        }
    }
    double squares = 0;
    for (size_t i = 0; i < SURF_DESCRIPTOR; i++)
        squares += sums[i] * sums[i];
    for (size_t i = 0; i < SURF_DESCRIPTOR; i++)
        point->descriptor[i] = squares > 0 ? (float)(sums[i] / sqrt(squares)) : 0;
}

static void search_octave(const struct integral *image, uint32_t number, double *responses,
                          double threshold, size_t capacity, struct expected_frame frame) {
    const long step = 2L << number;
    const struct octave octave = {step, image->width / step + 1, image->height / step + 1,
                                  responses};
#pragma omp parallel for
    for (long line = 0; line < FILTERS * octave.rows; line++) {
        for (long column = 0; column < octave.columns; column++)
            responses[line * octave.columns + column] =
                hessian(image, column * step, line % octave.rows * step,
                        filter_of(&octave, line / octave.rows));
    }
    struct expected_point point = {0};
    for (uint32_t index = 1; index + 1 < FILTERS; index++) {
        point.triple = 2 * number + index - 1;
        for (point.row = 1; point.row + 1 < octave.rows; point.row++) {
            for (point.column = 1; point.column + 1 < octave.columns; point.column++) {
                if (find_point(&octave, index, threshold, &point) && ++*frame.count <= capacity)
                    frame.points[*frame.count - 1] = point;
            }
        }
    }
}

bool surf_reference(size_t width, size_t height, double threshold, size_t capacity,
                    struct expected_frame frame, struct error *error) {
    const struct integral image = {(long)width, (long)height,
                                   calloc((width + 1) * (height + 1), sizeof(int64_t))};
    double *responses = calloc(FILTERS * (width / 2 + 1) * (height / 2 + 1), sizeof *responses);
    const bool fits = image.sums && responses;
    for (size_t y = 0; fits && y < height; y++) {
        int64_t *row = image.sums + (y + 1) * (width + 1);
        for (size_t x = 0, sum = 0; x < width; x++) {
            sum += frame.pixels[y * width + x];
            row[x + 1] = *(row + x - width) + (int64_t)sum;
        }
    }
    *frame.count = 0;
    for (uint32_t octave = 0; fits && octave < OCTAVES; octave++)
        search_octave(&image, octave, responses, threshold, capacity, frame);
#pragma omp parallel for schedule(dynamic, 16)
    for (size_t i = 0; i < (*frame.count <= capacity ? *frame.count : 0); i++)
        describe(&image, &frame.points[i]);
    free(responses);
    free(image.sums);
    return fits || FAIL(error, "out of memory");
}
