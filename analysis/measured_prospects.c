#include "analysis/measured_prospects.h"

#include "analysis/offers.h"
#include "base/list.h"
#include "base/near.h"
#include "stored/scaling.h"

#include <stdlib.h>
#include <string.h>

static bool is_tuned_over_mpi(const struct stored_row *row) {
    return row->ok && row_is_over_mpi(row) && !*row->sweep && !row_is_emulated(row) &&
           text_equal(row->variant, "tuned") && medium_of_case(row->name) >= 0;
}

static bool is_crowded(const struct stored_row *row) {
    return text_has_word(row->flags, "crowded");
}

/* The most ranks, unless they were crowded or did not overlap their exchange. */
static bool tells_more(const struct stored_row *a, const struct stored_row *b) {
    const int flaws = 2 * (is_crowded(a) - is_crowded(b)) + text_has_word(a->flags, "no-overlap") -
                      text_has_word(b->flags, "no-overlap");
    return flaws ? flaws < 0 : a->ranks != b->ranks ? a->ranks > b->ranks : a->rate > b->rate;
}

/* Of those on that kind of device; NULL if there is none. */
static const struct stored_row *best_over_mpi(const struct stored_runs *runs,
                                              const struct stored_row *like) {
    const struct stored_row *best = NULL;
    for (size_t i = 0; i < runs->count; i++) {
        FOR_EACH_ROW (row, runs->items[i]->results) {
            if (is_tuned_over_mpi(row) && text_equal(row->name, like->name) &&
                text_equal(row->device_name, like->device_name) && (!best || tells_more(row, best)))
                best = row;
        }
    }
    return best;
}

/* Crowded ranks wait for their processor, which is no communication. */
static void take_loss(struct prospect *prospect, const struct stored_row *row) {
    if (row && is_crowded(row))
        TEXT_ADD(prospect->remarks, "; ", "the ranks over MPI were crowded");
    if (!row || row->ranks < 2 || is_crowded(row))
        return;
    prospect->loss = 1 - row_number(row, "compute_seconds") / row_number(row, "seconds");
    TEXT_SET(prospect->loss_remark, "communication is that of %g ranks%s%s", row->ranks,
             stored_fact_number(row->run, "mpi.hosts") > 1 ? "" : " on one host",
             text_has_word(row->flags, "no-overlap") ? ", without overlap" : "");
}

/* Of the devices that did the work. */
static double node_memory(const struct stored_run *run, struct question question) {
    double bytes = 0;
    for (size_t i = 0; i < run->devices.count; i++) {
        const struct stored_device *device = &run->devices.items[i];
        double own = NAN;
        text_to_number(stored_device_fact(run, device->handle, "memory_bytes"), &own);
        if (device_is_physical(run, device) && !isnan(figure_in(run, device, question).rate))
            bytes += own;
    }
    return bytes > 0 ? bytes : NAN;
}

static void remark_on(struct prospect *prospect, const struct stored_row *row,
                      const char *metering) {
    if (text_has_word(row->flags, "cached") || text_has_word("tiny small", row->size))
        TEXT_ADD(prospect->remarks, "; ", "the grid was small, so caches flatter the rate");
    if (!isnan(prospect->watts))
        prospect->power_remark = strstr(metering, "model")
                                     ? "the power is an estimate, of the processors alone"
                                     : "the power is that of the processors alone";
}

/* The largest problem that the node has solved, on its fastest device. */
static const struct stored_row *leading_row(const struct offer *offer, int medium) {
    const struct stored_row *best = NULL;
    for (size_t i = 0; i < offer->count; i++) {
        FOR_EACH_ROW (row, offer->items[i]->results) {
            const double more = best ? row_number(row, "work") - row_number(best, "work") : 1;
            if (row->ok && row_is_contender(row) && medium_of_case(row->name) == medium &&
                (!best || more > 0 || (more == 0 && row->rate > best->rate)))
                best = row;
        }
    }
    return best;
}

/* Returns the row over MPI that it used, or NULL. */
static const struct stored_row *add_node(const struct stored_runs *runs, const struct offer *offer,
                                         int medium, struct prospects *prospects) {
    const struct stored_row *row = leading_row(offer, medium);
    const struct figure figure =
        row ? figure_of(offer, NULL, (struct question){row}) : (struct figure){NAN};
    if (!row || isnan(figure.rate))
        return NULL;
    struct prospect *prospect = prospect_add(prospects, offer->name, row->name, "measured");
    prospect->rates[LOW] = figure.low;
    prospect->rates[MIDDLE] = figure.rate;
    prospect->rates[HIGH] = figure.high;
    prospect->watts = figure.watts;
    prospect->memory = node_memory(row->run, (struct question){row});
    if (figure.devices > 1 && !figure.together)
        TEXT_SET(prospect->remarks, "the rate is added up from devices that ran alone");
    remark_on(prospect, row, figure.metering);
    const struct stored_row *over_mpi = best_over_mpi(runs, row);
    take_loss(prospect, over_mpi);
    return over_mpi;
}

/* Its rate is given without the loss, as all others are. */
static void add_host_of_job(const struct stored_row *row, struct prospects *prospects) {
    struct prospect *prospect = prospect_add(prospects, row->run->name, row->name, "measured");
    const double hosts = fmax(stored_fact_number(row->run, "mpi.hosts"), 1);
    prospect->watts = row_number(row, "watts") / hosts;
    prospect->memory =
        text_equal(row->device, "cpu") ? stored_fact_number(row->run, "memory.total_bytes") : NAN;
    remark_on(prospect, row, row_text(row, "energy_source"));
    take_loss(prospect, row);
    const double scale = 1 / hosts / (isnan(prospect->loss) ? 1 : 1 - prospect->loss);
    prospect->rates[LOW] = scale * fmin(row->low, row->rate);
    prospect->rates[MIDDLE] = scale * row->rate;
    prospect->rates[HIGH] = scale * fmax(row->high, row->rate);
    bool is_ambiguous = !text_equal(row->device, "cpu");
    for (const struct prospect *other = prospects->items; other < prospect; other++)
        is_ambiguous |=
            text_equal(other->name, prospect->name) && text_equal(other->bench, row->name);
    if (is_ambiguous)
        TEXT_ADD(prospect->name, ", ", "%s", row->device_name);
}

void prospects_from_runs(const struct stored_runs *runs, struct prospects *prospects) {
    struct stored_runs alone = {0};
    struct {
        size_t count;
        const struct stored_row **items;
    } used = {0};
    for (size_t i = 0; i < runs->count; i++) {
        if (!*stored_fact(runs->items[i], "mpi.ranks"))
            *LIST_ADD(alone) = runs->items[i];
    }
    struct offers offers = offers_pool(&alone);
    for (size_t i = 0; i < offers.count * MEDIA; i++)
        *LIST_ADD(used) = add_node(runs, &offers.items[i / MEDIA], (int)(i % MEDIA), prospects);
    for (size_t i = 0; i < runs->count; i++) {
        FOR_EACH_ROW (row, runs->items[i]->results) {
            bool is_new = is_tuned_over_mpi(row) && best_over_mpi(runs, row) == row;
            for (size_t j = 0; is_new && j < used.count; j++)
                is_new = used.items[j] != row;
            if (is_new)
                add_host_of_job(row, prospects);
        }
    }
    offers_free(&offers);
    free(used.items);
    free(alone.items);
}

static bool read_price_row(const char *path, const struct csv_table *table, size_t row,
                           const struct names *known, struct prospects *prospects,
                           char currency[CURRENCY_BYTES], struct error *error) {
    const char *written = csv_cell(table, row, "name");
    const char *name = names_find(known, written);
    double price = NAN;
    double watts = NAN;
    if (!name) {
        error_set(error, "no machine is named '%s'; %s", written, suggest(written, known).text);
        return sheet_blame(path, table, row, "name", error);
    }
    for (size_t earlier = 0; earlier < row; earlier++) {
        error_set(error, "'%s' has a price already; give it once", written);
        if (names_find(known, csv_cell(table, earlier, "name")) == name)
            return sheet_blame(path, table, row, "name", error);
    }
    if (!amount_read_price(path, table, row, currency, &price, error) ||
        !amount_read_watts(path, table, row, &watts, error))
        return false;
    for (struct prospect *each = prospects->items; each < prospects->items + prospects->count;
         each++) {
        if (!text_equal(each->name, name))
            continue;
        each->price = price;
        if (!isnan(watts)) {
            each->watts = watts;
            each->power_remark = NULL;
        }
    }
    return true;
}

bool prospects_read_prices(const char *path, struct prospects *prospects,
                           char currency[CURRENCY_BYTES], struct error *error) {
    struct names known = {0};
    for (size_t i = 0; i < prospects->count; i++)
        names_add(&known, prospects->items[i].name);
    struct csv_table table;
    bool read = sheet_read(path, (const char *const[]){"name", "price", NULL}, &table, error);
    for (size_t row = 0; read && row < table.row_count; row++)
        read = read_price_row(path, &table, row, &known, prospects, currency, error);
    csv_free(&table);
    free(known.items);
    return read;
}
