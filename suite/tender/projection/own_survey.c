#include "suite/tender/projection/own_survey.h"

#include "harness/record/soundness.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct problems {
    size_t count;
    const struct stored_row **items;
};

static bool is_own(const struct stored_row *row) {
    return row->ok && text_has_word("rtm-shot cmp", row->name) &&
           !text_equal(row->input, "synthetic") && text_equal(row->variant, "tuned") &&
           !*row->sweep && !row_is_emulated(row);
}

static bool is_whole_survey(const struct stored_row *row) {
    return is_own(row) && row->file == RUN_SURVEY && text_equal(row->device, "node");
}

static void add_problems(struct problems *problems, const struct stored_run *run) {
    FOR_EVERY_ROW (row, run) {
        bool is_new = row->file != RUN_CEILINGS && is_own(row);
        FOR_EACH (known, *problems)
            is_new &= !rows_share_problem(*known, row);
        if (is_new)
            *LIST_ADD(*problems) = row;
    }
}

static struct problems own_problems(const struct shortlist *shortlist) {
    struct problems problems = {0};
    FOR_EACH (run, shortlist->runs)
        add_problems(&problems, *run);
    FOR_EACH (listed, shortlist->listed) {
        FOR_EACH (run, listed->runs)
            add_problems(&problems, *run);
    }
    return problems;
}

bool shortlist_has_own_input(const struct shortlist *shortlist) {
    const struct problems problems = own_problems(shortlist);
    free(problems.items);
    return problems.count > 0;
}

/* A job of rtm-shot is one shot, and one of cmp is all its gathers. */
static struct projected_node *add_node(struct projected_nodes *nodes, const char *name,
                                       const struct stored_row *problem, double count) {
    const bool is_cmp = text_equal(problem->name, "cmp");
    struct projected_node *node = nodes_add(nodes, name, problem->name, basis_name(BASIS_MEASURED));
    const char *hash = strrchr(problem->input, ' ');
    node->input =
        text_format("%.*s", hash ? (int)(hash - problem->input) : INT_MAX, problem->input);
    node->unit = problem->unit;
    node->shots =
        isnan(count) ? row_parameter_number(problem, is_cmp ? "gathers" : "shots") : count;
    node->shot_work = problem->work / (is_cmp ? row_parameter_number(problem, "gathers") : 1);
    return node;
}

/* The latest; or NULL. */
static const struct stored_row *survey_of(const struct offer *offer,
                                          const struct stored_row *problem) {
    const struct stored_row *found = NULL;
    FOR_EACH (run, *offer) {
        FOR_EACH (row, (*run)->survey)
            found = is_whole_survey(row) && rows_share_problem(row, problem) ? row : found;
    }
    return found;
}

/* A survey has what each shot costs beside its kernels, and what the devices lose together. More
 * cards are taken to lose the same share to that. */
static void take_survey(struct projected_node *node, const struct offer *offer,
                        const struct stored_row *survey) {
    const double alone = figure_in(survey->run, NULL, (struct question){survey, true}).rate;
    for (int end = LOW; end < ENDS; end++)
        node->shot_rates[end] =
            offer->cards ? node->rates[end] * survey->rate / alone : survey->rate;
    node->price.watts = offer->cards ? node->price.watts : survey->watts;
    node->remarks = text_format("from a survey of %.0f shots", survey->shots);
}

static bool add_offer(struct projected_nodes *nodes, const struct offer *offer,
                      const struct stored_row *problem, double count) {
    const struct figure figure = figure_of(offer, NULL, (struct question){problem, true});
    if (isnan(figure.rate) || offer->cut_short ||
        (figure.shortfall && row_went_wrong(figure.shortfall)))
        return false;
    struct projected_node *node = add_node(nodes, offer->name, problem, count);
    node->source = basis_name(figure.basis);
    node->rates[LOW] = figure.low * figure_kept(&figure, USUAL_JOINT_LOSS);
    node->rates[MIDDLE] = figure.rate;
    node->rates[HIGH] = figure.high;
    memcpy(node->shot_rates, node->rates, sizeof node->rates);
    node->least_seconds = node->shot_work / (figure.rate * figure.strongest);
    node->price.watts = figure.watts;
    const struct stored_row *survey = survey_of(offer, problem);
    if (survey)
        take_survey(node, offer, survey);
    else
        node->remarks = text_format("%sreading the files is not counted",
                                    figure_is_added_up(&figure)
                                        ? "the rate is added up from devices that ran alone; "
                                        : "");
    if (offer->forecast)
        text_add(&node->remarks, "; ", "%s", offer->forecast);
    if (offer->cards && row_has(figure.row, FLAG_SPILLED))
        text_add(&node->remarks, "; ", "it spilled, and more cards share one host's memory");
    node_remark_on_power(node, figure.metering);
    node_take_terms(node, offer);
    return true;
}

static void add_hosts_of_jobs(struct projected_nodes *nodes, const struct stored_runs *runs,
                              double shots) {
    FOR_EACH (run, *runs) {
        const double hosts = fmax(stored_fact_number(*run, "mpi.hosts"), 1);
        FOR_EACH (row, (*run)->survey) {
            if (!is_whole_survey(row) || !*stored_fact(*run, "mpi.ranks"))
                continue;
            struct projected_node *node =
                add_node(nodes, text_format("%s, %g ranks", (*run)->name, row->ranks), row, shots);
            for (int end = LOW; end < ENDS; end++)
                node->rates[end] = node->shot_rates[end] = row->rate / hosts;
            node->price.watts = row->watts / hosts;
            node->remarks = text_format("one host, from a survey of %.0f shots", row->shots);
            node_remark_on_power(node, row->energy_source);
        }
    }
}

bool nodes_of_own_input(const struct shortlist *shortlist, double shots, double gathers,
                        struct projected_nodes *nodes, struct error *error) {
    const struct problems problems = own_problems(shortlist);
    bool has_gathers = false;
    bool has_shots = false;
    bool is_counted = true;
    FOR_EACH (problem, problems) {
        *(text_equal((*problem)->name, "cmp") ? &has_gathers : &has_shots) = true;
        if (row_has(*problem, FLAG_PART_OF_INPUT) && isnan(gathers))
            is_counted = FAIL(error, "%s timed only a part of its file (%s); give --set gathers=N",
                              (*problem)->run->path, text_flat((*problem)->reason));
    }
    FOR_EACH (offer, shortlist->offers) {
        bool added = false;
        FOR_EACH (problem, problems)
            added |= add_offer(nodes, offer, *problem,
                               text_equal((*problem)->name, "cmp") ? gathers : shots);
        if (!added)
            text_add(&nodes->unknown.message, "; ", "%s, %s", offer->name,
                     offer->forecast ? "as no run of your input has ceilings to forecast it from"
                                     : "which has no whole and valid run of your input (to "
                                       "forecast it, name its part)");
    }
    add_hosts_of_jobs(nodes, &shortlist->runs, shots);
    free(problems.items);
    return is_counted &&
           (((has_shots || isnan(shots)) && (has_gathers || isnan(gathers))) ||
            FAIL(error,
                 "--set shots counts for a run of rtm-shot, and --set gathers for one of cmp"));
}
