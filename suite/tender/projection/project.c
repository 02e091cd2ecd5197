/* archbench project */
#include "base/near.h"
#include "base/text.h"
#include "suite/tender/projection/machines.h"
#include "suite/tender/projection/measured_nodes.h"
#include "suite/tender/projection/shot_rates.h"
#include "suite/tender/projection/tables.h"
#include "suite/terminal/command.h"

#include <stdlib.h>
#include <string.h>

enum { MACHINES, PRICES, DESIGN, SET, CSV };

struct figures {
    double survey[SURVEY_KEYS], design[DESIGN_KEYS];
};

static bool read_percent(const struct parameter *key, const char *setting, double *value,
                         struct error *error) {
    const char *bare = text_format("%.*s", (int)strcspn(setting, "%"), setting);
    return parameter_read(key, bare, value, error) &&
           (*value == 0 || *value >= 1 || strchr(setting, '%') ||
            FAIL(error, "--set %s may be a share or a percentage; write it as 14%%", setting));
}

static bool read_setting(const char *setting, bool designs, struct figures *figures,
                         struct error *error) {
    const struct parameter *of_survey = parameter_among(survey_keys, setting);
    const struct parameter *of_design = parameter_among(design_keys, setting);
    if (of_survey == &survey_keys[SURVEY_COMMUNICATION])
        return read_percent(of_survey, setting, &figures->survey[SURVEY_COMMUNICATION], error);
    if (of_survey)
        return parameter_read(of_survey, setting, &figures->survey[of_survey - survey_keys], error);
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
        node->watts = design.watts;
        node->by_thesis = true;
    }
}

static bool add_machines(const struct arguments *arguments, const double *survey,
                         struct projected_nodes *nodes, const char **currency,
                         struct error *error) {
    const struct words *files = &arguments->options[MACHINES];
    struct stored_runs runs = {0};
    struct roof_shares shares = {0};
    bool added = true;
    for (size_t i = 0; added && i < arguments->operands.count; i++)
        added = stored_runs_add(&runs, arguments->operands.items[i], NULL, error);
    nodes_from_runs(&runs, survey, nodes);
    added = added && roof_shares_find(&runs, &shares, error);
    if (added && runs.count + files->count == 0)
        added = machines_predict(PUBLISHED_MACHINES, &shares, nodes, currency, error);
    for (size_t i = 0; added && i < files->count; i++)
        added = machines_predict(files->items[i], &shares, nodes, currency, error);
    if (added && nodes->count == 0 && !text_is_set(nodes->unknown.message))
        added = FAIL(error,
                     "%s has no valid result of rtm-iso, rtm-vti or rtm-tti to project from; "
                     "measure them with "
                     "`archbench run rtm`",
                     arguments->operands.items[0]);
    for (size_t i = 0; added && i < runs.count; i++) {
        bool has_stencil = false;
        FOR_EACH (row, runs.items[i]->survey)
            has_stencil |=
                row->ok && !row_has(row, FLAG_SPILLED) && survey[SURVEY_SCHEME] != SCHEME_THESIS;
        FOR_EACH (row, runs.items[i]->results)
            has_stencil |= (row->ok && medium_of_case(row->name) >= 0) ||
                           (medium_of_row(row) >= 0 && survey[SURVEY_SCHEME] != SCHEME_THESIS);
        if (!has_stencil)
            fprintf(stderr,
                    "archbench: warning: %s has no valid RTM stencil, so it is not projected\n",
                    runs.items[i]->path);
    }
    roof_shares_free(&shares);
    stored_runs_free(&runs);
    return added;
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
        "--design models a chip, and takes no runs or --machines; leave them out"};
    struct figures figures;
    struct projected_nodes nodes = {0};
    struct design designs[MEDIA];
    const char *currency = "";
    const bool designing = option_is_given(arguments, DESIGN);
    const char *prices = option_value(arguments, PRICES);
    bool made =
        !(designing && arguments->operands.count + arguments->options[MACHINES].count > 0) &&
        read_figures(arguments, &figures, &error);
    if (made && designing)
        add_designs(figures.design, designs, &nodes);
    made = made &&
           (designing || add_machines(arguments, figures.survey, &nodes, &currency, &error)) &&
           (!prices || nodes_read_prices(prices, &nodes, &currency, &error));
    for (size_t i = 0; made && i < nodes.count; i++)
        survey_project(figures.survey, &nodes.items[i]);
    if (made && nodes.count > 0)
        warn_of_unused_keys(figures.survey, &nodes);
    const struct projection projection = {figures.survey, &nodes, designing ? designs : NULL,
                                          currency};
    if (made && nodes.count > 0)
        (option_value(arguments, CSV) ? projection_write_csv : projection_print)(&projection);
    free(nodes.items);
    if (!made || !text_is_set(nodes.unknown.message))
        return made ? EXIT_OK : complain(EXIT_BAD_INPUT, &error);
    error_prefix(&nodes.unknown, "not known, and left out");
    return complain(EXIT_UNDECIDED, &nodes.unknown);
}

const struct command project_command = {
    .name = "project",
    .operands = " [RUN]...",
    .summary = "Find the nodes, power, storage and cost that migrate a survey by a deadline",
    .options =
        (const struct option[]){
            [MACHINES] = {"machines", "FILE",
                          "hardware by name, bandwidth, flops, watts and price; or published"},
            [PRICES] = {"prices", "FILE",
                        "the columns name, price and perhaps watts, for one node"},
            [DESIGN] = {"design", NULL, "size a chip with the co-design model"},
            [SET] = {"set", "KEY=VALUE",
                     "change a figure, such as nx, steps, scheme, shots or days"},
            [CSV] = {"csv", NULL, "print CSV"},
            {0}},
    .examples = "  archbench project offer-a mpi-run --set days=30 --prices prices.csv\n"
                "  archbench project offer-a --machines published --machines next-year.csv\n"
                "  archbench project --design --set stencil=iso --set bandwidth=200e9\n",
    .run = project,
};
