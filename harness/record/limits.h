/* A kernel's limit: the ceiling that allows its counts the least speed. */
#pragma once

#include "harness/record/schema.h"

/* Gives a ceiling's rate, or NaN. */
struct ceiling_rates {
    double (*of)(const void *context, const char *ceiling);
    const void *context;
};

enum { NEED_MEMORY, NEED_FLOPS, NEED_INSTRUCTIONS, NEED_SHUFFLES, NEED_LOCAL, NEED_L1, NEEDS };

/* The least time that a count takes; 0 without the count, and NaN without its ceiling. */
struct need {
    const char *ceiling;
    double seconds;
};

/* `kernel` is a line of kernels.csv. */
void kernel_needs(const struct detail *kernel, bool fp64, struct ceiling_rates rates,
                  struct need needs[NEEDS]);

/* Its ceiling is "" if nothing is known. */
struct need kernel_limit(const struct detail *kernel, bool fp64, struct ceiling_rates rates);
