/* archbench rank */
#include "base/files.h"
#include "suite/tender/forecast/errors.h"
#include "suite/tender/ranking/page.h"
#include "suite/tender/ranking/tables.h"
#include "suite/tender/shortlist.h"
#include "suite/terminal/command.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BY = FIRST_TENDER_OPTION,
    REFERENCE,
    MIX,
    WITH_TRANSFERS,
    YEARS,
    ELECTRICITY,
    PUE,
    UTILISATION,
    BUDGET,
    POWER_CAP,
    LEAVE_ONE_OUT,
    CSV,
    OUT,
    FORMAT
};

static bool read_prices(const char *path, struct shortlist *shortlist, struct error *error) {
    struct names names = {0};
    struct price *prices = list_of(shortlist->offers.count, sizeof *prices);
    FOR_EACH (offer, shortlist->offers) {
        prices[names.count] = offer->price;
        *LIST_ADD(names) = offer->name;
    }
    const bool read = prices_read(path, &names, &shortlist->currency, prices, error);
    for (size_t i = 0; i < names.count; i++)
        shortlist->offers.items[i].price = prices[i];
    free(prices);
    free(names.items);
    return read;
}

static bool read_terms(const struct arguments *arguments, const struct shortlist *shortlist,
                       struct terms *terms, struct error *error) {
    *terms = (struct terms){{option_number(arguments, YEARS), option_number(arguments, UTILISATION),
                             option_number(arguments, PUE), option_number(arguments, ELECTRICITY)},
                            option_number(arguments, BUDGET),
                            option_number(arguments, POWER_CAP),
                            shortlist->currency};
    const char *utilisation = option_value(arguments, UTILISATION);
    if (utilisation && (terms->use.utilisation > 1 || strchr(utilisation, '%')))
        terms->use.utilisation /= 100;
    bool any_bought = false;
    bool any_rented = false;
    FOR_EACH (offer, shortlist->offers) {
        any_bought |= !isnan(offer->price.purchase);
        any_rented |= !isnan(offer->price.hourly);
    }
    const bool has_electricity = !isnan(terms->use.electricity);
    if (!any_bought && !any_rented && (!isnan(terms->budget) || has_electricity))
        return FAIL(error,
                    "--budget and --electricity need --prices FILE, or prices in --machines");
    if (!has_electricity && !any_rented && (utilisation || option_value(arguments, YEARS)))
        warn(&(struct error){"without --electricity, the cost is the price alone"});
    return true;
}

struct inputs {
    struct shortlist shortlist;
    struct stored_runs reference_runs;
    struct offers references;
};

/* A reference that is among the offers, as it was measured, is pooled with its other runs. */
static bool choose_reference(const char *path, struct inputs *inputs, struct ranking *ranking,
                             struct error *error) {
    FOR_EACH (offer, inputs->shortlist.offers) {
        if (text_equal(offer->name, path) && access(path, F_OK) != 0)
            ranking->named_reference = offer;
    }
    if (!path || ranking->named_reference)
        return true;
    if (!stored_runs_add(&inputs->reference_runs, path, NULL, error))
        return false;
    inputs->references = offers_pool(&inputs->reference_runs);
    ranking->named_reference = inputs->references.items;
    FOR_EACH (offer, inputs->shortlist.offers) {
        FOR_EACH (run, *offer) {
            if (!offer->cards && !offer->machine &&
                runs_are_one(*run, *inputs->reference_runs.items))
                ranking->named_reference = offer;
        }
    }
    return inputs->references.count == 1 ||
           FAIL(error, "%s holds runs of %zu machines; name one as the reference", path,
                inputs->references.count);
}

static bool make(const struct arguments *arguments, struct inputs *inputs, struct ranking *ranking,
                 struct terms *terms, struct error *error) {
    const char *mix = option_value(arguments, MIX);
    const char *prices = option_value(arguments, PRICES);
    struct shortlist *shortlist = &inputs->shortlist;
    *ranking = (struct ranking){&shortlist->offers, NULL,
                                text_equal(option_value(arguments, BY), "device"),
                                option_is_given(arguments, WITH_TRANSFERS)};
    return shortlist_read(arguments, false, shortlist, error) &&
           (shortlist->offers.count > 0 ||
            FAIL(error, "name the runs, as in `archbench rank offer-a offer-b`, or --machines or "
                        "--part")) &&
           (!prices || read_prices(prices, shortlist, error)) &&
           read_terms(arguments, shortlist, terms, error) &&
           choose_reference(option_value(arguments, REFERENCE), inputs, ranking, error) &&
           (!mix || mix_read(mix, &shortlist->offers, &ranking->mix, error)) &&
           ranking_make(ranking, error) && spending_work_out(ranking, terms, error);
}

static bool save(const char *folder, const char *name,
                 void (*write)(FILE *, const struct ranking *, const struct terms *),
                 const struct contest *contest, struct error *error) {
    const char *path = path_join(folder, name);
    FILE *file = file_create(path, error);
    if (file)
        write(file, contest->ranking, contest->terms);
    return file && file_close(file, path, error);
}

static void print_sentence(void *file, const char *sentence) {
    fprintf(file, "%s\n", text_flat(sentence));
}

static void print_paragraph(FILE *file, const struct names *sentences) {
    FOR_EACH (sentence, *sentences)
        print_sentence(file, *sentence);
    if (sentences->count > 0 && file == stdout)
        putchar('\n');
}

static bool present(const struct arguments *arguments, const struct verdict *verdict,
                    struct error *error) {
    const struct contest *contest = &verdict->contest;
    const char *out = option_value(arguments, OUT);
    const bool as_csv = option_is_given(arguments, CSV);
    struct error warning = {""};
    if (out &&
        !(ranking_page_write(verdict, out, option_value(arguments, FORMAT), &warning, error) &&
          save(out, "ranking.csv", ranking_write_csv, contest, error) &&
          save(out, "scores.csv", ranking_write_scores, contest, error)))
        return false;
    warn(&warning);
    if (as_csv) {
        ranking_write_csv(stdout, contest->ranking, contest->terms);
    } else {
        ranking_print(contest);
        putchar('\n');
    }
    const struct remark_sink sink = {print_sentence, as_csv ? stderr : stdout};
    print_paragraph(sink.context, &verdict->answer);
    print_paragraph(sink.context, &verdict->reversals);
    ranking_explain(contest->ranking, sink);
    spending_explain(contest->ranking, contest->terms, sink);
    FOR_EACH (sentence, verdict->asides)
        print_sentence(sink.context, *sentence);
    if (out && !as_csv)
        printf("\nPage: %s\n", path_join(out, "ranking.html"));
    return true;
}

static enum exit_status leave_one_out(const struct arguments *arguments) {
    struct error error;
    struct shortlist shortlist;
    const bool done =
        shortlist_read(arguments, true, &shortlist, &error) &&
        shortlist_find_sources(&shortlist, &error) &&
        forecast_errors_print(&shortlist.sources, option_is_given(arguments, CSV), &error);
    shortlist_free(&shortlist);
    return done ? EXIT_OK : complain(EXIT_BAD_INPUT, &error);
}

static enum exit_status rank(const struct arguments *arguments) {
    if (option_is_given(arguments, LEAVE_ONE_OUT))
        return leave_one_out(arguments);
    struct error error;
    struct inputs inputs = {0};
    struct ranking ranking = {0};
    struct terms terms;
    struct verdict verdict = {0};
    bool done = make(arguments, &inputs, &ranking, &terms, &error);
    if (done)
        verdict = verdict_of(&ranking, &terms);
    done = done && present(arguments, &verdict, &error);
    verdict_free(&verdict);
    ranking_free(&ranking);
    offers_free(&inputs.references);
    stored_runs_free(&inputs.reference_runs);
    shortlist_free(&inputs.shortlist);
    if (done)
        return verdict.known ? EXIT_OK : EXIT_UNDECIDED;
    return complain(ranking.lacks_results ? EXIT_UNDECIDED : EXIT_BAD_INPUT, &error);
}

const struct command rank_command = {
    .name = "rank",
    .operands = " [RUN]...",
    .summary = "Say which offer to buy, of those measured, scaled to more cards, or forecast",
    .options =
        (const struct option[]){
            SHORTLIST_OPTIONS,
            [BY] = {"by", "WHAT", "node (the default) or device", CHOICES("node", "device"),
                    .noun = "thing to rank"},
            [REFERENCE] = {"reference", "RUN",
                           "the machine whose time the mix divides, or an offer's name"},
            [MIX] = {"mix", "MIX",
                     "your workload: a name such as seismic, or a file of case and weight"},
            [WITH_TRANSFERS] = {"with-transfers", NULL,
                                "by the time from host memory to host memory"},
            [YEARS] = {"years", "YEARS", "of use (5)", OPTION_NUMBER, 5, 0.01, 100},
            [ELECTRICITY] = {"electricity", "PRICE", "of a kWh", OPTION_NUMBER, NAN, 0, 1e6},
            [PUE] = {"pue", "FACTOR", "the site's power over that of its machines (1)",
                     OPTION_NUMBER, 1, 1, 10},
            [UTILISATION] = {"utilisation", "PERCENT", "of the time under load (100)",
                             OPTION_PERCENT, 1, 0.001, 100},
            [BUDGET] = {"budget", "AMOUNT",
                        "for all nodes, with their electricity if that is priced", OPTION_MONEY,
                        NAN},
            [POWER_CAP] = {"power-cap", "WATTS", "for all nodes, times the PUE", OPTION_POWER, NAN},
            [LEAVE_ONE_OUT] =
                {"leave-one-out", NULL,
                 "forecast each measured device from the others, and print the errors"},
            [CSV] = {"csv", NULL, "print CSV"},
            [OUT] = {"out", "DIR", "write a page for whoever signs, and the arithmetic as CSV"},
            [FORMAT] = CHART_FORMAT_OPTION,
            {0}},
    .examples = "  archbench rank offer-a offer-b --mix seismic\n"
                "  archbench rank offer-a --part 'H200 SXM' --cards 8\n"
                "  archbench rank --machines shortlist.csv --electricity 0.25 --budget 500k "
                "--out choice\n",
    .run = rank,
};
