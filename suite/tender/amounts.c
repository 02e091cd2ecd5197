#include "suite/tender/amounts.h"

#include "base/list.h"
#include "base/sizes.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

double unit_factor(const char *written, const char *unit) {
    static const struct {
        const char *prefix;
        double factor;
    } prefixes[] = {{"", 1},     {"k", 1e3},     {"M", 1e6},     {"G", 1e9},     {"T", 1e12},
                    {"P", 1e15}, {"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30}, {"Ti", 0x1p40},
                    {"m", 1e-3}, {"u", 1e-6},    {"µ", 1e-6},    {"n", 1e-9}};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (strncasecmp(written, prefixes[i].prefix, strlen(prefixes[i].prefix)) != 0 ||
            (prefixes[i].factor != 1 && (prefixes[i].factor < 1) != text_equal(unit, "s")))
            continue;
        const char *rest = written + strlen(prefixes[i].prefix);
        /* A small b after a capital is a bit. */
        if (strncasecmp(rest, unit, strlen(unit)) == 0 &&
            !(*rest == 'b' && isupper((unsigned char)*written)))
            rest += strlen(unit);
        if (!*rest || strcasecmp(rest, "/s") == 0 ||
            (text_equal(unit, "FLOP") && strcasecmp(rest, "s") == 0))
            return prefixes[i].factor;
        if (strcasecmp(rest, "/h") == 0 || strcasecmp(rest, "/day") == 0)
            return prefixes[i].factor / (strcasecmp(rest, "/h") == 0 ? 3600 : 86400);
    }
    return NAN;
}

bool amount_read_price(const char *path, const struct csv_table *table, size_t row,
                       const char **currency, double *price, struct error *error) {
    struct sheet_number number;
    if (!sheet_number(path, table, row, "price", &number, error))
        return false;
    *price = number.value;
    const char *cell = csv_cell(table, row, "price");
    if (!(number.value > 0) || (*number.unit && !sheet_is_currency(number.unit)))
        error_set(error, "'%s' is no price; give the whole amount for one node", cell);
    else if (*number.unit && text_is_set(*currency) && !text_equal(number.unit, *currency))
        error_set(error, "'%s' is in another currency than the %s above it; convert it", cell,
                  *currency);
    else {
        if (*number.unit)
            *currency = number.unit;
        return true;
    }
    return sheet_blame(path, table, row, "price", error);
}

bool amount_read_watts(const char *path, const struct csv_table *table, size_t row, double *watts,
                       struct error *error) {
    struct sheet_number number;
    if (!sheet_number(path, table, row, "watts", &number, error))
        return false;
    const bool kilo = strcasecmp(number.unit, "kW") == 0;
    *watts = number.value * (kilo ? 1000 : 1);
    if (isnan(number.value) ||
        (number.value > 0 && (kilo || !*number.unit || strcasecmp(number.unit, "W") == 0)))
        return true;
    error_set(error, "'%s' is no power; give it in W or kW", csv_cell(table, row, "watts"));
    return sheet_blame(path, table, row, "watts", error);
}

static bool read_prices(const char *path, const struct csv_table *table, const struct names *known,
                        const char **currency, struct price *prices, struct error *error) {
    size_t spare = table->row_count;
    size_t priced = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        const char *written = csv_cell(table, row, "name");
        struct price *price = &prices[names_index(known, written)];
        error_set(error, "'%s' has a price already; give it once", written);
        if (price == prices + known->count)
            spare = size_min(spare, row);
        else if (!isnan(price->price))
            return sheet_blame(path, table, row, "name", error);
        else if (amount_read_price(path, table, row, currency, &price->price, error) &&
                 amount_read_watts(path, table, row, &price->watts, error))
            priced++;
        else
            return false;
    }
    const char *written = csv_cell(table, spare, "name");
    error_set(error, "no offer is named '%s'; %s", written, suggest(written, known));
    return spare == table->row_count || priced == known->count ||
           sheet_blame(path, table, spare, "name", error);
}

struct price *prices_read(const char *path, const struct names *known, const char **currency,
                          struct error *error) {
    struct price *prices = list_of(known->count, sizeof *prices);
    for (size_t i = 0; i < known->count; i++)
        prices[i] = (struct price){NAN, NAN};
    struct csv_table table;
    const bool read =
        sheet_read(path, (const char *const[]){"name", "price", NULL}, &table, error) &&
        read_prices(path, &table, known, currency, prices, error);
    csv_free(&table);
    if (!read)
        free(prices);
    return read ? prices : NULL;
}
