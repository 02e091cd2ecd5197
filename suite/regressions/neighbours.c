#include "suite/regressions/neighbours.h"

#include "base/list.h"

#include <math.h>
#include <stdlib.h>

/* The second bounds the work on a folder of years. */
enum { NEIGHBOURS = 8, MOST_CANDIDATES = 1024 };

struct point {
    double place[YARDSTICKS]; /* in standard deviations */
    double residual;          /* about the line, and the level of its run */
};

struct points {
    size_t count;
    struct point *items;
};

static void find_scales(const struct drift *drift, const struct reading *readings, size_t count,
                        double scales[YARDSTICKS]) {
    for (size_t axis = 0; axis < drift->count; axis++) {
        double seen = 0;
        double mean = 0;
        double squares = 0;
        for (size_t i = 0; i < count; i++) {
            const double gap = readings[i].yardsticks[drift->used[axis]] - mean;
            if (isnan(gap))
                continue;
            mean += gap / ++seen;
            squares += gap * gap * (1 - 1 / seen);
        }
        scales[axis] = squares > 0 ? sqrt(seen / squares) : 0;
    }
}

/* The mean of the nearest ones'; 0 if there are too few. */
static double residual_near(const struct points *earlier, const struct point *point) {
    struct {
        double distance, residual;
    } nearest[NEIGHBOURS + 1];
    size_t found = 0;
    for (size_t i = 0; i < earlier->count; i += 1 + earlier->count / MOST_CANDIDATES) {
        double distance = 0;
        for (size_t axis = 0; axis < YARDSTICKS; axis++) {
            const double gap = earlier->items[i].place[axis] - point->place[axis];
            distance += gap * gap;
        }
        size_t place = found;
        for (; place > 0 && nearest[place - 1].distance > distance; place--)
            nearest[place] = nearest[place - 1];
        nearest[place].distance = distance;
        nearest[place].residual = earlier->items[i].residual;
        found += found < NEIGHBOURS;
    }
    double sum = 0;
    for (size_t i = 0; found == NEIGHBOURS && i < found; i++)
        sum += nearest[i].residual;
    return sum / NEIGHBOURS;
}

/* A residual is without the level of its run, so a loss cannot pass for a state of the host. */
double *readings_without_drift(const struct drift *drift, const struct reading *readings,
                               size_t count) {
    double *values = list_of(count, sizeof *values);
    double scales[YARDSTICKS];
    find_scales(drift, readings, count, scales);
    struct points earlier = {0, list_of(count, sizeof *earlier.items)};
    for (size_t i = 0; i < count;) {
        struct points own = {0, earlier.items + earlier.count};
        double sum = 0;
        for (const size_t run = readings[i].run; i < count && readings[i].run == run; i++) {
            values[i] = readings[i].value - drift_of(drift, readings[i].yardsticks);
            if (isnan(values[i]))
                continue;
            struct point *point = &own.items[own.count++];
            point->residual = values[i];
            for (size_t axis = 0; axis < drift->count; axis++)
                point->place[axis] = scales[axis] * readings[i].yardsticks[drift->used[axis]];
            values[i] -= residual_near(&earlier, point);
            sum += values[i];
        }
        for (size_t j = 0; j < own.count; j++)
            own.items[j].residual -= sum / (double)own.count;
        earlier.count += own.count;
    }
    free(earlier.items);
    return values;
}
