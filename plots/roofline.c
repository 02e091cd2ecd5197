/* One device's ceilings, with each of its cases placed under them. */
#include "base/sizes.h"
#include "plots/charts.h"

#include <math.h>

extern const char roofline_template[];

enum { WIDTH = 960, WIDEST_CAPTION = 280 };

static const struct drawn_roof {
    const char *name, *caption;
    bool is_slope, binds;
    int dashes;
} drawn_roofs[] = {{"fp32", "fp32", false, true, 1},
                   {"fp64", "fp64", false, true, 2},
                   {"fp32-no-fma", "fp32 without FMA", false, false, 4},
                   {"fp32-no-simd", "fp32 without SIMD", false, false, 5},
                   {"matrix-bf16", "bf16 matrices", false, false, 1},
                   {"matrix-tf32", "tf32 matrices", false, false, 2},
                   {"matrix-fp64", "fp64 matrices", false, false, 3},
                   {"l1", "L1", true, false, 1},
                   {"l2", "L2", true, false, 2},
                   {"l3", "L3", true, false, 3},
                   {"read", "read", true, true, 3},
                   {"copy", "copy", true, true, 1},
                   {"update", "update", true, true, 2}};

struct axis_range {
    double least, most;
};

static void widen(struct axis_range *extent, double value) {
    *extent = (struct axis_range){fmin(extent->least, value), fmax(extent->most, value)};
}

static bool can_be_placed(const struct stored_row *row, const struct report_device *device) {
    return row->ok && !*row->sweep && text_equal(row->device, device->handle) && row->flops > 0 &&
           row->bytes > 0 && row->seconds > 0;
}

/* Of a case's variants, `tuned`, or else the first. */
static bool is_placed(const struct stored_row *row, const struct report_device *device) {
    bool placed = can_be_placed(row, device);
    FOR_EACH (other, row->run->results) {
        if (placed && !text_equal(row->variant, "tuned") && text_equal(other->name, row->name) &&
            can_be_placed(other, device))
            placed = other >= row && !text_equal(other->variant, "tuned");
    }
    return placed;
}

struct frame {
    size_t roofs, points;
    struct axis_range slopes, levels, memory, intensities, rates;
};

static struct frame measure_frame(const struct report_device *device, const char *roof_device) {
    const struct axis_range none = {INFINITY, 0};
    struct frame frame = {0, 0, none, none, none, none, none};
    for (const struct drawn_roof *roof = drawn_roofs; roof < drawn_roofs + COUNT_OF(drawn_roofs);
         roof++) {
        const struct stored_row *ceiling = stored_ceiling(device->run, roof_device, roof->name);
        if (!ceiling || !ceiling->ok)
            continue;
        frame.roofs++;
        widen(roof->is_slope ? &frame.slopes : &frame.levels, ceiling->rate / 1e9);
        if (roof->is_slope && roof->binds)
            widen(&frame.memory, ceiling->rate / 1e9);
    }
    FOR_EACH (row, device->run->results) {
        if (!is_placed(row, device))
            continue;
        frame.points++;
        widen(&frame.intensities, row->flops / row->bytes);
        widen(&frame.rates, row->flops / row->seconds / 1e9);
    }
    return frame;
}

static void write_frame(struct chart *chart, const struct frame *frame) {
    const double peak = frame->levels.most;
    const double first = fmin(frame->intensities.least, peak / frame->slopes.most) / 3;
    fprintf(chart->script, "width = %d; height = %zu\n", WIDTH,
            size_max(440, 70 + 18 * (frame->roofs + frame->points)));
    fprintf(chart->script, "peak = %#g; widest = %#g\n", peak, frame->slopes.most);
    fprintf(chart->script, "x_start = %#g; x_end = %#g\n", first,
            fmax(frame->intensities.most, peak / frame->memory.least) * 3);
    fprintf(chart->script, "y_start = %#g; y_end = %#g\n",
            fmin(fmin(frame->rates.least, frame->levels.least) / 2, first * frame->memory.least),
            fmax(frame->rates.most, peak) * 2);
    fprintf(chart->script, "roofs = %zu; points = %zu\n", frame->roofs, frame->points);
    fputs("array captions[roofs]; array values[roofs]; array is_slope[roofs]; array binds[roofs]; "
          "array dashes[roofs]\n"
          "array labels[points]\n",
          chart->script);
}

static void write_roofs(struct chart *chart, const struct stored_run *run,
                        const char *roof_device) {
    size_t number = 0;
    for (const struct drawn_roof *roof = drawn_roofs; roof < drawn_roofs + COUNT_OF(drawn_roofs);
         roof++) {
        const struct stored_row *ceiling = stored_ceiling(run, roof_device, roof->name);
        if (!ceiling || !ceiling->ok)
            continue;
        const char *caption = text_format(
            "%s, %s", roof->caption, text_si(ceiling->rate, roof->is_slope ? "B/s" : "FLOP/s"));
        chart_set_text(chart, "captions", ++number, caption);
        fprintf(chart->script,
                "values[%zu] = %#g; is_slope[%zu] = %d; binds[%zu] = %d; dashes[%zu] = %d\n",
                number, ceiling->rate / 1e9, number, roof->is_slope, number, roof->binds, number,
                roof->dashes);
    }
}

static void write_points(struct chart *chart, const struct report_device *device) {
    size_t number = 0;
    fprintf(chart->script, "colour = %u\n", device->colour);
    FOR_EACH (row, device->run->results) {
        if (!is_placed(row, device))
            continue;
        const double flops = row->flops;
        fprintf(chart->data, "%g\t%g\n", flops / row->bytes, flops / row->seconds / 1e9);
        const char *label = case_label(row);
        if (!isnan(row->roof_fraction))
            text_add(&label, ", ", "%s of %s", share_text(row->roof_fraction), row->bound);
        chart_set_text(chart, "labels", ++number, label_within(label, WIDEST_CAPTION));
    }
}

void chart_roofline(const struct report_device *device, struct chart_folder *charts) {
    const char *roof_device = device->handle;
    FOR_EACH (row, device->run->results) {
        if (is_placed(row, device) && *row->roof_device)
            roof_device = row->roof_device;
    }
    const struct frame frame = measure_frame(device, roof_device);
    const char *name = text_format("roofline-%s", device->file_name);
    const char *heading = device->label;
    if (!text_equal(device->handle, roof_device))
        text_add(&heading, ", ", "under the roofs of %s", roof_device);
    struct chart chart;
    if (frame.points == 0 || frame.memory.most == 0 || frame.levels.most == 0 ||
        !chart_open(&chart, charts, name, heading))
        return;
    chart_set_text(&chart, "heading", 0, label_within(heading, 0.8 * WIDTH));
    write_frame(&chart, &frame);
    write_roofs(&chart, device->run, roof_device);
    write_points(&chart, device);
    chart_finish(&chart, roofline_template);
}
