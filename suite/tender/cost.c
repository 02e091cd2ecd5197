#include "suite/tender/cost.h"

#include "base/list.h"
#include "base/sizes.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HOURLY "price per hour"

/* Less may be the kilowatts of a node with eight cards. */
enum { LEAST_BARE_WATTS = 15 };

static bool read_money(const char *path, const struct csv_table *table, size_t row,
                       const char *column, const char **currency, double *amount,
                       struct error *error) {
    struct sheet_number number;
    const char *cell = csv_cell(table, row, column);
    if (!sheet_number(path, table, row, column, &number, error))
        return false;
    *amount = number.value;
    if (!*cell)
        return true;
    if (!(number.value > 0) || (*number.unit && !sheet_is_currency(number.unit)))
        error_set(
            error,
            "'%s' is no price; give the whole amount for one node, and rent in a column `" HOURLY
            "`",
            cell);
    else if (*number.unit && text_is_set(*currency) && !text_equal(number.unit, *currency))
        error_set(error, "'%s' is in another currency than the %s above it; convert it", cell,
                  *currency);
    else {
        if (*number.unit)
            *currency = text_copy(number.unit);
        return true;
    }
    return sheet_blame(path, table, row, column, error);
}

static bool read_watts(const char *path, const struct csv_table *table, size_t row, double *watts,
                       struct error *error) {
    struct sheet_number number;
    if (!sheet_number(path, table, row, "watts", &number, error))
        return false;
    if (isnan(number.value))
        return true;
    const bool kilo = strcasecmp(number.unit, "kW") == 0;
    *watts = number.value * (kilo ? 1000 : 1);
    if (*number.unit ? number.value > 0 && (kilo || strcasecmp(number.unit, "W") == 0)
                     : number.value >= LEAST_BARE_WATTS)
        return true;
    error_set(error, "'%s' is no sure power; give it with W or kW", csv_cell(table, row, "watts"));
    return sheet_blame(path, table, row, "watts", error);
}

static bool has_price(struct price price) {
    return !isnan(fmin(price.purchase, price.hourly));
}

bool price_read(const char *path, const struct csv_table *table, size_t row, const char **currency,
                struct price *price, struct error *error) {
    struct price own = *price;
    if (!read_money(path, table, row, "price", currency, &own.purchase, error) ||
        !read_money(path, table, row, HOURLY, currency, &own.hourly, error) ||
        !read_watts(path, table, row, &own.watts, error))
        return false;
    *price = has_price(own) ? own : (struct price){price->purchase, price->hourly, own.watts};
    error_set(error, "it has a price too; to weigh buying against renting, give each a line");
    return isnan(own.purchase + own.hourly) || sheet_blame(path, table, row, HOURLY, error);
}

static bool read_line(const char *path, const struct csv_table *table, size_t row,
                      const char **currency, struct price *price, struct error *error) {
    if (!price_read(path, table, row, currency, price, error))
        return false;
    error_set(error, "it is empty; give the whole amount for one node");
    return has_price(*price) || sheet_blame(path, table, row, "price", error);
}

static bool read_lines(const char *path, const struct csv_table *table, const struct names *known,
                       const char **currency, struct price *prices, struct error *error) {
    size_t spare = table->row_count;
    bool *seen = list_of(known->count, sizeof *seen);
    bool read = true;
    for (size_t row = 0; read && row < table->row_count; row++) {
        const char *written = csv_cell(table, row, "name");
        const size_t index = names_index(known, written);
        error_set(error, "'%s' has a price already; give it once", written);
        if (index == known->count)
            spare = size_min(spare, row);
        else
            read = seen[index] ? sheet_blame(path, table, row, "name", error)
                               : read_line(path, table, row, currency, &prices[index], error);
        seen[index] = true;
    }
    bool all_priced = true;
    for (size_t i = 0; i < known->count; i++)
        all_priced &= seen[i];
    free(seen);
    if (!read || spare == table->row_count || all_priced)
        return read;
    const char *written = csv_cell(table, spare, "name");
    error_set(error, "no offer is named '%s'; %s", written, suggest(written, known));
    return sheet_blame(path, table, spare, "name", error);
}

bool prices_read(const char *path, const struct names *known, const char **currency,
                 struct price *prices, struct error *error) {
    struct csv_table table;
    bool read =
        sheet_read(path, (const char *const[]){"name", "price|" HOURLY, NULL}, &table, error) &&
        read_lines(path, &table, known, currency, prices, error);
    csv_free(&table);
    return read;
}

double use_hours(struct use use) {
    return use.utilisation * 8760 * use.years;
}

struct cost cost_of(struct price price, struct use use, double hours) {
    const bool is_rented = !isnan(price.hourly);
    struct cost cost = {price.watts / 1000 * use.pue * hours};
    cost.electricity = is_rented ? NAN : cost.kilowatt_hours * use.electricity;
    cost.hardware = is_rented ? price.hourly * hours : price.purchase * (hours / use_hours(use));
    cost.total = cost.hardware + (is_rented || isnan(use.electricity) ? 0 : cost.electricity);
    return cost;
}

const char *money_text(double amount) {
    return amount > 0 && amount < 0.1 ? text_fixed(amount, 1 - (int)floor(log10(amount)))
                                      : text_fixed(amount, amount < 100 ? 2 : 0);
}
