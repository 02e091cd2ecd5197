/* archbench project */
#include "base/near.h"
#include "base/text.h"
#include "suite/tender/projection/nodes.h"
#include "suite/tender/projection/own_survey.h"
#include "suite/tender/projection/shot_rates.h"
#include "suite/tender/projection/tables.h"
#include "suite/terminal/command.h"

#include "base/sizes.h"
#include <stdlib.h>
#include <string.h>

enum { DESIGN = FIRST_TENDER_OPTION, SET, CSV };

struct figures {
    double survey[SURVEY_KEYS], design[DESIGN_KEYS];
    bool is_given[SURVEY_KEYS];
};

static bool read_percent(const struct parameter *key, const char *setting, double *value,
                         struct error *error) {
    const char *bare = text_format("%.*s", (int)strcspn(setting, "%"), setting);
    return parameter_read(key, bare, value, error) &&
           (*value == 0 || *value > 1 ||
            (*value == 1 && key == &survey_keys[SURVEY_COMMUNICATION]) || strchr(setting, '%') ||
            FAIL(error, "--set %s may be a share or a percentage; write it as 14%%", setting));
}

static bool read_setting(const char *setting, bool designs, struct figures *figures,
                         struct error *error) {
    const struct parameter *of_survey = parameter_among(survey_keys, setting);
    const struct parameter *of_design = parameter_among(design_keys, setting);
    if (of_survey) {
        const ptrdiff_t key = of_survey - survey_keys;
        figures->is_given[key] = true;
        return (key == SURVEY_COMMUNICATION || key == SURVEY_UTILISATION
                    ? read_percent
                    : parameter_read)(of_survey, setting, &figures->survey[key], error);
    }
    if (of_design && !designs)
        return FAIL(error, "--set %s belongs to the co-design model; add --design", setting);
    if (of_design)
        return parameter_read(of_design, setting, &figures->design[of_design - design_keys], error);
    struct names known = {0};
    for (size_t i = 0; i < SURVEY_KEYS + (designs ? DESIGN_KEYS : 0); i++)
        names_add(&known, i < SURVEY_KEYS ? survey_keys[i].key : design_keys[i - SURVEY_KEYS].key);
    const char *key = text_format("%.*s", (int)strcspn(setting, "="), setting);
    error_set(error, "unknown key '%s' in --set; %s", key, suggest(key, &known));
    free(known.items);
    return false;
}

static bool read_figures(const struct arguments *arguments, struct figures *figures,
                         struct error *error) {
    for (size_t i = 0; i < SURVEY_KEYS; i++)
        figures->survey[i] = survey_keys[i].defaults[0];
    for (size_t i = 0; i < DESIGN_KEYS; i++)
        figures->design[i] = design_keys[i].defaults[0];
    bool read = true;
    for (size_t i = 0; read && i < arguments->options[SET].count; i++)
        read = read_setting(arguments->options[SET].items[i], option_value(arguments, DESIGN),
                            figures, error);
    return read;
}

static void add_designs(const double *values, struct design *designs,
                        struct projected_nodes *nodes) {
    for (int medium = 0; medium < MEDIA; medium++) {
        if (!isnan(values[DESIGN_STENCIL]) && values[DESIGN_STENCIL] != medium)
            continue;
        const struct design design = designs[nodes->count] = design_chip(values, medium);
        const char *bench = text_format("rtm-%s", medium_names[medium]);
        struct projected_node *node = nodes_add(nodes, "co-design", bench, "modelled");
        for (int end = LOW; end < ENDS; end++)
            node->rates[end] = design.rate;
        node->bandwidth_bound = design.bandwidth_bound;
        node->price.watts = design.watts;
        node->by_thesis = true;
    }
}

static void warn_of_unused_runs(const struct stored_runs *runs, const double *survey) {
    const bool takes_shots = survey[SURVEY_SCHEME] != SCHEME_THESIS;
    FOR_EACH (run, *runs) {
        bool has_stencil = false;
        FOR_EACH (row, (*run)->survey)
            has_stencil |= row->ok && !row_has(row, FLAG_SPILLED) && takes_shots;
        FOR_EACH (row, (*run)->results)
            has_stencil |= (row->ok && medium_of_case(row->name) >= 0) ||
                           (medium_of_row(row) >= 0 && takes_shots);
        if (!has_stencil)
            warn(&(struct error){
                text_format("%s has no valid RTM stencil, so it is not projected", (*run)->path)});
    }
}

static bool describes_a_shot(const struct figures *figures) {
    static const enum survey_key keys[] = {SURVEY_NX,    SURVEY_NY,          SURVEY_NZ,
                                           SURVEY_STEPS, SURVEY_SCHEME,      SURVEY_BORDER,
                                           SURVEY_EVERY, SURVEY_CELLS_A_STEP};
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        any |= figures->is_given[keys[i]];
    return any;
}

static bool names_offers(const struct arguments *arguments) {
    return arguments->operands.count > 0 || option_is_given(arguments, MACHINES) ||
           option_is_given(arguments, PART);
}

static bool add_offers(const struct arguments *arguments, const struct figures *figures,
                       struct shortlist *shortlist, struct projected_nodes *nodes,
                       struct error *error) {
    const double *survey = figures->survey;
    if (!shortlist_read(arguments, true, shortlist, error) ||
        (!names_offers(arguments) && !shortlist_add_machines(shortlist, PUBLISHED_MACHINES, error)))
        return false;
    if (shortlist_has_own_input(shortlist) && !describes_a_shot(figures))
        return nodes_of_own_input(shortlist,
                                  figures->is_given[SURVEY_SHOTS] ? survey[SURVEY_SHOTS] : NAN,
                                  survey[SURVEY_GATHERS], nodes, error);
    if (figures->is_given[SURVEY_GATHERS])
        return FAIL(error, "--set gathers needs a run of cmp with --input, and no keys of a shot");
    nodes_of_shortlist(shortlist, survey, nodes);
    if (nodes->count == 0 && !text_is_set(nodes->unknown.message))
        return FAIL(
            error,
            "%s has no valid result of rtm-iso, rtm-vti or rtm-tti to project from; measure "
            "them with `archbench run rtm`, or run rtm-shot or cmp with --input",
            shortlist->runs.count ? (*shortlist->runs.items)->path : "--machines");
    warn_of_unused_runs(&shortlist->runs, survey);
    return true;
}

static bool read_prices(const char *path, struct projected_nodes *nodes, const char **currency,
                        struct error *error) {
    struct names known = {0};
    struct price *prices = list_of(nodes->count, sizeof *prices);
    FOR_EACH (node, *nodes) {
        names_add(&known, node->name);
        prices[names_index(&known, node->name)] =
            (struct price){node->price.purchase, node->price.hourly, NAN};
    }
    const bool read = prices_read(path, &known, currency, prices, error);
    FOR_EACH (node, *nodes)
        node_take_terms(node, &(struct offer){.price = prices[names_index(&known, node->name)]});
    free(prices);
    free(known.items);
    return read;
}

static void warn_of_unused_keys(const double *survey, const struct projected_nodes *nodes) {
    bool used = survey[SURVEY_IMAGE_EVERY] == survey_keys[SURVEY_IMAGE_EVERY].defaults[0] &&
                survey[SURVEY_IMAGE_REDUCTION] == survey_keys[SURVEY_IMAGE_REDUCTION].defaults[0];
    FOR_EACH (node, *nodes)
        used |= node->by_thesis;
    if (!used)
        warn(
            &(struct error){"image_every and image_reduction count only with --set scheme=thesis"});
}

static enum exit_status project(const struct arguments *arguments) {
    struct error error = {
        "--design models a chip, and takes no runs, --machines or --part; leave them out"};
    struct figures figures = {0};
    struct shortlist shortlist = {.currency = ""};
    struct projected_nodes nodes = {0};
    struct design designs[MEDIA];
    const bool designing = option_is_given(arguments, DESIGN);
    const char *prices = option_value(arguments, PRICES);
    bool made =
        !(designing && names_offers(arguments)) && read_figures(arguments, &figures, &error);
    if (made && designing)
        add_designs(figures.design, designs, &nodes);
    made = made && (designing || add_offers(arguments, &figures, &shortlist, &nodes, &error)) &&
           (!prices || read_prices(prices, &nodes, &shortlist.currency, &error));
    for (size_t i = 0; made && i < nodes.count; i++)
        survey_project(figures.survey, &nodes.items[i]);
    if (made && nodes.count > 0)
        warn_of_unused_keys(figures.survey, &nodes);
    const struct projection projection = {figures.survey, &nodes, designing ? designs : NULL,
                                          shortlist.currency, names_offers(arguments)};
    if (made && nodes.count > 0)
        (option_value(arguments, CSV) ? projection_write_csv : projection_print)(&projection);
    free(nodes.items);
    shortlist_free(&shortlist);
    if (!made || !text_is_set(nodes.unknown.message))
        return made ? EXIT_OK : complain(EXIT_BAD_INPUT, &error);
    error_prefix(&nodes.unknown, "not known, and left out");
    return complain(EXIT_UNDECIDED, &nodes.unknown);
}

const struct command project_command = {
    .name = "project",
    .operands = " [RUN]...",
    .summary = "Find the nodes, days, energy and cost of a seismic survey",
    .options =
        (const struct option[]){
            SHORTLIST_OPTIONS,
            [DESIGN] = {"design", NULL, "size a chip with the co-design model"},
            [SET] = {"set", "KEY=VALUE",
                     "change a figure, such as shots, gathers, days, nodes, nx or electricity"},
            [CSV] = {"csv", NULL, "print CSV"},
            {0}},
    .examples = "  archbench project run-of-my-model --set shots=5000 --cards 8\n"
                "  archbench project offer-a mpi-run --set days=30 --prices prices.csv\n"
                "  archbench project offer-a --machines published --machines next-year.csv\n"
                "  archbench project --design --set stencil=iso --set bandwidth=200e9\n",
    .run = project,
};
