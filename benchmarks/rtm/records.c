#include "benchmarks/rtm/records.h"

#include "base/sizes.h"
#include "benchmarks/rtm/earth.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* In periods after the direct wave's peak. */
#define MUTE_END 1.2
#define MUTE_TAPER 0.8

/* False if it is outside the model. A 2-D model ignores y. */
static bool find_cell(const struct shot *shot, const double metres[2], struct cell *cell) {
    const double x = round(metres[0] / shot->spacing);
    const double y = shot->flat ? 0 : round(metres[1] / shot->spacing);
    const bool inside =
        x >= 0 && x < (double)shot->earth.size[X] && y >= 0 && y < (double)shot->earth.size[Y];
    *cell = inside ? (struct cell){(size_t)x, (size_t)y} : (struct cell){0};
    return inside;
}

static bool check_trace(struct shot *shot, size_t trace, struct trace_header header, double *peak,
                        struct error *error) {
    struct cell cell;
    const bool has_source = find_cell(shot, header.source_metres, &cell);
    const double *stray = has_source ? header.receiver_metres : header.source_metres;
    if (!has_source || !find_cell(shot, header.receiver_metres, &cell))
        return FAIL(error,
                    "the %s of trace %zu, at x=%g, y=%g m, is outside the model; measure "
                    "coordinates from its first column",
                    has_source ? "receiver" : "source", trace + 1, stray[0], stray[1]);
    for (size_t i = 0; i < shot->records.sample_count; i++) {
        const double magnitude = fabs(seismic_sample(&shot->records, trace, i));
        if (!(magnitude <= FLT_MAX))
            return FAIL(error,
                        "sample %zu of trace %zu is not a finite fp32 number; replace such values",
                        i + 1, trace + 1);
        *peak = fmax(*peak, magnitude);
    }
    return true;
}

/* A shot is a run of live traces with one source. */
static bool find_shots(struct shot *shot, size_t *count, struct error *error) {
    double peak = 0;
    bool has_offsets = false;
    struct trace_header previous = {0};
    for (size_t trace = 0; trace < shot->records.trace_count; trace++) {
        const struct trace_header header = seismic_header(&shot->records, trace);
        if (header.dead)
            continue;
        if (!check_trace(shot, trace, header, &peak, error))
            return false;
        if (*count == 0 || header.source_metres[0] != previous.source_metres[0] ||
            header.source_metres[1] != previous.source_metres[1])
            shot->first_traces[(*count)++] = trace;
        has_offsets |= header.distance_metres > 0;
        previous = header;
    }
    shot->first_traces[*count] = shot->records.trace_count;
    if (!has_offsets)
        return FAIL(
            error,
            "its headers have no source and receiver coordinates; set sx and gx, as sushw does");
    if (peak == 0)
        return FAIL(error, "holds only zeros; use other records");
    shot->record_gain = 1 / peak;
    return true;
}

static bool read_records(const struct problem *problem, struct shot *shot, struct error *error) {
    if (!seismic_parse(&problem->files[SHOT_RECORDS].view, &shot->records, error))
        return false;
    if (shot->records.interval_seconds <= 0)
        return FAIL(error, "its sample interval is 0; set it in the headers, as sushw does");
    shot->first_traces = calloc(shot->records.trace_count + 1, sizeof *shot->first_traces);
    size_t count = 0;
    if (!shot->first_traces)
        return FAIL(error, "out of memory");
    if (!find_shots(shot, &count, error))
        return false;
    shot->shots = problem->given[SHOT_SHOTS] ? size_min(shot->shots, count) : count;
    return true;
}

bool records_define(const struct problem *problem, struct shot *shot, struct error *error) {
    if (!problem->given[SHOT_RECORDS] || read_records(problem, shot, error))
        return true;
    error_prefix(error, problem->files[SHOT_RECORDS].path);
    return false;
}

struct cell records_source(const struct shot *shot, size_t number) {
    struct cell cell = {(2 * number + 1) * shot->earth.size[X] / (2 * shot->shots),
                        shot->earth.size[Y] / 2};
    if (shot->first_traces)
        find_cell(shot, seismic_header(&shot->records, shot->first_traces[number]).source_metres,
                  &cell);
    return cell;
}

/* The cubic through the four nearest samples, with zeros beyond the trace. */
static double sample_at(const struct seismic_file *file, size_t trace, double position) {
    const double first = floor(position) - 1;
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        if (first + i >= 0 && first + i < (double)file->sample_count)
            sum += cubic_weight(i, position - first) *
                   seismic_sample(file, trace, (size_t)(first + i));
    }
    return sum;
}

/* A record's time zero is the wavelet's peak. */
void records_load(const struct shot *shot, size_t number, float *records) {
    memset(records, 0, shot->steps * shot_surface(shot) * sizeof *records);
    for (size_t trace = shot->first_traces[number]; trace < shot->first_traces[number + 1];
         trace++) {
        const struct trace_header header = seismic_header(&shot->records, trace);
        struct cell cell;
        if (header.dead || !find_cell(shot, header.receiver_metres, &cell))
            continue;
        for (size_t step = 0; step < shot->steps; step++) {
            const double seconds = (double)(step + 1) * shot->dt - WAVELET_DELAY / shot->frequency -
                                   header.delay_seconds;
            records[step * shot_surface(shot) + cell.y * shot->earth.size[X] + cell.x] +=
                (float)(shot->record_gain *
                        sample_at(&shot->records, trace, seconds / shot->records.interval_seconds));
        }
    }
}

static double ramp(double level) {
    const double within = fmin(fmax(level, 0), 1);
    return within * within * (3 - 2 * within);
}

/* What a step adds acts one step earlier, so the derivative is centred on the next sample. The
 * records fade out over their last period, as an abrupt end would ring. */
void records_prepare(const struct problem *problem, size_t number, float *records) {
    const struct shot *shot = problem->data;
    const struct cell source = records_source(shot, number);
    const double velocity = earth_rock(problem, EARTH_TRUE, source.x + shot->border[X],
                                       source.y + shot->border[Y], shot->border[Z])
                                .vpz;
    const size_t surface = shot_surface(shot);
    const double periods_a_step = shot->dt * shot->frequency;
#pragma omp parallel for
    for (size_t i = 0; i < surface; i++) {
        const size_t row = i / shot->earth.size[X];
        const double offset =
            shot->spacing * hypot((double)(i % shot->earth.size[X]) - (double)source.x,
                                  (double)row - (double)source.y);
        const double muted_periods = offset / velocity * shot->frequency + WAVELET_DELAY + MUTE_END;
        for (size_t step = 0; step < shot->steps; step++) {
            const double later = step + 2 < shot->steps ? records[(step + 2) * surface + i] : 0;
            const double weight =
                ramp(((double)(step + 2) * periods_a_step - muted_periods) / MUTE_TAPER) *
                ramp(((double)shot->steps - 2 - (double)step) * periods_a_step);
            records[step * surface + i] =
                (float)(weight * (records[step * surface + i] - later) / 2);
        }
    }
}
