#include "suite/tender/ranking/page.h"

#include "base/sizes.h"
#include "plots/bars.h"
#include "plots/page.h"
#include "plots/report_contents.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SHOWN = 6 };

static void write_sentence(void *page, const char *sentence) {
    page_write(page, "<li>%s</li>\n", sentence);
}

static void write_answer(struct page *page, const struct verdict *verdict) {
    page_write(page, "<div class=\"verdict%s\">\n",
               verdict->known && !verdict->contest.tied ? "" : " unknown");
    FOR_EACH (sentence, verdict->answer)
        page_write(page,
                   sentence == verdict->answer.items ? "<p class=\"headline total\">%s</p>\n"
                                                     : "<p>%s</p>\n",
                   *sentence);
    page_write(page, "</div>\n");
    if (verdict->reversals.count == 0)
        return;
    page_write(page, "<h3>What would reverse it</h3>\n<ul>\n");
    FOR_EACH (sentence, verdict->reversals)
        write_sentence(page, *sentence);
    page_write(page, "</ul>\n");
}

static void write_chart(struct page *page, const struct contest *contest,
                        const struct ranking *shown) {
    static const char *const headings[] = {"Work of one node", "Work for the money",
                                           "Work within the limits"};
    static const unsigned colours[] = {0x0072b2, 0x56b4e9, 0xe69f00};
    const bool is_for_money = contest->goal == GOAL_WORK_FOR_COST;
    struct bars bars = {0};
    bars_panel(&bars, headings[contest->goal],
               text_format("times the reference (%s)%s", offer_title(&shown->reference),
                           is_for_money ? ", for each 1000 spent" : ""));
    FOR_EACH (each, *shown) {
        const double worth = offer_worth(contest->goal, each) * (is_for_money ? 1000 : 1);
        if (isnan(worth * each->score))
            continue;
        bars_lane(&bars, offer_order(contest->goal, each),
                  text_format("%s, %s", amount_text(worth * each->score), offer_basis(each)));
        bars_piece(&bars, 0, worth * each->score, colours[each->basis]);
        bars_interval(&bars, worth * offer_least(each), worth * each->high);
    }
    bars_finish(&bars, &page->charts, "ranking",
                "Longer is better. Each black line is the range that it may be in.");
    page_charts(page, NULL, NULL);
}

static void write_assumptions(struct page *page, const struct verdict *verdict,
                              const struct ranking *shown) {
    const struct remark_sink sink = {write_sentence, page};
    page_write(page, "<h2>Assumptions</h2>\n<ul>\n");
    ranking_explain(shown, sink);
    spending_explain(shown, verdict->contest.terms, sink);
    FOR_EACH (sentence, verdict->asides)
        write_sentence(page, *sentence);
    page_write(page, "</ul>\n");
}

static const char *range_text(double low, double high) {
    return isnan(low) ? "-" : text_format("%s to %s", amount_text(low), amount_text(high));
}

static void write_scores(struct page *page, const struct ranking *shown) {
    page_table(page, (const char *const[]){"Offer", "One node", "Basis",
                                           shown->mix_given ? ">Score" : ">Index", ">Range", NULL});
    FOR_EACH (each, *shown) {
        page_write(page, "<tr>");
        page_cell(page, offer_title(each));
        page_cell(page, each->device ? each->device->name : offer_hardware(each->offer));
        page_cell(page, offer_basis(each));
        page_number(page, amount_text(each->score));
        page_number(page, range_text(offer_least(each), each->high));
        page_write(page, "</tr>\n");
    }
    page_table_end(page);
}

static void write_spending(struct page *page, const struct contest *contest,
                           const struct ranking *shown) {
    const struct terms *terms = contest->terms;
    const bool is_limited = contest->goal == GOAL_THROUGHPUT;
    page_write(
        page, "<p class=\"lead\">A node's cost is its price or rent, and its electricity. %s</p>\n",
        is_limited ? "Nodes are as many as the limits allow, and work is nodes × score."
                   : "The last column is 1000 × score / cost.");
    page_table(page, (const char *const[]){"Offer", ">Price or rent", ">Watts", ">Electricity",
                                           ">Cost", is_limited ? ">Nodes" : ">Work for 1000",
                                           is_limited ? "Limit" : NULL, ">Spent", ">Work", NULL});
    FOR_EACH (each, *shown) {
        const struct spending *spending = &each->spending;
        if (each->place == 0)
            continue;
        page_write(page, "<tr>");
        page_cell(page, offer_title(each));
        page_number(page, money_phrase(spending->cost.hardware, terms));
        page_write(page, "<td class=\"number\">%s%s</td>", amount_text(spending->price.watts),
                   spending_is_estimated(spending) ? " (estimate)" : "");
        page_number(page, money_phrase(spending->cost.electricity, terms));
        page_number(page, money_phrase(spending->cost.total, terms));
        page_number(page, amount_text(is_limited ? spending->nodes
                                                 : 1000 * each->score / spending->cost.total));
        if (is_limited) {
            page_cell(page, spending->limit);
            page_number(page, money_phrase(spending->nodes * spending->cost.total, terms));
            page_number(page, amount_text(spending->nodes * each->score));
        }
        page_write(page, "</tr>\n");
    }
    page_table_end(page);
}

static void write_cases(struct page *page, const struct ranking *shown) {
    const char *names[MOST_SHOWN + 4] = {"Case", ">Weight", ">The reference"};
    for (size_t i = 0; i < shown->count; i++)
        names[3 + i] = text_format(">%s", offer_title(&shown->items[i]));
    page_write(page,
               "<p class=\"lead\">Each node's speed over the reference's, with its range. %s</p>\n",
               shown->mix_given ? "The score is 1 / sum(weight / speed)."
                                : "The index is the product of speed ^ weight.");
    page_table(page, names);
    for (size_t i = 0; i < shown->mix.count; i++) {
        const struct mix_case *part = &shown->mix.items[i];
        const double scale = shown->reference.figures[i].rate;
        page_write(page, "<tr><td class=\"word\">%s</td>", part->name);
        page_number(page, text_format("%.3g %%", 100 * part->weight));
        page_number(page, rate_text(part->problem, scale));
        FOR_EACH (each, *shown) {
            const struct figure *figure = &each->figures[i];
            page_write(page, "<td class=\"number\">%s<br><small class=\"quiet\">%s</small></td>",
                       amount_text(figure->rate / scale),
                       isnan(figure->rate) ? ""
                                           : range_text(figure->low / scale, figure->high / scale));
        }
        page_write(page, "</tr>\n");
    }
    page_table_end(page);
}

bool ranking_page_write(const struct verdict *verdict, const char *folder, const char *format,
                        struct error *warning, struct error *error) {
    const struct contest *contest = &verdict->contest;
    struct page page;
    if (!page_open(&page, folder, "ranking.html", "Which machine to buy", format, error))
        return false;
    struct ranking shown = contest_order(contest);
    shown.count = size_min(shown.count, MOST_SHOWN);
    write_answer(&page, verdict);
    write_chart(&page, contest, &shown);
    write_assumptions(&page, verdict, &shown);
    page_write(&page,
               "<h2>The arithmetic</h2>\n<p class=\"lead\">%sranking.csv and scores.csv hold every "
               "step.</p>\n",
               shown.count < contest->ranking->count
                   ? text_format("These are the best %zu of %zu offers. ", shown.count,
                                 contest->ranking->count)
                   : "");
    write_scores(&page, &shown);
    if (contest->goal != GOAL_SPEED)
        write_spending(&page, contest, &shown);
    write_cases(&page, &shown);
    free(shown.items);
    return page_close(&page, warning, error);
}
