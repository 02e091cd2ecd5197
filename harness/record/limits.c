#include "harness/record/limits.h"

#include <math.h>

static struct need need_of(double count, const char *ceiling, struct ceiling_rates rates) {
    return (struct need){ceiling, count > 0 ? count / rates.of(rates.context, ceiling) : 0};
}

void kernel_needs(const struct detail *kernel, bool fp64, struct ceiling_rates rates,
                  struct need needs[NEEDS]) {
    needs[NEED_MEMORY] = need_of(kernel->memory_bytes, kernel->memory_ceiling, rates);
    needs[NEED_FLOPS] = need_of(kernel->flops, fp64 ? "fp64" : "fp32", rates);
    /* Some devices issue multiply-adds faster than integer instructions. */
    needs[NEED_INSTRUCTIONS] = need_of(kernel->instructions, "integer", rates);
    needs[NEED_INSTRUCTIONS].seconds = fmin(
        needs[NEED_INSTRUCTIONS].seconds, need_of(2 * kernel->instructions, "fp32", rates).seconds);
    needs[NEED_SHUFFLES] = need_of(kernel->shuffles, "shuffle", rates);
    needs[NEED_LOCAL] = need_of(kernel->local_bytes, "local", rates);
    needs[NEED_L1] = need_of(kernel->l1_bytes, "l1", rates);
}

struct need kernel_limit(const struct detail *kernel, bool fp64, struct ceiling_rates rates) {
    struct need needs[NEEDS];
    kernel_needs(kernel, fp64, rates, needs);
    struct need limit = {"", 0};
    for (size_t i = 0; i < NEEDS; i++)
        limit = needs[i].seconds > limit.seconds ? needs[i] : limit;
    /* Alone, a launch that is a small part of the time would explain nothing. */
    const struct need launches = need_of(kernel->calls, "queue", rates);
    return launches.seconds > (*limit.ceiling ? limit.seconds : kernel->seconds / 3) ? launches
                                                                                     : limit;
}
