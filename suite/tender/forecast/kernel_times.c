#include "suite/tender/forecast/kernel_times.h"

#include <math.h>

/* Two data sheets count alike, so their ratio is surer than that of a sheet and a ceiling. */
struct slowdown slowdown_of(const struct source *source, const struct part_sheet *sheet) {
    const struct part_sheet *own = source->part;
    return (struct slowdown){(own ? own->fp32 : source->fp32) / sheet->fp32,
                             (own && own->fp64 > 0 ? own->fp64 : source->fp64) / sheet->fp64};
}

/* Time that neither memory nor arithmetic accounts for goes with the cores, as latency does. */
static double kernel_seconds(struct kernel_time time, double memory, struct slowdown slowdown) {
    const double before = fmax(time.fp64, time.other);
    const double after =
        fmax(time.fp64 > 0 ? time.fp64 * slowdown.fp64 : 0, time.other * slowdown.fp32);
    const double rest = time.seconds - time.memory - before;
    if (rest >= 0)
        return memory + after + rest * slowdown.fp32;
    const double p = time.overlap;
    const double scale = time.seconds;
    return scale * pow((pow(memory / scale, p) + pow(after / scale, p)) /
                           (pow(time.memory / scale, p) + pow(before / scale, p)),
                       1 / p);
}

double seconds_on(const struct source *source, const struct source_row *row,
                  const struct part_sheet *sheet, double sustained) {
    const struct slowdown slowdown = slowdown_of(source, sheet);
    double before = row->fixed_seconds;
    double after = row->fixed_seconds;
    FOR_EACH (time, *row) {
        const double memory = isnan(sustained)
                                  ? time->memory * source->part->bandwidth / sheet->bandwidth
                                  : time->bytes / (sheet->bandwidth * sustained);
        before += time->seconds;
        after += kernel_seconds(*time, memory, slowdown);
    }
    return row->row->seconds * after / before;
}
