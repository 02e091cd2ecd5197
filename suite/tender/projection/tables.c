#include "suite/tender/projection/tables.h"

#include "base/csv.h"
#include "base/near.h"
#include "base/sizes.h"
#include "suite/terminal/table.h"

#include <stdlib.h>

static void write_range(struct csv_writer *out, const char *name, const double *values) {
    static const char *const endings[ENDS] = {"_low", "", "_high"};
    for (int i = 0; i < ENDS; i++) {
        const int end = i == 0 ? MIDDLE : i == 1 ? LOW : HIGH;
        csv_number(out, text_format("%s%s", name, endings[end]), values[end]);
    }
}

static void write_node(struct csv_writer *out, const struct projection *projection, size_t index) {
    const struct projected_node *each = &projection->nodes->items[index];
    csv_text(out, "name", each->name);
    csv_text(out, "case", each->bench);
    write_range(out, "nodes", each->nodes);
    write_range(out, "megawatts", each->megawatts);
    csv_text(out, "source", each->source);
    write_range(out, "rate", each->rates);
    csv_text(out, "unit", each->unit);
    csv_number(out, "bandwidth_bound", each->bandwidth_bound);
    csv_number(out, "communication", each->loss);
    csv_number(out, "watts", each->price.watts);
    csv_number(out, "network_watts", each->network_watts);
    csv_number(out, "work_per_joule", each->rates[MIDDLE] / each->price.watts);
    csv_number(out, "shots_at_once", each->shots_at_once);
    csv_number(out, "storage_bytes", each->storage_bytes);
    csv_number(out, "price", each->price.purchase);
    csv_number(out, "purchase_cost", each->purchase);
    csv_number(out, "electricity_cost", each->electricity);
    csv_text(out, "currency", projection->currency);
    csv_text(out, "remarks", each->remarks);
    if (projection->designs) {
        const struct design *design = &projection->designs[index];
        csv_number(out, "plane_x", design->plane[X]);
        csv_number(out, "plane_y", design->plane[Y]);
        csv_number(out, "local_store_bytes", design->local_store_bytes);
        csv_number(out, "cores", design->cores);
        csv_number(out, "balanced_cores", design->balanced_cores);
    }
    const bool migrates = medium_of_case(each->bench) >= 0;
    const int scheme = each->by_thesis ? SCHEME_THESIS : (int)projection->survey[SURVEY_SCHEME];
    csv_text(out, "scheme", migrates ? survey_schemes[scheme] : "");
    write_range(out, "shot_rate", each->shot_rates);
    csv_number(out, "shot_seconds", each->shot_work / each->shot_rates[MIDDLE]);
    csv_number(out, "shot_bytes", each->shot_bytes);
    csv_number(out, "nodes_for_a_shot", each->nodes_for_a_shot);
    csv_text(out, "input", text_or_empty(each->input));
    csv_number(out, "shots", each->shots);
    write_range(out, "days", each->days);
    write_range(out, "kilowatt_hours", each->kilowatt_hours);
    write_range(out, "cost", each->cost);
    csv_number(out, "shot_kilowatt_hours", each->kilowatt_hours[MIDDLE] / each->shots);
    csv_number(out, "shot_cost", each->cost[MIDDLE] / each->shots);
    csv_number(out, "price_per_hour", each->price.hourly);
    csv_end_row(out);
}

void projection_write_csv(const struct projection *projection) {
    write_node(&(struct csv_writer){stdout, .header = true}, projection, 0);
    for (size_t i = 0; i < projection->nodes->count; i++)
        write_node(&(struct csv_writer){stdout}, projection, i);
}

static const char *brief(double value) {
    return value < 0.1 ? text_format("%.2g", value)
                       : text_fixed(value, value >= 99.5   ? 0
                                           : value >= 9.95 ? 1
                                                           : 2);
}

static bool is_a_range(const struct projected_node *each) {
    return text_equal(each->source, "forecast") || text_equal(each->source, "scaled");
}

static void add_rate(struct table *table, const struct projected_node *each) {
    const double *rates = medium_of_case(each->bench) < 0 ? each->rates : each->shot_rates;
    const char *unit = text_format("%s/s", each->unit);
    table_add(table, "%s", each->name);
    table_add(table, "%s", each->bench);
    if (is_a_range(each))
        table_add(table, "%s to %s", text_si(rates[LOW], ""), text_si(rates[HIGH], unit));
    else
        table_add(table, "%s", text_si(rates[MIDDLE], unit));
}

static const char *nodes_text(const struct projected_node *each) {
    const double *nodes = each->nodes;
    return is_a_range(each) && nodes[LOW] < nodes[HIGH]
               ? text_format("%.0f (%.0f to %.0f)", nodes[MIDDLE], nodes[LOW], nodes[HIGH])
               : text_fixed(nodes[MIDDLE], 0);
}

/* The number of its remarks among those so far, or "". */
static const char *note_of(struct names *remarks, const struct projected_node *each) {
    if (!text_is_set(each->remarks))
        return "";
    names_add(remarks, each->remarks);
    return text_format("%zu", names_index(remarks, each->remarks) + 1);
}

static void print_notes(struct names *remarks) {
    for (size_t i = 0; i < remarks->count; i++)
        printf("%s%zu: %s.\n", i ? "" : "\n", i + 1, text_flat(remarks->items[i]));
    free(remarks->items);
}

static void add_cluster(struct table *table, const struct projected_node *each, const char *note) {
    add_rate(table, each);
    table_add(table, "%s", each->source);
    table_add(table, "%s%s", text_fixed(100 * each->loss, 0), isnan(each->loss) ? "" : " %");
    table_add(table, "%s", nodes_text(each));
    if (is_a_range(each) && !isnan(each->price.watts))
        table_add(table, "%s to %s", brief(each->megawatts[LOW]), brief(each->megawatts[HIGH]));
    else
        table_add(table, "%s", brief(each->megawatts[MIDDLE]));
    table_add(table, "%s", text_si(each->shot_bytes, "B"));
    table_add(table, "%s", text_fixed(each->nodes_for_a_shot, 0));
    table_add(table, "%s", text_si(each->storage_bytes, "B"));
    table_add(table, "%s", note);
    if (table->column_count > 11) {
        table_add(table, "%s", money_text(each->purchase));
        table_add(table, "%s", money_text(each->electricity));
    }
}

static void print_clusters(const struct projected_nodes *nodes) {
    static const struct column columns[] = {{"name"},
                                            {"case"},
                                            {"a node migrates", true},
                                            {"source"},
                                            {"lost", true},
                                            {"nodes", true},
                                            {"megawatts", true},
                                            {"a shot holds", true},
                                            {"on nodes", true},
                                            {"storage", true},
                                            {"note"},
                                            {"purchase", true},
                                            {"electricity", true}};
    bool priced = false;
    for (size_t i = 0; i < nodes->count; i++)
        priced |= !isnan(nodes->items[i].purchase) || !isnan(nodes->items[i].electricity);
    struct table table = {columns, COUNT_OF(columns) - (priced ? 0 : 2)};
    struct names remarks = {0};
    FOR_EACH (each, *nodes) {
        if (medium_of_case(each->bench) >= 0)
            add_cluster(&table, each, note_of(&remarks, each));
    }
    table_finish(&table, false);
    print_notes(&remarks);
}

static const char *time_text(double days) {
    return days >= 1           ? text_format("%s days", brief(days))
           : days * 86400 < 60 ? text_si(days * 86400, "s")
                               : text_duration(days * 86400);
}

static const char *energy_text(double kilowatt_hours) {
    return isnan(kilowatt_hours) ? "-" : text_si(1000 * kilowatt_hours, "Wh");
}

static const char *span_of(const struct projected_node *each, const double *values,
                           const char *(*text_of)(double)) {
    return is_a_range(each) && values[LOW] < values[HIGH]
               ? text_format(" (%s to %s)", text_of(values[LOW]), text_of(values[HIGH]))
               : "";
}

static void add_totals(struct table *table, const struct projected_node *each, const char *note) {
    const char *job = text_equal(each->bench, "cmp") ? "gather" : "shot";
    table_add(table, "%s", each->name);
    table_add(table, "%.0f %s%s of %s", each->shots, job, each->shots == 1 ? "" : "s",
              each->input ? each->input : each->bench);
    table_add(table, "%s", each->source);
    table_add(table, "%s", nodes_text(each));
    const bool in_days = each->days[LOW] >= 1;
    table_add(table, "%s%s", time_text(each->days[MIDDLE]),
              span_of(each, each->days, in_days ? brief : time_text));
    table_add(table, "%s", energy_text(each->kilowatt_hours[MIDDLE]));
    table_add(table, "%s%s", money_text(each->cost[MIDDLE]), span_of(each, each->cost, money_text));
    table_add(table, "%s", note);
    const char *const of_one[] = {
        "",
        text_format("one %s", job),
        "",
        "",
        text_format("%s of a node", time_text(each->shot_work / each->shot_rates[MIDDLE] / 86400)),
        energy_text(each->kilowatt_hours[MIDDLE] / each->shots),
        money_text(each->cost[MIDDLE] / each->shots),
        ""};
    for (size_t i = 0; i < COUNT_OF(of_one); i++)
        table_add(table, "%s", of_one[i]);
}

/* For a survey that is described, only where it tells more than the clusters do. */
static void print_totals(const struct projection *projection) {
    static const struct column columns[] = {{"name"},        {"for"},        {"source"},
                                            {"nodes", true}, {"time", true}, {"energy", true},
                                            {"cost", true},  {"note"}};
    const double *survey = projection->survey;
    const bool is_own = projection->nodes->items->input != NULL;
    struct table table = {columns, COUNT_OF(columns)};
    struct names remarks = {0};
    bool any_cost = false;
    FOR_EACH (each, *projection->nodes) {
        any_cost |= !isnan(each->cost[MIDDLE]);
        if (is_own || !isnan(each->cost[MIDDLE]) || !isnan(survey[SURVEY_NODES] + each->shots))
            add_totals(&table, each, is_own ? note_of(&remarks, each) : "");
    }
    if (table.cell_count == 0)
        return;
    if (!is_own)
        putchar('\n');
    else if (isnan(survey[SURVEY_NODES]))
        printf("The fewest nodes that finish in %g days:\n\n", survey[SURVEY_DAYS]);
    table_finish(&table, false);
    print_notes(&remarks);
    if (any_cost)
        printf("\nCost%s%s is the rent, or those hours' share of the price over %g years at %g %% "
               "utilisation, %s.\n",
               *projection->currency ? " in " : "", projection->currency, survey[SURVEY_YEARS],
               survey[SURVEY_UTILISATION],
               isnan(survey[SURVEY_ELECTRICITY]) ? "without electricity" : "and electricity");
}

static void print_other_cases(const struct projected_nodes *nodes) {
    static const struct column columns[] = {{"name"}, {"case"}, {"forecast rate", true}};
    struct table table = {columns, COUNT_OF(columns)};
    FOR_EACH (node, *nodes) {
        if (medium_of_case(node->bench) < 0)
            add_rate(&table, node);
    }
    if (table.cell_count > 0) {
        putchar('\n');
        table_finish(&table, false);
    }
}

static void print_designs(const struct projection *projection) {
    static const struct column columns[] = {{"design"},
                                            {"case"},
                                            {"rate", true},
                                            {"plane", true},
                                            {"local store", true},
                                            {"cores", true},
                                            {"to saturate", true},
                                            {"watts", true},
                                            {"work", true}};
    struct table table = {columns, COUNT_OF(columns)};
    for (size_t i = 0; i < projection->nodes->count; i++) {
        const struct design *design = &projection->designs[i];
        add_rate(&table, &projection->nodes->items[i]);
        table_add(&table, "%.0f x %.0f", design->plane[X], design->plane[Y]);
        table_add(&table, "%s", text_bytes(design->local_store_bytes));
        table_add(&table, "%.0f", design->cores);
        table_add(&table, "%.0f", design->balanced_cores);
        table_add(&table, "%.0f", design->watts);
        table_add(&table, "%s", text_si(design->rate / design->watts, "points/J"));
    }
    table_finish(&table, false);
    putchar('\n');
}

static void print_methods(const double *survey, const struct projected_nodes *nodes) {
    bool thesis = false;
    bool whole = false;
    FOR_EACH (node, *nodes)
        *(node->by_thesis ? &thesis : &whole) = true;
    if (whole) {
        const struct shot_cost cost = shot_cost(survey_shot(survey, RTM_ISO));
        printf("With a border of %.0f, the scheme `%s` and the imaging, an isotropic shot is %.1f "
               "times the work of the bare stencil.\n",
               survey[SURVEY_BORDER], survey_schemes[(int)survey[SURVEY_SCHEME]],
               cost.updates / cost.work);
    }
    if (thesis)
        printf("The thesis's method counts the bare stencil, and stores %s for each shot in "
               "progress.%s\n",
               text_si(survey_wavefield_bytes(survey), "B"),
               whole ? " To hold all machines to it, add --set scheme=thesis." : "");
    putchar('\n');
}

void projection_print(const struct projection *projection) {
    const double *survey = projection->survey;
    if (projection->nodes->items->input) {
        print_totals(projection);
        return;
    }
    if (projection->designs)
        print_designs(projection);
    printf("To migrate %.0f shots of %.0f x %.0f x %.0f points, %.0f steps each way, %s. "
           "The records take %s.\n",
           survey[SURVEY_SHOTS], survey[SURVEY_NX], survey[SURVEY_NY], survey[SURVEY_NZ],
           survey[SURVEY_STEPS],
           isnan(survey[SURVEY_NODES]) ? text_format("in %g days", survey[SURVEY_DAYS])
                                       : text_format("on %.0f nodes", survey[SURVEY_NODES]),
           text_si(survey_record_bytes(survey), "B"));
    print_methods(survey, projection->nodes);
    print_clusters(projection->nodes);
    print_totals(projection);
    if (projection->shows_other_cases)
        print_other_cases(projection->nodes);
}
