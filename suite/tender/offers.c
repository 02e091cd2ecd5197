#include "suite/tender/offers.h"

#include "base/list.h"
#include "base/shift.h"
#include "base/sizes.h"
#include "base/text.h"
#include "harness/record/matching.h"
#include "harness/record/soundness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t count_named(const struct stored_run *run, const char *name) {
    size_t count = 0;
    for (size_t i = 0; i < run->devices.count; i++)
        count += text_equal(run->devices.items[i].name, name) &&
                 device_is_physical(run, &run->devices.items[i]);
    return count;
}

static bool same_hardware(const struct stored_run *a, const struct stored_run *b) {
    bool same = true;
    for (size_t i = 0; i < a->devices.count + b->devices.count; i++) {
        const char *name = i < a->devices.count ? a->devices.items[i].name
                                                : b->devices.items[i - a->devices.count].name;
        same &= count_named(a, name) == count_named(b, name);
    }
    return same;
}

static bool are_namesakes(const struct offer *offer, const struct stored_run *run) {
    return text_equal(offer->items[0]->name, run->name);
}

static void set_aside_unfinished(struct offer *offer) {
    size_t kept = 0;
    for (size_t i = 0; i < offer->count; i++) {
        if (!run_was_cut_short(offer->items[i]))
            offer->items[kept++] = offer->items[i];
    }
    offer->cut_short = kept == 0;
    offer->set_aside = kept > 0 ? offer->count - kept : 0;
    offer->count -= offer->set_aside;
}

static void name_offer(struct offer *offer, const struct offers *offers) {
    size_t older = 0;
    FOR_EACH (other, *offers)
        older += are_namesakes(other, offer->items[0]) &&
                 stored_oldest_first(other->items, offer->items) < 0;
    offer->name = offer->items[0]->name;
    if (older > 0)
        text_add(&offer->name, " ", "#%zu", older + 1);
}

struct offers offers_pool(const struct stored_runs *runs) {
    struct offers offers = {0};
    for (size_t i = 0; i < runs->count; i++) {
        const struct stored_run *run = runs->items[i];
        size_t found = 0;
        while (found < offers.count && !(are_namesakes(&offers.items[found], run) &&
                                         same_hardware(offers.items[found].items[0], run)))
            found++;
        struct offer *offer = found < offers.count ? &offers.items[found] : LIST_ADD(offers);
        *LIST_ADD(*offer) = run;
        offer->price = NO_PRICE;
    }
    FOR_EACH (offer, offers) {
        set_aside_unfinished(offer);
        qsort(offer->items, offer->count, sizeof(struct stored_run *), stored_oldest_first);
    }
    for (size_t i = 0; i < offers.count; i++)
        name_offer(&offers.items[i], &offers);
    return offers;
}

void offers_free(struct offers *offers) {
    for (size_t i = 0; i < offers->count; i++)
        free(offers->items[i].items);
    free(offers->items);
}

static bool is_card(const struct stored_device *device) {
    return !text_equal(device->handle, "cpu");
}

size_t run_card_count(const struct stored_run *run) {
    size_t count = 0;
    FOR_EACH (device, run->devices)
        count += is_card(device) && device_is_physical(run, device);
    return count;
}

/* A forecast of several sockets has only its cpu to count. */
static double copies_of(const struct stored_run *run, const struct stored_device *device,
                        size_t cards) {
    if (cards == 0 || (!is_card(device) && run->devices.count > 1))
        return 1;
    return (double)cards / (double)size_max(run_card_count(run), 1);
}

double offer_copies(const struct offer *offer, const struct stored_device *device) {
    return copies_of(offer->items[0], device, offer->cards);
}

const char *offer_hardware(const struct offer *offer) {
    const struct stored_run *run = offer->items[0];
    struct names seen = {0};
    const char *text = "";
    FOR_EACH (device, run->devices) {
        if (!device_is_physical(run, device) || names_find(&seen, device->name))
            continue;
        names_add(&seen, device->name);
        const double count = (double)count_named(run, device->name) * offer_copies(offer, device);
        text_add(&text, ", ", "%s%s", count == 1 ? "" : text_format("%g × ", count), device->name);
    }
    free(seen.items);
    return text;
}

const char *basis_name(enum basis basis) {
    return (const char *const[]){"measured", "scaled", "forecast"}[basis];
}

static const struct figure no_figure = {NAN, NAN, NAN, .watts = NAN};

bool figure_is_added_up(const struct figure *figure) {
    return figure->devices > 1 && !figure->together && figure->basis == BASIS_MEASURED;
}

/* A node can always leave the work to its best device. */
double figure_kept(const struct figure *figure, double joint_loss) {
    return figure_is_added_up(figure) ? fmax(1 - joint_loss, figure->strongest) : 1;
}

/* Rows that claim another amount of work for the same problem cannot both be right. */
static bool answers(const struct stored_row *row, const struct stored_row *problem) {
    return rows_share_problem(row, problem) && !(fabs(row->work / problem->work - 1) > 1e-6);
}

/* A real problem outgrows the caches, and cannot then pass the roof of its memory. */
static double cache_gain(const struct stored_row *row) {
    return row_has(row, FLAG_CACHED) ? fmax(row->roof_fraction, 1) : 1;
}

static struct figure figure_of_row(const struct stored_row *row, bool with_transfers, double gain) {
    const double transfers = with_transfers ? row_seconds_in_use(row) - row->seconds : 0;
    const double rates[] = {
        row->rate / gain,
        (isnan(row->rate_low) ? row->rate / ASSUMED_SPREAD : row->rate_low) / gain,
        (isnan(row->rate_high) ? row->rate * ASSUMED_SPREAD : row->rate_high) / gain};
    double slowed[3];
    for (size_t i = 0; i < 3; i++)
        slowed[i] = transfers == 0 ? rates[i] : 1 / (1 / rates[i] + transfers / row->work);
    struct figure figure = {slowed[0],      slowed[1],
                            slowed[2],      row,
                            .devices = 1,   .lacks_interval = isnan(row->rate_low),
                            .strongest = 1, .watts = row->watts};
    figure.cached = row_has(row, FLAG_CACHED);
    figure.cache_gain = gain;
    figure.metering = text_format("%s/%s", row->energy_source, row->energy_covers);
    return figure;
}

static struct figure figure_of_device(const struct stored_run *run,
                                      const struct stored_device *device,
                                      struct question question) {
    struct figure best = no_figure;
    const struct stored_row *shortfall = NULL;
    FOR_EACH (row, run->results) {
        if (!text_equal(row->name, question.problem->name) || !row_is_ranked(row) ||
            !row_is_on(row, device))
            continue;
        const struct figure figure =
            row->ok && answers(row, question.problem)
                ? figure_of_row(row, question.with_transfers,
                                question.beyond_caches ? cache_gain(row) : 1)
                : no_figure;
        best = figure.rate > best.rate || isnan(best.rate) ? figure : best;
        shortfall = !row->ok && (!shortfall || row->status == STATUS_INVALID) ? row : shortfall;
    }
    best.shortfall =
        shortfall && (isnan(best.rate) || shortfall->status != STATUS_SKIPPED) ? shortfall : NULL;
    return best;
}

/* The kinds stay in order, so that two nodes with the same ones have the same text. */
static void add_metering(struct figure *total, const char *kinds) {
    static const char *const order[] = {"rapl/socket", "rapl/socket+dram", "hwmon/socket+dram",
                                        "nvml/card",   "hwmon/card",       "model/model"};
    struct figure merged = {0};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (text_has_word(total->metering, order[i]) || text_has_word(kinds, order[i]))
            text_add(&merged.metering, " ", "%s", order[i]);
    }
    total->metering = text_is_set(merged.metering) ? merged.metering : kinds;
}

static const struct stored_row *measured_total(const struct stored_run *run,
                                               struct question question) {
    FOR_EACH (row, run->together) {
        if (!question.with_transfers && !question.added_up && text_equal(row->device, "node") &&
            text_equal(row->variant, "tuned") && answers(row, question.problem))
            return row;
    }
    return NULL;
}

static struct figure sum_of_devices(const struct stored_run *run, struct question question) {
    struct figure total = {0};
    double devices = 0;
    FOR_EACH (device, run->devices) {
        const struct figure part =
            device_is_physical(run, device) ? figure_of_device(run, device, question) : no_figure;
        total.shortfall = part.shortfall ? part.shortfall : total.shortfall;
        if (isnan(part.rate))
            continue;
        const double copies = copies_of(run, device, question.cards);
        total.rate += copies * part.rate;
        total.low += copies * part.low;
        total.high += copies * part.high;
        total.watts += copies * part.watts;
        total.row = part.row;
        total.basis = copies == 1 ? total.basis : BASIS_SCALED;
        total.strongest = fmax(total.strongest, part.rate);
        devices += copies;
        total.cached |= part.cached;
        total.cache_gain += part.cache_gain * copies * part.rate;
        total.lacks_interval |= part.lacks_interval;
        add_metering(&total, part.metering);
    }
    total.devices = (size_t)lround(devices);
    total.strongest /= total.rate;
    total.cache_gain /= total.rate;
    total.rate = devices > 0 ? total.rate : NAN;
    return total;
}

static struct figure figure_of_node(const struct stored_run *run, struct question question) {
    struct figure total = sum_of_devices(run, question);
    const struct stored_row *measured = measured_total(run, question);
    if (!measured || isnan(total.rate))
        return total;
    const struct figure whole = figure_of_row(measured, false, total.cache_gain);
    total.joint_loss = 1 - whole.rate / total.rate;
    total.rate = whole.rate;
    total.low = whole.low;
    total.high = whole.high;
    total.together = true;
    total.shortfall = measured->ok ? total.shortfall : measured;
    return total;
}

/* It loses what the measured node lost together, and at its low end the usual share besides. There,
 * two cards also share a link, as in most large nodes. */
struct figure figure_in(const struct stored_run *run, const struct stored_device *device,
                        struct question question) {
    if (device)
        return figure_of_device(run, device, question);
    struct question own = question;
    own.cards = 0;
    const struct figure measured = figure_of_node(run, own);
    struct figure scaled = question.cards ? sum_of_devices(run, question) : measured;
    if (scaled.basis != BASIS_SCALED || isnan(measured.rate))
        return measured;
    own = question;
    own.with_transfers = false;
    if (question.with_transfers && question.cards > 1)
        scaled.low = 1 / (2 / scaled.low - 1 / sum_of_devices(run, own).low);
    scaled.joint_loss = fmax(measured.joint_loss, 0);
    scaled.rate *= 1 - scaled.joint_loss;
    scaled.low *= (1 - scaled.joint_loss) * (scaled.devices > 1 ? 1 - USUAL_JOINT_LOSS : 1);
    return scaled;
}

/* The same card may have another number in a later run. */
static struct figure figure_in_run_of(const struct offer *offer, size_t index,
                                      const struct stored_device *device,
                                      struct question question) {
    const struct stored_device *same =
        device ? device_match(offer->items[0], device->handle, offer->items[index]) : NULL;
    return device && !same ? no_figure : figure_in(offer->items[index], same, question);
}

struct figure figure_of(const struct offer *offer, const struct stored_device *device,
                        struct question question) {
    question.cards = offer->cards;
    for (size_t i = 0; i < offer->count; i++)
        question.added_up |= !measured_total(offer->items[i], question);
    double *logs = list_of(offer->count, sizeof *logs);
    struct figure pooled = {0};
    size_t count = 0;
    bool wrong = false;
    for (size_t i = 0; i < offer->count; i++) {
        const struct figure figure = figure_in_run_of(offer, i, device, question);
        pooled.shortfall = figure.shortfall ? figure.shortfall : pooled.shortfall;
        wrong |=
            isnan(figure.rate) && figure.shortfall && figure.shortfall->status != STATUS_SKIPPED;
        if (isnan(figure.rate))
            continue;
        logs[count++] = log(figure.rate);
        pooled.low += log(figure.low);
        pooled.high += log(figure.high);
        pooled.watts += figure.watts;
        pooled.strongest += figure.strongest;
        pooled.joint_loss += figure.joint_loss;
        pooled.cached |= figure.cached;
        pooled.cache_gain = fmax(pooled.cache_gain, figure.cache_gain);
        pooled.row = figure.row;
        pooled.basis = offer->forecast ? BASIS_FORECAST : figure.basis;
        pooled.devices = figure.devices;
        pooled.together = figure.together;
        pooled.lacks_interval |= figure.lacks_interval;
        add_metering(&pooled, figure.metering);
    }
    const struct shift mean = count > 0 ? shift_of_pairs(logs, count) : (struct shift){NAN};
    const double margin = count > 1 ? shift_margin(mean) : 0;
    pooled.rate = wrong ? NAN : exp(mean.change);
    pooled.low = exp(fmin(pooled.low / (double)count, mean.change - margin));
    pooled.high = exp(fmax(pooled.high / (double)count, mean.change + margin));
    pooled.watts /= (double)count;
    pooled.strongest /= (double)count;
    pooled.joint_loss /= (double)count;
    pooled.lacks_interval &= count == 1;
    free(logs);
    return pooled;
}
