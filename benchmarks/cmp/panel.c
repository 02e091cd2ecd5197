#include "benchmarks/cmp/panel.h"

#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/cmp/reference.h"
#include "benchmarks/formats/picture.h"

#include <math.h>
#include <string.h>

enum { LEFT = 90, TOP = 64, WIDTH = 505, HEIGHT = 800, RIGHT = 110, BOTTOM = 24, TICK = 6 };

static const struct colour black = {0, 0, 0};

/* From the outer edge of the first cell to that of the last. */
struct axis {
    double start, length;
};

static long pixel_on(struct axis axis, double value, long pixels) {
    return lround((value - axis.start) / axis.length * (double)pixels);
}

/* 1, 2 or 5 times a power of ten. */
static double tick_step(double length, int most_ticks) {
    const double power = pow(10, floor(log10(length / most_ticks)));
    const double least = length / most_ticks / power;
    return power * (least <= 1 ? 1 : least <= 2 ? 2 : least <= 5 ? 5 : 10);
}

static void draw_ticks(struct picture *picture, struct axis axis, bool across) {
    const double step = tick_step(axis.length, across ? 7 : 12);
    for (long i = lround(ceil(axis.start / step)); (double)i * step <= axis.start + axis.length;
         i++) {
        char text[32];
        TEXT_SET(text, "%.*f", (int)fmax(0, -floor(log10(step))), (double)i * step);
        const long width = GLYPH_ADVANCE * (long)strlen(text);
        const long at = pixel_on(axis, (double)i * step, across ? WIDTH : HEIGHT);
        if (across) {
            picture_fill(picture, LEFT + at, TOP - TICK, 1, TICK, black);
            picture_label(picture, LEFT + at - width / 2, TOP - 2 * TICK - GLYPH_HEIGHT, text);
        } else {
            picture_fill(picture, LEFT - TICK, TOP + at, TICK, 1, black);
            picture_label(picture, LEFT - 2 * TICK - width, TOP + at - GLYPH_HEIGHT / 2, text);
        }
    }
}

static void draw_legend(struct picture *picture, int32_t cdp) {
    const long x = LEFT + WIDTH + 40;
    const long height = 200;
    for (long y = 0; y < height; y++)
        picture_fill(picture, x, TOP + y, 16, 1, colour_ramp(1 - (double)y / (double)height));
    picture_label(picture, x + 3, TOP - 2 * TICK - GLYPH_HEIGHT, "S");
    picture_label(picture, x + 24, TOP, "1");
    picture_label(picture, x + 24, TOP + height - GLYPH_HEIGHT, "0");
    picture_label(picture, LEFT + WIDTH / 2 - 18, 12, "m/s");
    picture_label(picture, 6, TOP + HEIGHT / 2, "s");
    char title[32];
    TEXT_SET(title, "CDP %d", cdp);
    picture_label(picture, 6, 12, title);
}

/* A pixel row that covers several samples shows their highest semblance, so no peak is lost. */
static void draw_semblance(struct picture *picture, const struct problem *problem, size_t gather) {
    const size_t samples = problem_count(problem, CMP_SAMPLES);
    const size_t velocities = problem_count(problem, CMP_VELOCITIES);
#pragma omp parallel for
    for (size_t y = 0; y < HEIGHT; y++) {
        const size_t first = y * samples / HEIGHT;
        const size_t end = size_max(first + 1, (y + 1) * samples / HEIGHT);
        double highest = 0;
        for (size_t x = 0; x < WIDTH; x++) {
            const size_t column = x * velocities / WIDTH;
            if (x == 0 || column != (x - 1) * velocities / WIDTH) {
                highest = 0;
                for (size_t i = first; i < end; i++)
                    highest = fmax(
                        highest,
                        cmp_coherence(problem, gather, i, cmp_velocity(problem, column)).semblance);
            }
            picture_fill(picture, LEFT + (long)x, TOP + (long)y, 1, 1, colour_ramp(highest));
        }
    }
}

static bool is_clear_peak(const float *semblance, size_t count, size_t sample, float highest) {
    const size_t reach = count / 40 + 1;
    for (size_t i = sample - size_min(sample, reach); i < size_min(count, sample + reach); i++) {
        if (semblance[i] > semblance[sample] || (i < sample && semblance[i] == semblance[sample]))
            return false;
    }
    return semblance[sample] >= 0.6F * highest;
}

bool cmp_draw_panel(const struct problem *problem, size_t gather, const float *semblance,
                    const float *velocity, const char *path, struct error *error) {
    const struct survey *survey = problem->data;
    const size_t count = survey->sample_count;
    const double step = cmp_velocity_step(problem) > 0 ? cmp_velocity_step(problem) : 1;
    const struct axis velocities = {problem->values[CMP_VMIN] - step / 2,
                                    step * problem->values[CMP_VELOCITIES]};
    const struct axis times = {survey->gathers[gather].delay_seconds - survey->interval_seconds / 2,
                               survey->interval_seconds * (double)count};
    struct picture picture;
    if (!picture_create(&picture, LEFT + WIDTH + RIGHT, TOP + HEIGHT + BOTTOM, error))
        return false;
    draw_semblance(&picture, problem, gather);
    draw_ticks(&picture, velocities, true);
    draw_ticks(&picture, times, false);
    draw_legend(&picture, survey->gathers[gather].cdp);
    float highest = 0;
    for (size_t i = 0; i < count; i++)
        highest = fmaxf(highest, semblance[i]);
    for (size_t i = 0; i < count; i++) {
        if (!is_clear_peak(semblance, count, i, highest))
            continue;
        const long x = LEFT + pixel_on(velocities, velocity[i], WIDTH);
        const long y = TOP + (long)((2 * i + 1) * HEIGHT / (2 * count));
        picture_fill(&picture, x - 3, y - 3, 7, 7, (struct colour){255, 255, 255});
        picture_fill(&picture, x - 2, y - 2, 5, 5, (struct colour){220, 30, 30});
    }
    return picture_finish(&picture, path, error);
}
