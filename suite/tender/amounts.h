/* Amounts with units, as buyers' tables have them. */
#pragma once

/* NaN for a unit that is not this one, with or without a prefix and "/s". */
double unit_factor(const char *written, const char *unit);
