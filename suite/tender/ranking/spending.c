#include "suite/tender/ranking/spending.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool spending_is_rent(const struct spending *spending) {
    return !isnan(spending->price.hourly);
}

/* The mean over its time, where every case was metered alike. */
static void take_measured_watts(const struct ranking *ranking, struct ranked_offer *ranked) {
    const char *metering = ranked->figures[0].metering;
    double watts = 0;
    for (size_t i = 0; i < ranking->mix.count; i++)
        watts += text_equal(ranked->figures[i].metering, metering)
                     ? offer_time_share(ranking, ranked, i) * ranked->figures[i].watts
                     : NAN;
    ranked->spending.price.watts = watts > 0 ? watts : NAN;
    ranked->spending.watts_source = watts > 0 ? metering : "";
}

static bool has_measured_watts(const struct spending *spending) {
    return *spending->watts_source && !text_equal(spending->watts_source, "given");
}

static bool settle_watts(struct ranking *ranking, struct error *error) {
    const struct ranked_offer *first = NULL;
    FOR_EACH (ranked, *ranking) {
        const struct spending *spending = &ranked->spending;
        if (ranked->place == 0 || spending_is_rent(spending))
            continue;
        first = first ? first : ranked;
        if (isnan(spending->price.watts))
            take_measured_watts(ranking, ranked);
        if (isnan(spending->price.watts))
            return FAIL(error,
                        "the power of %s is not known alike for every case; give each offer's in a "
                        "column `watts` beside its price",
                        offer_title(ranked));
        if (!text_equal(spending->watts_source, first->spending.watts_source))
            return FAIL(error,
                        "the power of %s (%s) and of %s (%s) cannot be compared; give each offer's "
                        "in a column `watts` beside its price",
                        offer_title(first), first->spending.watts_source, offer_title(ranked),
                        spending->watts_source);
    }
    return true;
}

/* A quotient that is whole on paper must not lose a node to rounding. */
static double whole_nodes(double limit, double each) {
    return floor(limit / each * (1 + 1e-12));
}

/* Hours can be rented in any number, and draw no power at the site. */
void spending_update(const struct ranking *ranking, const struct terms *terms,
                     struct ranked_offer *ranked) {
    struct spending *spending = &ranked->spending;
    if (has_measured_watts(spending))
        take_measured_watts(ranking, ranked);
    spending->cost = cost_of(spending->price, terms->use, use_hours(terms->use));
    const bool is_rent = spending_is_rent(spending);
    const double affordable = is_rent ? terms->budget / spending->cost.total
                                      : whole_nodes(terms->budget, spending->cost.total);
    const double powered =
        is_rent ? NAN : whole_nodes(terms->power_cap, spending->price.watts * terms->use.pue);
    spending->nodes = !isnan(terms->budget) && isnan(affordable) ? NAN : fmin(affordable, powered);
    spending->limit = isnan(spending->nodes)          ? ""
                      : spending->nodes == affordable ? "budget"
                                                      : "power";
}

bool spending_work_out(struct ranking *ranking, const struct terms *terms, struct error *error) {
    FOR_EACH (each, *ranking) {
        each->spending.price = each->offer->price;
        each->spending.watts_source = isnan(each->offer->price.watts) ? "" : "given";
    }
    if ((!isnan(terms->use.electricity) || !isnan(terms->power_cap)) &&
        !settle_watts(ranking, error))
        return false;
    for (size_t i = 0; i < ranking->count && ranking->items[i].place > 0; i++)
        spending_update(ranking, terms, &ranking->items[i]);
    return true;
}

bool spending_is_estimated(const struct spending *spending) {
    return strstr(spending->watts_source, "model") || strstr(spending->watts_source, "rated");
}

const char *amount_text(double amount) {
    if (!(amount >= 999.5))
        return isnan(amount) ? "-" : text_format("%.3g", amount);
    const char *digits = text_fixed(amount, 0);
    const char *text = "";
    for (size_t length = (strlen(digits) + 2) % 3 + 1; *digits; digits += length, length = 3)
        text_add(&text, ",", "%.*s", (int)length, digits);
    return text;
}

const char *money_phrase(double amount, const struct terms *terms) {
    const char *text = amount < 100 ? money_text(amount) : amount_text(amount);
    if (*terms->currency && !isnan(amount))
        text_add(&text, " ", "%s", terms->currency);
    return text;
}

static void explain_rent(const struct terms *terms, bool any_bought, struct remark_sink sink) {
    remark_add(sink,
               "Rent is for %s hours of a node: %g years at %g %% utilisation. Any part of that "
               "can be rented.",
               amount_text(use_hours(terms->use)), terms->use.years, 100 * terms->use.utilisation);
    if (any_bought && isnan(terms->use.electricity))
        remark_add(sink,
                   "Rent includes electricity, and the other costs do not; give --electricity.");
}

void spending_explain(const struct ranking *ranking, const struct terms *terms,
                      struct remark_sink sink) {
    const struct spending *bought = NULL;
    const char *unpriced = "";
    bool any_price = false;
    bool any_rent = false;
    FOR_EACH (each, *ranking) {
        if (each->place == 0)
            continue;
        any_price |= !isnan(each->spending.cost.total);
        any_rent |= spending_is_rent(&each->spending);
        bought = spending_is_rent(&each->spending) ? bought : &each->spending;
        if (isnan(each->spending.cost.total))
            text_add(&unpriced, ", ", "%s", offer_title(each));
    }
    if (any_price && unpriced[0])
        remark_add(sink, "There is no price for %s.", unpriced);
    if (any_price && ranking->by_device)
        remark_add(sink, "Each device carries the price of its whole node. To learn what to buy, "
                         "leave out --by device.");
    if (bought && !isnan(terms->use.electricity))
        remark_add(sink,
                   "Cost is the price and %g years of electricity at %g a kWh, with a PUE of %g "
                   "and %g %% utilisation.",
                   terms->use.years, terms->use.electricity, terms->use.pue,
                   100 * terms->use.utilisation);
    if (any_rent)
        explain_rent(terms, bought != NULL, sink);
    if (bought && has_measured_watts(bought))
        remark_add(sink,
                   "Power is %s (%s), and leaves out the rest of the node; a column `watts` in "
                   "the prices gives the whole.",
                   spending_is_estimated(bought) ? "an estimate" : "from the devices' sensors",
                   bought->watts_source);
}
