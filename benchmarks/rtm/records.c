#include "benchmarks/rtm/records.h"

#include "base/sizes.h"
#include "benchmarks/rtm/earth.h"
#include "benchmarks/rtm/stations.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* In periods after the direct wave's peak. */
#define MUTE_END 1.2
#define MUTE_TAPER 0.8

static bool find_gain(struct recording *recording, struct error *error) {
    double peak = 0;
    for (size_t trace = 0; trace < recording->file.trace_count; trace++) {
        const size_t count = stations_heard(recording, trace) ? recording->file.sample_count : 0;
        for (size_t i = 0; i < count; i++) {
            const double magnitude = fabs(seismic_sample(&recording->file, trace, i));
            if (!(magnitude <= FLT_MAX))
                return FAIL(
                    error,
                    "sample %zu of trace %zu is not a finite fp32 number; replace such values",
                    i + 1, trace + 1);
            peak = fmax(peak, magnitude);
        }
    }
    if (peak == 0)
        return FAIL(error, "holds only zeros; use other records");
    recording->gain = 1 / peak;
    return true;
}

/* Such records would be muted whole. */
static bool check_interval(const struct shot *shot, struct error *error) {
    const struct seismic_file *file = &shot->recording.file;
    const double seconds = (double)file->sample_count * file->interval_seconds;
    return seconds * shot->frequency > MUTE_END ||
           FAIL(error,
                "at a sample interval of %g microseconds its traces last %g ms, too short for a "
                "wave of %g Hz; set the interval in the headers, as sushw does",
                1e6 * file->interval_seconds, 1e3 * seconds, shot->frequency);
}

bool records_define(const struct problem *problem, struct shot *shot, struct error *error) {
    struct recording *recording = &shot->recording;
    shot->receivers = shot_surface(shot);
    if (!problem->given[SHOT_RECORDS])
        return true;
    if (!seismic_open(&problem->files[SHOT_RECORDS].view, &recording->file, error) ||
        !stations_define(problem, shot, error) || !check_interval(shot, error) ||
        !find_gain(recording, error)) {
        error_prefix(error, problem->files[SHOT_RECORDS].path);
        return false;
    }
    shot->receivers = recording->most_traces;
    shot->shots =
        problem->given[SHOT_SHOTS] ? size_min(shot->shots, recording->shots) : recording->shots;
    return true;
}

struct cell records_source(const struct shot *shot, size_t number) {
    if (shot_is_recorded(shot))
        return station_cell(shot,
                            station_of(shot, shot->recording.first_traces[number], STATION_SOURCE));
    return (struct cell){(2 * number + 1) * shot->earth.size[X] / (2 * shot->shots),
                         shot->earth.size[Y] / 2};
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

static size_t receiver_point(const struct shot *shot, size_t trace) {
    return shot_point(shot, station_cell(shot, station_of(shot, trace, STATION_RECEIVER)));
}

static int compare_points(const void *a, const void *b) {
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

/* Each point once, so that threads can add to them all at the same time. */
static void list_points(const struct shot *shot, size_t number, size_t *points) {
    const size_t *first = shot->recording.first_traces;
    size_t count = 0;
    for (size_t trace = first[number]; trace < first[number + 1]; trace++) {
        if (stations_heard(&shot->recording, trace))
            points[count++] = receiver_point(shot, trace);
    }
    qsort(points, count, sizeof *points, compare_points);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        if (points[i] != points[kept - 1])
            points[kept++] = points[i];
    }
    while (kept < shot->receivers)
        points[kept++] = NO_POINT;
}

/* How much longer an echo takes for a station that is moved up to its nearest point. */
static double static_seconds(const struct shot *shot, size_t trace, enum station_kind kind) {
    const struct station station = station_of(shot, trace, kind);
    const struct cell cell = station_cell(shot, station);
    return (station.at[Z] - (double)cell.z * shot->spacing) / earth_velocity(shot, cell);
}

/* A record's time zero is the wavelet's peak. */
void records_load(const struct shot *shot, size_t number, struct records records) {
    const struct recording *recording = &shot->recording;
    const struct seismic_file *file = &recording->file;
    list_points(shot, number, records.points);
    memset(records.values, 0, shot->steps * shot->receivers * sizeof *records.values);
    for (size_t trace = recording->first_traces[number];
         trace < recording->first_traces[number + 1]; trace++) {
        if (!stations_heard(recording, trace))
            continue;
        const size_t point = receiver_point(shot, trace);
        const size_t *listed =
            bsearch(&point, records.points, shot->receivers, sizeof point, compare_points);
        float *values = records.values + (listed - records.points);
        const double start = WAVELET_DELAY / shot->frequency +
                             seismic_header(file, trace).delay_seconds +
                             static_seconds(shot, trace, STATION_SOURCE) +
                             static_seconds(shot, trace, STATION_RECEIVER);
        for (size_t step = 0; step < shot->steps; step++) {
            const double seconds = (double)(step + 1) * shot->dt - start;
            values[step * shot->receivers] +=
                (float)(recording->gain * sample_at(file, trace, seconds / file->interval_seconds));
        }
    }
}

static float ramp(float level) {
    const float positive = (level + fabsf(level)) / 2;
    const float within = positive < 1 ? positive : 1;
    return within * within * (3 - 2 * within);
}

static double muted_periods(const struct shot *shot, struct cell source, size_t point) {
    const struct cell cell = point == NO_POINT ? source : shot_cell(shot, point);
    const double offset = shot->spacing * hypot(hypot((double)cell.x - (double)source.x,
                                                      (double)cell.y - (double)source.y),
                                                (double)cell.z - (double)source.z);
    return offset / earth_velocity(shot, source) * shot->frequency + WAVELET_DELAY + MUTE_END;
}

/* What a step adds acts one step earlier, so the derivative is centred on the next sample. The
 * records fade out over their last period, as an abrupt end would ring. */
void records_prepare(const struct shot *shot, size_t number, struct records records) {
    const struct cell source = records_source(shot, number);
    enum { BLOCK = 1024 }; /* of receivers, whose steps stay in the cache */
    const size_t count = shot->receivers;
    const double periods_a_step = shot->dt * shot->frequency;
#pragma omp parallel for
    for (size_t first = 0; first < count; first += BLOCK) {
        const size_t some = size_min(count - first, BLOCK);
        float muted[BLOCK];
        for (size_t i = 0; i < some; i++)
            muted[i] = (float)muted_periods(
                shot, source, shot_is_recorded(shot) ? records.points[first + i] : first + i);
        for (size_t step = 0; step < shot->steps; step++) {
            float *values = records.values + step * count + first;
            const float periods = (float)((double)(step + 2) * periods_a_step);
            const float fade =
                ramp((float)(((double)shot->steps - 2 - (double)step) * periods_a_step)) / 2;
            const float *later = step + 2 < shot->steps ? values + 2 * count : values;
            for (size_t i = 0; i < some; i++)
                values[i] = fade * ramp((periods - muted[i]) * (float)(1 / MUTE_TAPER)) *
                            (values[i] - later[i]);
        }
    }
}
