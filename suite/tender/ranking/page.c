#include "suite/tender/ranking/page.h"

#include "plots/bars.h"
#include "plots/page.h"
#include "plots/report_contents.h"
#include "suite/tender/ranking/verdict.h"

#include <math.h>

const char *money_text(double amount) {
    return text_fixed(amount, amount < 100 ? 2 : 0);
}

const char *place_text(const struct ranked_offer *ranked) {
    const char *text = "-";
    if (ranked->place > 0)
        text = text_format("%zu%s", ranked->place, ranked->tied ? "=" : "");
    return text;
}

const char *basis_text(const struct ranked_offer *ranked) {
    return ranked->unjudged     ? "incomplete"
           : ranked->place == 0 ? "non-compliant"
           : ranked->added_up   ? "added up"
                                : "measured";
}

static void write_sentence(void *page, const char *sentence) {
    page_write(page, "<li>%s</li>\n", sentence);
}

static void write_hardware(struct page *page, const struct ranked_offer *ranked) {
    const struct stored_run *run = ranked->offer->items[0];
    const char *names = "";
    FOR_EACH (device, run->devices) {
        size_t alike = 0;
        bool first = ranked->device ? device == ranked->device : device_is_physical(run, device);
        for (const struct stored_device *other = run->devices.items;
             !ranked->device && other < run->devices.items + run->devices.count; other++) {
            const bool same =
                device_is_physical(run, other) && text_equal(other->name, device->name);
            alike += same;
            first &= !same || other >= device;
        }
        if (first)
            text_add(&names, ", ", "%s%s%s", alike > 1 ? text_fixed((double)alike, 0) : "",
                     alike > 1 ? " × " : "", device->name);
    }
    page_cell(page, names);
}

static void write_scores(struct page *page, const struct ranking *ranking) {
    page_table(page, (const char *const[]){">Place", "Name", "Hardware", ">Runs",
                                           ranking->mix_given ? ">Score" : ">Index",
                                           ">95 % interval", "Total", NULL});
    FOR_EACH (each, *ranking) {
        const char *interval =
            text_format("%s to %s", text_fixed(each->low, 3), text_fixed(each->high, 3));
        page_write(page, "<tr>");
        page_number(page, place_text(each));
        page_write(page, "<td>");
        page_swatch(page, chart_colour(each->order));
        page_write(page, "%s</td>", offer_title(each));
        write_hardware(page, each);
        page_number(page, text_fixed((double)each->offer->count, 0));
        page_number(page, text_fixed(each->score, 3));
        page_number(page, each->place ? interval : "-");
        page_cell(page, basis_text(each));
        page_write(page, "</tr>\n");
    }
    page_table_end(page);
}

static void write_costs(struct page *page, const struct ranking *ranking,
                        const struct cost_terms *terms) {
    for (size_t i = 0, shown = 0; i < ranking->count; i++) {
        const struct ranked_offer *each = &ranking->items[i];
        const struct cost *cost = &each->cost;
        if (each->place > 0 && (!isnan(cost->price) || !isnan(cost->watts))) {
            if (shown++ == 0) {
                page_write(page,
                           *terms->currency ? "<h2>Cost of one node, in %s</h2>\n"
                                            : "<h2>Cost of one node%s</h2>\n",
                           terms->currency);
                page_table(page, (const char *const[]){
                                     "Name", ">Price", ">Watts", ">kWh", ">Electricity", ">Cost",
                                     ranking->mix_given ? ">Score for 1000" : ">Index for 1000",
                                     ">Nodes", "Limit",
                                     ranking->mix_given ? ">Throughput" : ">Index of all", NULL});
            }
            page_write(page, "<tr>");
            page_cell(page, offer_title(each));
            page_number(page, money_text(cost->price));
            page_write(page, "<td class=\"number\">%s%s</td>", text_fixed(cost->watts, 0),
                       cost_is_estimated(cost) ? " (estimate)" : "");
            page_number(page, text_fixed(cost->kilowatt_hours, 0));
            page_number(page, money_text(cost->electricity));
            page_number(page, money_text(cost->total));
            page_number(page, text_fixed(1000 * each->score / cost->total, 4));
            page_number(page, text_fixed(cost->nodes, 0));
            page_cell(page, cost->limit);
            page_number(page, text_fixed(cost->nodes * each->score, 2));
            page_write(page, "</tr>\n");
        }
        if (shown > 0 && i + 1 == ranking->count)
            page_table_end(page);
    }
}

static void add_bar(struct bars *bars, const struct ranked_offer *each, const char *note,
                    double factor) {
    if (isnan(each->score * factor))
        return;
    bars_lane(bars, offer_title(each), note);
    bars_piece(bars, 0, each->score * factor, chart_colour(each->order));
    bars_interval(bars, each->low * factor, each->high * factor);
}

static void chart_choice(const struct ranking *ranking, const struct cost_terms *terms,
                         struct chart_folder *charts) {
    const struct ranked_offer *end = ranking->items + ranking->count;
    struct bars bars = {0};
    bars_panel(&bars, ranking->mix_given ? "Score" : "Index", "x the reference");
    for (const struct ranked_offer *each = ranking->items; each < end; each++)
        add_bar(&bars, each, times_text(each->score), 1);
    const char *text = text_format("x the reference, for each 1000 %s", terms->currency);
    bars_panel(&bars, "Work for the money", text);
    for (const struct ranked_offer *each = ranking->items; each < end; each++)
        add_bar(&bars, each, text_fixed(1000 * each->score / each->cost.total, 4),
                1000 / each->cost.total);
    bars_panel(&bars,
               ranking->mix_given ? "Throughput within the limits"
                                  : "Index of all nodes within the limits",
               "x one reference");
    for (const struct ranked_offer *each = ranking->items; each < end; each++) {
        text = text_format("%s from %.0f nodes", times_text(each->score * each->cost.nodes),
                           each->cost.nodes);
        add_bar(&bars, each, text, each->cost.nodes);
    }
    bars_finish(&bars, charts, "ranking", "Longer is better. The black lines are 95 % intervals.");

    bars_panel(&bars, "Cost of one node",
               *terms->currency ? terms->currency : " (the currency of the prices)");
    for (const struct ranked_offer *each = ranking->items; each < end; each++) {
        if (isnan(each->cost.total + each->cost.electricity))
            continue;
        text = text_format("%s%s", money_text(each->cost.total),
                           cost_is_estimated(&each->cost) ? " (estimate)" : "");
        bars_lane(&bars, offer_title(each), text);
        bars_piece(&bars, 0, each->cost.price, chart_colour(each->order));
        bars_piece(&bars, each->cost.price, each->cost.total, LIGHT_GREY);
    }
    bars_finish(&bars, charts, "cost", "Colour: the price. Grey: electricity.");
}

static void chart_cases(const struct ranking *ranking, struct chart_folder *charts) {
    struct bars bars = {0};
    for (size_t i = 0; i < ranking->mix.count; i++) {
        const struct mix_case *part = &ranking->mix.items[i];
        const char *heading =
            text_format("%s, %.3g %% of the weight", row_title(part->problem), 100 * part->weight);
        const char *unit = text_format("%s/s", part->problem->unit);
        bars_panel(&bars, heading, unit);
        FOR_EACH (each, *ranking) {
            const struct figure *figure = &each->figures[i];
            bars_lane(&bars, offer_title(each),
                      each->unjudged        ? "incomplete"
                      : isnan(figure->rate) ? "lacks it"
                                            : rate_text(part->problem, figure->rate));
            bars_piece(&bars, 0, figure->rate, chart_colour(each->order));
            if (!isnan(figure->rate))
                bars_interval(&bars, figure->low, figure->high);
        }
    }
    bars_finish(&bars, charts, "ranking-cases", "");
}

bool ranking_page_write(const struct ranking *ranking, const struct cost_terms *terms,
                        const char *folder, const char *format, struct error *warning,
                        struct error *error) {
    struct page page;
    if (!page_open(&page, folder, "ranking.html", "archbench ranking", format, error))
        return false;
    page_write(&page, "<ul>\n");
    ranking_verdict(ranking, terms, (struct remark_sink){write_sentence, &page});
    ranking_explain(ranking, (struct remark_sink){write_sentence, &page});
    costs_explain(ranking, terms, (struct remark_sink){write_sentence, &page});
    page_write(&page, "</ul>\n");
    write_scores(&page, ranking);
    write_costs(&page, ranking, terms);
    chart_choice(ranking, terms, &page.charts);
    page_charts(&page, "The choice", "ranking.csv and scores.csv hold every step.");
    chart_cases(ranking, &page.charts);
    page_charts(&page, "Case by case", NULL);
    return page_close(&page, warning, error);
}
