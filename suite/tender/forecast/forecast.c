#include "suite/tender/forecast/forecast.h"

#include "base/sizes.h"
#include "benchmarks/workload.h"
#include "suite/tender/forecast/kernel_times.h"

#include "harness/record/references.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_SUSTAINED 0.6
#define MOST_SUSTAINED 0.95

/* How like a source is to the machine, from the likest. */
enum kinship { SAME_ARCHITECTURE, SAME_KIND, OTHER_KIND };

/* The ends of a range, over its middle. Another part of one architecture has other caches and
 * clocks. Another architecture's sheet may count paired instructions that a compiler seldom finds.
 */
static const struct { double low, high; } margins[] = {{0.9, 1.1}, {0.5, 1.5}, {0.25, 4}};

static enum kinship kinship_of(const struct part_sheet *sheet, const struct source *source) {
    if (*sheet->architecture && strcasecmp(sheet->architecture, source->architecture) == 0)
        return SAME_ARCHITECTURE;
    return !*sheet->kind || text_equal(sheet->kind, source->kind) ? SAME_KIND : OTHER_KIND;
}

struct range {
    double middle, low, high;
};

/* A sibling's range widens with the fourth root of the ratio of their arithmetic. */
static struct range range_from(const struct machine *machine, const struct source *source,
                               const struct source_row *row) {
    const struct part_sheet *sheet = &machine->sheet;
    const enum kinship kinship = kinship_of(sheet, source);
    const bool is_open =
        isnan(machine->sustained) && !(kinship == SAME_ARCHITECTURE && source->part);
    const double work = row->row->work;
    const double rate =
        work / seconds_on(source, row, sheet, is_open ? USUALLY_SUSTAINED : machine->sustained);
    const double apart = exp(fabs(log(slowdown_of(source, sheet).fp32)) / 4);
    const size_t wider = size_max(kinship, SAME_KIND);
    struct range range = {rate, rate * fmax(margins[kinship].low / apart, margins[wider].low),
                          rate * fmin(margins[kinship].high * apart, margins[wider].high)};
    if (is_open) {
        range.low = fmin(range.low, work / seconds_on(source, row, sheet, LEAST_SUSTAINED));
        range.high = fmax(range.high, work / seconds_on(source, row, sheet, MOST_SUSTAINED));
    }
    /* A card may need as much energy for a job as its sibling, and be held to its rated power. */
    if (kinship == SAME_ARCHITECTURE && text_equal(row->row->energy_covers, "card"))
        range.low = fmin(range.low, row->row->rate * sheet->watts / row->row->watts);
    range.low *= fmin(row->row->rate_low / row->row->rate, 1);
    range.high *= fmax(row->row->rate_high / row->row->rate, 1);
    return range;
}

static double distance_of(const struct part_sheet *sheet, const struct source *source) {
    return fabs(log(slowdown_of(source, sheet).fp32)) +
           fabs(log((source->part ? source->part->bandwidth : source->bandwidth) /
                    sheet->bandwidth));
}

struct choice {
    size_t count;
    const struct source **items;
};

/* One run of each part, from the likest. Beside the user's own, a reference with other kernels
 * would lend the forecast the speed of another release. */
static struct choice choose_parts(const struct part_sheet *sheet, const struct sources *sources,
                                  const struct stored_row *problem) {
    enum kinship likest = OTHER_KIND;
    FOR_EACH (source, *sources) {
        if (kinship_of(sheet, source) < likest && source_row_of(source, problem))
            likest = kinship_of(sheet, source);
    }
    const struct source *own = NULL;
    FOR_EACH (source, *sources) {
        if (!source->is_reference && kinship_of(sheet, source) == likest &&
            source_row_of(source, problem))
            own = source;
    }
    struct choice choice = {0};
    FOR_EACH (source, *sources) {
        if (kinship_of(sheet, source) != likest || !source_row_of(source, problem) ||
            (own && source->is_reference && !runs_share_kernels(source->run, own->run)))
            continue;
        size_t place = 0;
        while (place < choice.count && !sources_are_one_part(choice.items[place], source))
            place++;
        if (place == choice.count)
            *LIST_ADD(choice) = source;
        else if (source_supersedes(source, choice.items[place]))
            choice.items[place] = source;
    }
    return choice;
}

/* The nearest comes first. Of its own architecture, no other counts. */
static struct choice choose_sources(const struct part_sheet *sheet, const struct sources *sources,
                                    const struct stored_row *problem) {
    struct choice choice = choose_parts(sheet, sources, problem);
    FOR_EACH (source, choice) {
        const struct source *first = *choice.items;
        if (distance_of(sheet, *source) < distance_of(sheet, first)) {
            *choice.items = *source;
            *source = first;
        }
    }
    if (choice.count > 0 && kinship_of(sheet, *choice.items) == SAME_ARCHITECTURE)
        choice.count = 1;
    return choice;
}

/* The geometric mean, in a range that covers each source's. */
static struct range range_of(const struct machine *machine, const struct choice *choice,
                             const struct stored_row *problem) {
    struct range all = {1, INFINITY, 0};
    FOR_EACH (source, *choice) {
        const struct range own = range_from(machine, *source, source_row_of(*source, problem));
        all = (struct range){all.middle * pow(own.middle, 1 / (double)choice->count),
                             fmin(all.low, own.low), fmax(all.high, own.high)};
    }
    return all;
}

/* Its link is taken to be the source's. */
static void keep_transfers(struct stored_row *row, const struct stored_row *measured) {
    const double link = fmax(measured->upload_seconds, measured->download_seconds);
    row->upload_seconds = measured->upload_seconds;
    row->download_seconds = measured->download_seconds;
    row->streamed_seconds =
        measured->streamed_seconds - fmax(measured->seconds, link) + fmax(row->seconds, link);
}

/* No rate passes the roof of the sheet itself, whatever a source's caches made of it. */
static struct stored_row row_of(const struct machine *machine, const struct stored_device *device,
                                const struct stored_row *measured, struct range range) {
    const struct part_sheet *sheet = &machine->sheet;
    const double flops = case_named(measured->name)->fp64 ? sheet->fp64 : sheet->fp32;
    const double roof =
        measured->work / fmax(measured->bytes / sheet->bandwidth, measured->flops / flops);
    const double cut = fmin(roof / range.middle, 1);
    struct stored_row row = blank_row;
#define KEEP(member) row.member = measured->member;
    KEEP(name)
    KEEP(case_version)
    KEEP(size)
    KEEP(parameters)
    KEEP(input)
    KEEP(variant)
    KEEP(figures)
    KEEP(work)
    KEEP(unit) KEEP(flops) KEEP(bytes) KEEP(ranks) KEEP(file) KEEP(ok) row.device = device->handle;
    row.device_name = device->name;
    row.flags = row_has(measured, FLAG_REDUCED) ? all_flags[FLAG_REDUCED].word : "";
    row.rate = range.middle * cut;
    row.rate_low = range.low * cut;
    row.rate_high = fmin(range.high, roof);
    row.seconds = row.work / row.rate;
    row.watts = sheet->watts;
    row.energy_source = "rated";
    row.energy_covers = "parts";
    if (!text_equal(device->handle, "cpu"))
        keep_transfers(&row, measured);
    return row;
}

/* A CPU's row has no copies to keep, so all its data passes the fastest link that was measured. */
static void add_transfers(struct stored_row *row, const struct stored_row *measured,
                          const struct sources *sources) {
    FOR_EACH (source, *sources) {
        const struct stored_row *link = best_ceiling_on(source->run, source->device, "upload");
        if (link)
            row->upload_seconds = fmin(row->upload_seconds, measured->working_set / link->rate);
    }
}

static const char *describe(const struct part_sheet *sheet, const struct names *used,
                            enum kinship farthest) {
    const char *names = "";
    FOR_EACH (name, *used)
        text_add(&names, " and ", "%s", *name);
    return text_format(
        "forecast from the runs of %s, %s", names,
        farthest == SAME_ARCHITECTURE ? "which has its architecture"
        : farthest == OTHER_KIND ? "in a very wide range, as no device of its kind ran every case"
        : *sheet->architecture   ? "in a wide range, for lack of runs of its own architecture"
        : *sheet->kind           ? "in a wide range, as it has no `architecture`"
                                 : "in a wide range, as it has no `kind` or `architecture`");
}

static bool has_problem(const struct stored_rows *rows, const struct stored_row *problem) {
    FOR_EACH (row, *rows) {
        if (rows_share_problem(row, problem))
            return true;
    }
    return false;
}

static struct stored_run *empty_run(const struct machine *machine) {
    const struct part_sheet *sheet = &machine->sheet;
    struct stored_run *run = list_of(1, sizeof *run);
    *run =
        (struct stored_run){machine->name, .name = machine->name, .started = "", .finished = true};
    const char *handle = text_equal(sheet->kind, "cpu") ? "cpu" : "gpu";
    *LIST_ADD(run->devices) =
        (struct stored_device){handle,
                               text_format("%s%s%s, %s%s", sheet->name, *sheet->name ? " (" : "",
                                           text_si(sheet->bandwidth, "B/s"),
                                           text_si(sheet->fp32, "FLOP/s"), *sheet->name ? ")" : ""),
                               ""};
    *LIST_ADD(run->facts) =
        (struct stored_fact){.key = text_format("%s.memory_bytes", handle),
                             .value = isnan(sheet->memory) ? "" : text_exact(sheet->memory)};
    return run;
}

struct stored_run *forecast_run(const struct machine *machine, const struct sources *sources,
                                const char **how) {
    const struct part_sheet *sheet = &machine->sheet;
    struct stored_run *run = empty_run(machine);
    struct names used = {0};
    enum kinship farthest = SAME_ARCHITECTURE;
    FOR_EACH (source, *sources) {
        FOR_EACH (each, *source) {
            if (has_problem(&run->results, each->row) ||
                (case_named(each->row->name)->fp64 && isnan(sheet->fp64)))
                continue;
            const struct choice choice = choose_sources(sheet, sources, each->row);
            struct stored_row *row = LIST_ADD(run->results);
            const struct stored_row *nearest =
                choice.count > 0 ? source_row_of(*choice.items, each->row)->row : each->row;
            *row =
                row_of(machine, run->devices.items, nearest, range_of(machine, &choice, each->row));
            if (text_equal(sheet->kind, "gpu") && text_equal(nearest->device, "cpu"))
                add_transfers(row, nearest, sources);
            row->run = run;
            row->index = run->results.count - 1;
            FOR_EACH (chosen, choice) {
                names_add(&used, (*chosen)->run->name);
                farthest = size_max(farthest, kinship_of(sheet, *chosen));
            }
            free(choice.items);
        }
    }
    *how = describe(sheet, &used, farthest);
    free(used.items);
    return run;
}
