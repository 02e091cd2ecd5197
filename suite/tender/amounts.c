#include "suite/tender/amounts.h"

#include "base/sizes.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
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
