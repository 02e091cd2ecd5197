/* How long a measured job would take on a device that is known only from its data sheet. */
#pragma once

#include "suite/tender/forecast/sources.h"

/* How many times as long as on the source arithmetic takes there; NaN if it is not known. */
struct slowdown {
    double fp32, fp64;
};

struct slowdown slowdown_of(const struct source *source, const struct part_sheet *sheet);

/* `sustained` is the share of the sheet's bandwidth that counts. With NaN it is that which the
 * source reaches of its own sheet's. */
double seconds_on(const struct source *source, const struct source_row *row,
                  const struct part_sheet *sheet, double sustained);
