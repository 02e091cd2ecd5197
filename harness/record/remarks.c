#include "harness/record/remarks.h"

#include "base/text.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

/* A tuned row that is known no better than this is worth a word. */
#define WIDE_INTERVAL 0.03

void remark_add(struct remark_sink sink, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *sentence = text_vformat(format, arguments);
    va_end(arguments);
    sink.add(sink.context, sentence);
}

static void find_failures(struct stored_rows rows, const char *kind, struct remark_sink sink) {
    FOR_EACH (row, rows) {
        if (row->ok ||
            (row->status == STATUS_SKIPPED && (*row->sweep || row->file == RUN_CEILINGS)) ||
            text_equal(row->device, "node"))
            continue;
        const bool named_variant = *row->variant && !text_equal(row->variant, "tuned");
        remark_add(sink, "%s%s%s%s on %s %s: %s.", kind, row->name, named_variant ? " " : "",
                   named_variant ? row->variant : "", row->device,
                   row->status == STATUS_INVALID ? "gave a wrong result"
                   : row->status == STATUS_ERROR ? "failed"
                                                 : "was skipped",
                   row->reason);
    }
}

bool row_is_uncertain(const struct stored_row *row) {
    return !(fmax(1 - row->rate_low / row->rate, row->rate_high / row->rate - 1) <= WIDE_INTERVAL);
}

enum trouble { REDUCED, NOISY, FEW_SAMPLES, ABOVE_ROOF, UNTUNED, TROUBLES };

static const char *const trouble_sentences[TROUBLES] = {
    [REDUCED] = "lacks the memory for the usual size, and ran a smaller one of",
    [NOISY] = "was noisy, so these rates are uncertain:",
    [FEW_SAMPLES] = "was too slow to give an interval for",
    [ABOVE_ROOF] = "is above its measured roof, so do not rely on that share, in",
    [UNTUNED] = "was not fully tuned, and may be able to do better, in"};

/* Sets `detail` to what follows the case's name. */
static bool has_trouble(const struct stored_row *row, enum trouble trouble, const char **detail) {
    const double share = row->roof_fraction;
    const bool cached = row_has(row, FLAG_CACHED);
    *detail = "";
    switch (trouble) {
    case REDUCED:
        return row_has(row, FLAG_REDUCED);
    case NOISY:
        *detail = text_format(" (−%.0f to +%.0f %%)", 100 * (1 - row->rate_low / row->rate),
                              100 * (row->rate_high / row->rate - 1));
        return !isnan(row->rate_low) && row_is_uncertain(row);
    case FEW_SAMPLES:
        return isnan(row->rate_low);
    case ABOVE_ROOF:
        *detail = text_format(" (%.0f %%)", 100 * share);
        return row_has(row, FLAG_ABOVE_ROOF) && !cached;
    default:
        return row_has(row, FLAG_UNTUNED) || row_has(row, FLAG_PART_TUNED);
    }
}

static void find_on_device(const struct stored_row *first, enum trouble trouble,
                           struct remark_sink sink) {
    const char *cases = "";
    FOR_EACH (row, first->run->results) {
        const char *detail;
        const bool judged = row_is_ranked(row) || (row->ranks > 1 && !*row->sweep);
        if (row->ok && judged && text_equal(row->device, first->device) &&
            has_trouble(row, trouble, &detail))
            text_add(&cases, ", ", "%s%s", row->name, detail);
    }
    if (cases[0])
        remark_add(sink, "%s %s %s.", first->device, trouble_sentences[trouble], cases);
}

void find_troubles(const struct stored_run *run, struct remark_sink sink) {
    if (!run->finished)
        remark_add(sink, "The run is unfinished, so cases may be missing.");
    find_failures(run->results, "", sink);
    find_failures(run->ceilings, "The ceiling ", sink);
    find_failures(run->together, "Under the whole node's load, ", sink);
    find_failures(run->survey, "In the survey, ", sink);
    FOR_EACH (row, run->results) {
        if (row_has(row, FLAG_DOUBTFUL_INPUT) || row_has(row, FLAG_SPILLED))
            remark_add(sink, "%s on %s: %s.", row->name, row->device, row->reason);
    }
    for (enum trouble trouble = 0; trouble < TROUBLES; trouble++) {
        FOR_EACH (row, run->results) {
            if (row_is_first_of_device(row))
                find_on_device(row, trouble, sink);
        }
    }
}

/* NULL if the cpu, with all its threads, has no such row. */
static const struct stored_row *cpu_beside(const struct stored_row *row) {
    FOR_EACH (cpu, row->run->results) {
        if (cpu->ok && text_equal(cpu->device, "cpu") && rows_share_problem(cpu, row) &&
            text_equal(cpu->variant, row->variant) && !text_equal(cpu->sweep, "threads"))
            return cpu;
    }
    return NULL;
}

static bool in_one_series(const struct stored_row *a, const struct stored_row *b) {
    return text_equal(a->name, b->name) && text_equal(a->device, b->device) &&
           text_equal(a->variant, b->variant);
}

static void find_crossover(const struct stored_row *first, struct remark_sink sink) {
    double last_loss = 0;
    const struct stored_row *win = NULL;
    for (int pass = 0; pass < 2; pass++) {
        FOR_EACH (row, first->run->results) {
            const struct stored_row *cpu =
                row->ok && in_one_series(row, first) ? cpu_beside(row) : NULL;
            const double work = row->work;
            if (cpu && row_seconds_in_use(row) >= row_seconds_in_use(cpu))
                last_loss = fmax(last_loss, work);
            else if (cpu && pass == 1 && work > last_loss && (!win || work < win->work))
                win = row;
        }
    }
    const char *subject =
        text_format("%s%s%s: with its transfers, %s", first->name,
                    text_equal(first->variant, "tuned") ? "" : " ",
                    text_equal(first->variant, "tuned") ? "" : first->variant, first->device);
    if (win && last_loss > 0)
        remark_add(sink, "%s starts to beat the cpu between %s and %s a job (%s).", subject,
                   text_si(last_loss, first->unit), text_si(win->work, win->unit), win->parameters);
    else if (win)
        remark_add(sink, "%s beats the cpu at every size, from %s a job.", subject,
                   text_si(win->work, win->unit));
    else if (last_loss > 0)
        remark_add(sink, "%s does not beat the cpu at the largest size, %s a job.", subject,
                   text_si(last_loss, first->unit));
}

void find_crossovers(const struct stored_run *run, struct remark_sink sink) {
    FOR_EACH (row, run->results) {
        bool first = text_equal(row->sweep, "size") && !text_equal(row->device, "cpu");
        for (const struct stored_row *earlier = run->results.items; first && earlier < row;
             earlier++)
            first = !in_one_series(earlier, row);
        if (first)
            find_crossover(row, sink);
    }
}

void find_surveys(const struct stored_run *run, struct remark_sink sink) {
    const char *shares = "";
    FOR_EACH (row, run->survey) {
        if (!text_equal(row->device, "node")) {
            text_add(&shares, ", ", "%.0f shots on %s", row->shots, row->device);
            continue;
        }
        if (row->ranks > 1)
            shares = text_format("%.0f shots over %.0f ranks", row->shots, row->ranks);
        if (row->ok)
            remark_add(sink, "The survey: %.*f shots an hour, at %s a shot%s%s; %s.",
                       row->shots_per_hour < 100, row->shots_per_hour, text_si(row->joules, "J"),
                       text_has_word(row->energy_source, "model") ? " by an estimate" : "",
                       *row_parameter(row, "records") ? "" : ", without modelling their records",
                       shares);
        else
            remark_add(sink, "The survey failed after %.0f shots: %s.", row->shots, row->reason);
        shares = "";
    }
}
