/* What a node costs to buy or rent, and to run. What is not known is NaN. */
#pragma once

#include "base/near.h"
#include "base/sheet.h"

/* Of one node. It is bought or rented, never both. */
struct price {
    double purchase, hourly, watts;
};

#define NO_PRICE ((struct price){NAN, NAN, NAN})

/* From the columns `price`, `price per hour` and `watts`, where they are not empty. `currency` is
 * that of the prices so far, or empty; one that is named must be the same. */
bool price_read(const char *path, const struct csv_table *table, size_t row, const char **currency,
                struct price *price, struct error *error);

/* The same for each known name, from a file with the column `name`. Another name is taken for a
 * misspelling, unless all that are known have a line. */
bool prices_read(const char *path, const struct names *known, const char **currency,
                 struct price *prices, struct error *error);

struct use {
    double years, utilisation; /* a share */
    double pue;
    double electricity; /* money for a kWh */
};

/* Under load, in all its years. */
double use_hours(struct use use);

struct cost {
    double kilowatt_hours, electricity;
    double hardware; /* the rent, or those hours' share of the price */
    double total;    /* without electricity, if that has no price */
};

/* Of so many hours under load. Rent includes the electricity. */
struct cost cost_of(struct price price, struct use use, double hours);

/* Rounded to whole units unless it is small; "-" for NaN. */
const char *money_text(double amount);
