#include "suite/tender/projection/nodes.h"

#include "base/list.h"
#include "harness/record/scaling.h"
#include "harness/record/soundness.h"
#include "suite/tender/projection/shot_rates.h"

#include "suite/tender/projection/sheet_nodes.h"
#include <stdlib.h>
#include <string.h>

static bool is_tuned_over_mpi(const struct stored_row *row) {
    return row->ok && row_is_over_mpi(row) && !*row->sweep && !row_is_emulated(row) &&
           text_equal(row->variant, "tuned") && medium_of_case(row->name) >= 0;
}

static bool is_crowded(const struct stored_row *row) {
    return row_has(row, FLAG_CROWDED);
}

/* The most ranks, unless they were crowded or did not overlap their exchange. */
static bool tells_more(const struct stored_row *a, const struct stored_row *b) {
    const int flaws = 2 * (is_crowded(a) - is_crowded(b)) + row_has(a, FLAG_NO_OVERLAP) -
                      row_has(b, FLAG_NO_OVERLAP);
    return flaws ? flaws < 0 : a->ranks != b->ranks ? a->ranks > b->ranks : a->rate > b->rate;
}

/* Of those on that kind of device; NULL if there is none. */
static const struct stored_row *best_over_mpi(const struct stored_runs *runs, const char *name,
                                              const char *device_name) {
    const struct stored_row *best = NULL;
    for (size_t i = 0; i < runs->count; i++) {
        FOR_EACH (row, runs->items[i]->results) {
            if (is_tuned_over_mpi(row) && text_equal(row->name, name) &&
                text_equal(row->device_name, device_name) && (!best || tells_more(row, best)))
                best = row;
        }
    }
    return best;
}

/* Crowded ranks wait for their processor, which is no communication. */
static void take_loss(struct projected_node *node, const struct stored_row *row) {
    if (row && is_crowded(row))
        text_add(&node->remarks, "; ", "the ranks over MPI were crowded");
    if (!row || row->ranks < 2 || is_crowded(row))
        return;
    node->loss = 1 - row->compute_seconds / row->seconds;
    node->loss_remark =
        text_format("communication is that of %g ranks%s%s", row->ranks,
                    stored_fact_number(row->run, "mpi.hosts") > 1 ? "" : " on one host",
                    row_has(row, FLAG_NO_OVERLAP) ? ", without overlap" : "");
}

/* A shot is split among devices of one kind: a card cannot work in the host's memory. */
static void take_memory(struct projected_node *node, const struct offer *offer,
                        const struct stored_row *leading) {
    const struct stored_run *run = leading->run;
    node->devices = 0;
    FOR_EACH (device, run->devices) {
        if (!device_is_physical(run, device) ||
            !(row_is_on(leading, device) || text_equal(device->name, leading->device_name)))
            continue;
        double own = NAN;
        if (text_to_number(stored_device_fact(run, device->handle, "memory_bytes"), &own))
            node->memory = fmin(node->memory, own);
        node->devices += offer_copies(offer, device);
    }
}

static void remark_on_grid(struct projected_node *node, const struct stored_row *row) {
    if (row_has(row, FLAG_CACHED) || text_has_word("tiny small", row->size))
        text_add(&node->remarks, "; ", "the grid was small, so caches flatter the rate");
}

/* The largest problem of that case that the node has solved, on its fastest device. */
static const struct stored_row *leading_row(const struct offer *offer, const char *name,
                                            int medium) {
    const struct stored_row *best = NULL;
    for (size_t i = 0; i < offer->count; i++) {
        FOR_EACH (row, offer->items[i]->results) {
            const double more = best ? row->work - best->work : 1;
            if (text_equal(row->name, name) && medium_of_row(row) == medium &&
                (!best || more > 0 || (more == 0 && row->rate > best->rate)))
                best = row;
        }
    }
    return best;
}

static struct figure node_figure(const struct offer *offer, const struct stored_row *row) {
    return row ? figure_of(offer, NULL, (struct question){row}) : (struct figure){NAN, NAN, NAN};
}

static void take_shot_rate(struct projected_node *node, struct shot_rate shot) {
    memcpy(node->shot_rates, shot.rates, sizeof shot.rates);
    node->source = shot.measured ? "measured" : "scaled";
    if (shot.survey) {
        node->price.watts =
            shot.survey->watts / fmax(stored_fact_number(shot.survey->run, "mpi.hosts"), 1);
        node->remarks = text_format("from a survey of %.0f shots", shot.survey->shots);
    }
    if (shot.far)
        text_add(&node->remarks, "; ",
                 "no grid near this size was measured: run rtm-shot at one to narrow the range");
}

/* Returns the row over MPI that it used, or NULL. */
static const struct stored_row *add_node(const struct stored_runs *runs, const struct offer *offer,
                                         struct shot_outline shot, struct projected_nodes *nodes) {
    const char *name = text_format("rtm-%s", medium_names[shot.medium]);
    const bool by_thesis =
        (int)shot.scheme == SCHEME_THESIS || (offer->machine && offer->machine->by_thesis);
    if (offer->machine && offer->forecast && !isnan(offer->machine->rates[shot.medium])) {
        nodes_add_given(nodes, offer, shot.medium);
        return NULL;
    }
    const struct stored_row *row = leading_row(offer, name, shot.medium);
    const struct figure stencil = node_figure(offer, row);
    if (isnan(stencil.rate) && !by_thesis)
        row = leading_row(offer, "rtm-shot", shot.medium);
    const struct figure figure = node_figure(offer, row);
    const struct stored_row *failed = figure.shortfall;
    if (failed && failed->status != STATUS_SKIPPED) {
        text_add(&nodes->unknown.message, "; ", "%s at %s, which is %s on %s", offer->name,
                 failed->name, status_name(failed->status), failed->device);
        return NULL;
    }
    if (!row || isnan(figure.rate) || offer->cut_short)
        return NULL;
    struct projected_node *node = nodes_add(nodes, offer->name, name, "measured");
    node->rates[LOW] = stencil.low;
    node->rates[MIDDLE] = stencil.rate;
    node->rates[HIGH] = stencil.high;
    node->price.watts = figure.watts;
    take_memory(node, offer, row);
    if (figure_is_added_up(&figure))
        node->remarks = "the rate is added up from devices that ran alone";
    if (by_thesis)
        remark_on_grid(node, row);
    else
        take_shot_rate(node, shot_rate_of(offer, &figure, shot));
    node_remark_on_power(node, figure.metering);
    const struct stored_row *over_mpi = best_over_mpi(runs, name, row->device_name);
    take_loss(node, over_mpi);
    node->source = figure.basis == BASIS_MEASURED ? node->source : basis_name(figure.basis);
    node_take_terms(node, offer);
    if (offer->forecast)
        node_describe_forecast(node, offer, grid_point_work(shot.medium, false).bytes);
    return over_mpi;
}

/* Its rate is given without the loss, as all others are. */
static void add_host_of_job(const struct stored_row *row, struct projected_nodes *nodes) {
    struct projected_node *node = nodes_add(nodes, row->run->name, row->name, "measured");
    const double hosts = fmax(stored_fact_number(row->run, "mpi.hosts"), 1);
    node->price.watts = row->watts / hosts;
    node->memory =
        text_equal(row->device, "cpu") ? stored_fact_number(row->run, "memory.total_bytes") : NAN;
    remark_on_grid(node, row);
    node_remark_on_power(node, row->energy_source);
    take_loss(node, row);
    const double scale = 1 / hosts / (isnan(node->loss) ? 1 : 1 - node->loss);
    node->rates[LOW] = scale * fmin(row->rate_low, row->rate);
    node->rates[MIDDLE] = scale * row->rate;
    node->rates[HIGH] = scale * fmax(row->rate_high, row->rate);
    bool is_ambiguous = !text_equal(row->device, "cpu");
    for (const struct projected_node *other = nodes->items; other < node; other++)
        is_ambiguous |= text_equal(other->name, node->name) && text_equal(other->bench, row->name);
    if (is_ambiguous)
        text_add(&node->name, ", ", "%s", row->device_name);
}

static void add_host_of_survey(const struct stored_row *row, const double *survey,
                               struct projected_nodes *nodes) {
    for (int medium = 0; medium < MEDIA && survey[SURVEY_SCHEME] != SCHEME_THESIS; medium++) {
        const struct shot_rate rate = survey_rate_of(row, survey_shot(survey, medium));
        if (!(rate.rates[MIDDLE] > 0))
            continue;
        struct projected_node *node =
            nodes_add(nodes, text_format("%s, %g ranks", row->run->name, row->ranks),
                      text_format("rtm-%s", medium_names[medium]), "measured");
        take_shot_rate(node, rate);
        node_remark_on_power(node, row->energy_source);
    }
}

void nodes_of_shortlist(const struct shortlist *shortlist, const double *survey,
                        struct projected_nodes *nodes) {
    const struct stored_runs *runs = &shortlist->runs;
    struct {
        size_t count;
        const struct stored_row **items;
    } used = {0};
    FOR_EACH (offer, shortlist->offers) {
        struct error lack;
        if (offer->cut_short && run_is_incomplete(offer->items[0], &lack))
            text_add(&nodes->unknown.message, "; ", "%s", lack.message);
        for (int medium = 0; medium < MEDIA; medium++)
            *LIST_ADD(used) = add_node(runs, offer, survey_shot(survey, medium), nodes);
        if (offer->forecast)
            nodes_add_other_cases(nodes, offer);
    }
    for (size_t i = 0; i < runs->count; i++) {
        FOR_EACH (row, runs->items[i]->results) {
            bool is_new =
                is_tuned_over_mpi(row) && best_over_mpi(runs, row->name, row->device_name) == row;
            for (size_t j = 0; is_new && j < used.count; j++)
                is_new = used.items[j] != row;
            if (is_new)
                add_host_of_job(row, nodes);
        }
        FOR_EACH (row, runs->items[i]->survey) {
            if (*stored_fact(runs->items[i], "mpi.ranks"))
                add_host_of_survey(row, survey, nodes);
        }
    }
    free(used.items);
}
