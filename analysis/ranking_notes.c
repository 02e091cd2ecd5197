/* ranking_explain */
#include "analysis/ranking.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

static void tell_winner(const struct ranking *ranking, struct finding_sink sink) {
    const struct contestant *winner = ranking->items;
    char rivals[1024] = "";
    for (size_t i = 1; i < ranking->count && ranking->items[i].place == 1; i++)
        TEXT_ADD(rivals, ", ", "%s", contestant_title(&ranking->items[i]).text);
    if (winner->place == 0)
        finding_add(sink, "No offer complies.");
    else if (rivals[0])
        finding_add(sink, "It is a tie: the interval of %s overlaps that of %s.",
                    contestant_title(winner).text, rivals);
    else if (ranking->count > 1 && winner[1].place > 0)
        finding_add(sink, "%s is the fastest, at %.2f times %s.", contestant_title(winner).text,
                    winner->score / winner[1].score, contestant_title(&winner[1]).text);
    else
        finding_add(sink, "%s is the only one that is ranked.", contestant_title(winner).text);
}

/* The weight that one case needs for the rival to draw level, the others keeping their proportions.
 */
static double weight_to_win(const struct ranking *ranking, const struct contestant *rival,
                            size_t index) {
    const double weight = ranking->mix.items[index].weight;
    const double lead = log(rival->figures[index].rate / ranking->items->figures[index].rate);
    const double elsewhere =
        (log(rival->score / ranking->items->score) - weight * lead) / (1 - weight);
    return -elsewhere / (lead - elsewhere);
}

static void tell_dependence(const struct ranking *ranking, struct finding_sink sink) {
    const struct contestant *winner = ranking->items;
    if (ranking->count < 2 || winner[1].place == 0 || ranking->mix.count < 2)
        return;
    bool depends = false;
    for (size_t index = 0; index < ranking->mix.count; index++) {
        const struct contestant *first = NULL;
        for (const struct contestant *rival = winner + 1;
             rival < winner + ranking->count && rival->place > 0; rival++) {
            if (rival->figures[index].low > winner->figures[index].high &&
                (!first ||
                 weight_to_win(ranking, rival, index) < weight_to_win(ranking, first, index)))
                first = rival;
        }
        if (first)
            finding_add(sink,
                        "The winner depends on the mix: %s is %.2f times as fast at %s, and would "
                        "pass %s if that had %.0f %% of the weight, not %.0f %%.",
                        contestant_title(first).text,
                        first->figures[index].rate / winner->figures[index].rate,
                        ranking->mix.items[index].name, contestant_title(winner).text,
                        ceil(100 * weight_to_win(ranking, first, index)),
                        100 * ranking->mix.items[index].weight);
        depends |= first != NULL;
    }
    if (!depends && !winner->tied)
        finding_add(
            sink,
            "No other is clearly faster at any of these cases, so that holds for any weights.");
}

static void describe_lack(const struct contestant *contestant, const struct ingredient *part,
                          const struct figure *figure, char *text, size_t size) {
    const struct stored_row *other = NULL;
    FOR_EACH_ROW (row, contestant->offer->items[0]->results)
        other = row->ok && row_is_contender(row) && text_equal(row->name, part->name) ? row : other;
    if (figure->shortfall)
        text_add(text, size, ", ", "%s (%s on %s)", part->name, figure->shortfall->status,
                 figure->shortfall->device);
    else
        text_add(text, size, ", ", "%s (%s)", part->name,
                 other ? "run with another version, size, input or work count" : "not run");
}

/* Machines with one host name and the same devices look like one. */
static void tell_doubtful_pool(const struct ranking *ranking, const struct contestant *contestant,
                               struct finding_sink sink) {
    const double wide = 1.25;
    const struct offer *offer = contestant->offer;
    for (size_t i = 0; !contestant->device && i < ranking->mix.count; i++) {
        const struct question question = {ranking->mix.items[i].problem, .added_up = true};
        const double first = figure_in(offer->items[0], NULL, question).rate;
        for (size_t run = 1; run < offer->count; run++) {
            const double apart =
                exp(fabs(log(figure_in(offer->items[run], NULL, question).rate / first)));
            if (!(apart > wide))
                continue;
            finding_add(sink,
                        "%s pools %s and %s, which are %.2f times apart at %s. If they are "
                        "different machines, give each its own label in machine.csv.",
                        offer->name, offer->items[0]->path, offer->items[run]->path, apart,
                        ranking->mix.items[i].name);
            return;
        }
    }
}

static void tell_weaknesses(const struct ranking *ranking, const struct contestant *contestant,
                            struct finding_sink sink) {
    char lacking[900] = "";
    char partial[900] = "";
    bool lacks_interval = false;
    for (size_t i = 0; i < ranking->mix.count; i++) {
        const struct figure *figure = &contestant->figures[i];
        lacks_interval |= figure->lacks_interval;
        if (isnan(figure->rate) || figure->shortfall)
            describe_lack(contestant, &ranking->mix.items[i], figure,
                          isnan(figure->rate) ? lacking : partial, sizeof lacking);
    }
    const struct title title = contestant_title(contestant);
    if (lacking[0])
        finding_add(sink, "%s is non-compliant: it lacks %s.", title.text, lacking);
    if (partial[0])
        finding_add(sink, "%s is scored without what it did not complete of %s.", title.text,
                    partial);
    if (!lacking[0] && lacks_interval)
        finding_add(sink, "%s has a rate with no interval, so its own is too narrow.", title.text);
    tell_doubtful_pool(ranking, contestant, sink);
    if (!text_equal(contestant->offer->name, contestant->offer->items[0]->name) &&
        strlen(contestant->offer->items[0]->name) <= 300)
        finding_add(sink, "%s is not pooled with its namesake, as their devices differ.",
                    title.text);
}

void ranking_explain(const struct ranking *ranking, struct finding_sink sink) {
    char list[1500] = "";
    tell_winner(ranking, sink);
    tell_dependence(ranking, sink);
    for (size_t i = 0; i < ranking->mix.count; i++)
        TEXT_ADD(list, ", ", "%s %.3g %%", ranking->mix.items[i].name,
                 100 * ranking->mix.items[i].weight);
    finding_add(sink, "Scores are relative to %s%s, with the weights %s.",
                contestant_title(&ranking->measure).text,
                ranking->with_transfers ? ", from host memory to host memory" : "", list);
    list[0] = '\0';
    for (size_t i = 0; i < ranking->left_out.count; i++)
        TEXT_ADD(list, ", ", "%s", ranking->left_out.items[i]);
    if (list[0])
        finding_add(sink, "Left out, as not all completed them at the same size: %s.", list);
    list[0] = '\0';
    for (size_t i = 0; i < ranking->count; i++) {
        tell_weaknesses(ranking, &ranking->items[i], sink);
        if (ranking->items[i].added_up)
            TEXT_ADD(list, ", ", "%s", ranking->items[i].offer->name);
    }
    if (list[0])
        finding_add(sink, "Added up from devices that ran alone, and not measured together: %s.",
                    list);
}
