#include "suite/tender/ranking/tables.h"

#include "base/list.h"
#include "base/sizes.h"
#include "suite/terminal/table.h"

#include <math.h>
#include <stdlib.h>

static size_t runs_of(const struct ranked_offer *each) {
    return each->offer->forecast ? 0 : each->offer->count;
}

static void add_costs(struct table *table, const struct ranked_offer *each) {
    const struct spending *spending = &each->spending;
    const bool is_rent = spending_is_rent(spending);
    table_add(table, "%s", offer_title(each));
    table_add(table, "%s%s", money_text(fmin(spending->price.purchase, spending->price.hourly)),
              is_rent ? "/h" : "");
    table_add(table, "%s%s", spending_is_estimated(spending) ? "estimate " : "",
              text_fixed(spending->price.watts, 0));
    table_add(table, "%s", money_text(spending->cost.total));
    table_add(table, "%s", text_fixed(1000 * each->score / spending->cost.total, 4));
    if (table->column_count < 8)
        return;
    table_add(table, "%s", text_fixed(spending->nodes, is_rent ? 2 : 0));
    table_add(table, "%s", spending->limit);
    table_add(table, "%s", text_fixed(spending->nodes * each->score, 2));
}

static void print_costs(const struct contest *contest) {
    const struct ranking ranking = contest_order(contest);
    const struct column columns[] = {
        {"name"},
        {"price", true},
        {"watts", true},
        {"cost", true},
        {text_format("%s for 1000", ranking_score_name(&ranking)), true},
        {"nodes", true},
        {"limit"},
        {ranking.mix_given ? "throughput" : "index of all", true}};
    struct table table = {columns, COUNT_OF(columns) - (contest->goal == GOAL_THROUGHPUT ? 0 : 3)};
    FOR_EACH (each, ranking) {
        if (each->place > 0 && !isnan(fmin(each->spending.cost.total, each->spending.price.watts)))
            add_costs(&table, each);
    }
    free(ranking.items);
    if (table.cell_count > 0) {
        putchar('\n');
        table_finish(&table, false);
    }
}

void ranking_print(const struct contest *contest) {
    const struct ranking *ranking = contest->ranking;
    const struct column columns[] = {
        {"place", true}, {"name"}, {"device"}, {"runs", true}, {ranking_score_name(ranking), true},
        {"range", true}, {"basis"}};
    struct table table = {columns, COUNT_OF(columns)};
    FOR_EACH (each, *ranking) {
        table_add(&table, "%s",
                  each->place ? text_format("%zu%s", each->place, each->tied ? "=" : "") : "-");
        table_add(&table, "%s", each->offer->name);
        if (each->device)
            table_add(&table, "%s %s", each->device->handle, each->device->name);
        else
            table_add(&table, "%s",
                      each->offer->cards ? text_format("node of %zu", each->offer->cards) : "node");
        table_add(&table, "%zu", runs_of(each));
        table_add(&table, "%s", text_fixed(each->score, 3));
        table_add(&table, "%s",
                  each->place ? text_format("%.3f to %.3f", each->low, each->high) : "-");
        table_add(&table, "%s", offer_basis(each));
    }
    table_finish(&table, false);
    print_costs(contest);
}

static void name_cells(struct csv_writer *out, const struct ranked_offer *each) {
    csv_text(out, "name", each->offer->name);
    csv_text(out, "device", each->device ? each->device->handle : "node");
}

static void write_offer(struct csv_writer *out, const struct ranking *ranking,
                        const struct ranked_offer *each, const struct terms *terms) {
    const struct spending *spending = &each->spending;
    const bool is_timed = !isnan(terms->use.electricity) || spending_is_rent(spending);
    name_cells(out, each);
    csv_number(out, "score", each->score);
    csv_number(out, "price", spending->price.purchase);
    csv_number(out, "place", each->place ? (double)each->place : NAN);
    csv_text(out, "tied", each->tied ? "yes" : "no");
    csv_number(out, "score_low", each->low);
    csv_number(out, "score_high", each->high);
    csv_text(out, "basis", offer_basis(each));
    csv_number(out, "runs", (double)runs_of(each));
    csv_text(out, "device_name", each->device ? each->device->name : "");
    csv_text(out, "currency", terms->currency);
    csv_number(out, "score_per_price", each->score / spending->price.purchase);
    csv_number(out, "watts", spending->price.watts);
    csv_text(out, "watts_source", spending->watts_source);
    csv_number(out, "pue", terms->use.pue);
    csv_number(out, "utilisation", is_timed ? terms->use.utilisation : NAN);
    csv_number(out, "years", is_timed ? terms->use.years : NAN);
    csv_number(out, "kilowatt_hours",
               isnan(terms->use.electricity) ? NAN : spending->cost.kilowatt_hours);
    csv_number(out, "price_of_kilowatt_hour", terms->use.electricity);
    csv_number(out, "electricity_cost", spending->cost.electricity);
    csv_number(out, "total_cost", spending->cost.total);
    csv_number(out, "score_per_cost", each->score / spending->cost.total);
    csv_number(out, "budget", terms->budget);
    csv_number(out, "power_cap", terms->power_cap);
    csv_number(out, "nodes", spending->nodes);
    csv_text(out, "limit", spending->limit);
    csv_number(out, "throughput", spending->nodes * each->score);
    csv_text(out, "method", ranking->mix_given ? "mix" : "index");
    csv_text(out, "reference", offer_title(&ranking->reference));
    csv_number(out, "score_under_load", each->under_load);
    csv_number(out, "throughput_low", spending->nodes * offer_least(each));
    csv_number(out, "throughput_high", spending->nodes * each->high);
    csv_number(out, "price_per_hour", spending->price.hourly);
    csv_text(out, "hardware", each->device ? each->device->name : offer_hardware(each->offer));
    csv_end_row(out);
}

void ranking_write_csv(FILE *file, const struct ranking *ranking, const struct terms *terms) {
    write_offer(&(struct csv_writer){file, .header = true}, ranking, ranking->items, terms);
    for (size_t i = 0; i < ranking->count; i++)
        write_offer(&(struct csv_writer){file}, ranking, &ranking->items[i], terms);
}

static void write_case(struct csv_writer *out, const struct ranking *ranking,
                       const struct ranked_offer *each, size_t index) {
    const struct mix_case *part = &ranking->mix.items[index];
    const struct figure *figure = &each->figures[index];
    const double ratio = figure->rate / ranking->reference.figures[index].rate;
    name_cells(out, each);
    csv_text(out, "case", part->name);
    csv_text(out, "size", part->problem->size);
    csv_text(out, "unit", part->problem->unit);
    csv_number(out, "rate", figure->rate);
    csv_number(out, "rate_low", isnan(ratio) ? NAN : figure->low);
    csv_number(out, "rate_high", isnan(ratio) ? NAN : figure->high);
    csv_number(out, "reference_rate", ranking->reference.figures[index].rate);
    csv_number(out, "ratio", ratio);
    csv_number(out, "weight", part->weight);
    csv_number(out, "factor", ranking->mix_given || isnan(ratio) ? NAN : pow(ratio, part->weight));
    csv_number(out, "devices", (double)figure->devices);
    csv_text(out, "together", figure->together ? "yes" : "no");
    csv_number(out, "time", ranking->mix_given ? part->weight / ratio : NAN);
    csv_text(out, "basis", isnan(ratio) ? "" : basis_name(figure->basis));
    csv_end_row(out);
}

void ranking_write_scores(FILE *file, const struct ranking *ranking, const struct terms *terms) {
    (void)terms;
    write_case(&(struct csv_writer){file, .header = true}, ranking, ranking->items, 0);
    for (size_t i = 0; i < ranking->count * ranking->mix.count; i++)
        write_case(&(struct csv_writer){file}, ranking, &ranking->items[i / ranking->mix.count],
                   i % ranking->mix.count);
}
