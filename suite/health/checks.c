#include "suite/health/checks.h"

#include <math.h>
#include <stdarg.h>

const struct ability_schema abilities[ABILITY_COUNT] = {
    [ABILITY_MEMORY] = {"memory bandwidth", {"read", "copy", "update", "triad"}},
    [ABILITY_ARITHMETIC] = {"arithmetic", {"fp32", "fp64"}},
    [ABILITY_MATRICES] = {"matrix units", {"matrix-bf16", "matrix-tf32", "matrix-fp64"}},
    [ABILITY_TRANSFERS] = {"transfers", {"upload", "download"}},
};

const char *subject_fact(const struct subject *subject, const char *key) {
    const char *value = stored_device_fact(subject->run, subject->device->handle, key);
    FOR_EACH (other, subject->run->devices) {
        if (!*value && !subject_is_cpu(subject) && *other->id &&
            text_equal(other->id, subject->device->id))
            value = stored_device_fact(subject->run, other->handle, key);
    }
    return value;
}

double subject_number(const struct subject *subject, const char *key) {
    double value = 0;
    return text_to_number(subject_fact(subject, key), &value) ? value : NAN;
}

void subject_find(const struct subject *subject, enum severity severity, const char *check,
                  const char *advice, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    health_add(subject->health, (struct finding){severity, subject->device->handle, check,
                                                 text_vformat(format, arguments),
                                                 severity == SEVERITY_PASS ? NULL : advice});
    va_end(arguments);
}

const struct stored_row *subject_ceiling(const struct subject *subject, enum ability ability) {
    const struct stored_row *chosen = NULL;
    for (const char *const *name = abilities[ability].ceilings; *name; name++) {
        const struct stored_row *row = best_ceiling_on(subject->run, subject->device, *name);
        if (ability == ABILITY_ARITHMETIC || ability == ABILITY_MATRICES)
            return row;
        if (row && (!chosen || (row->rate > chosen->rate) == (ability == ABILITY_MEMORY)))
            chosen = row;
    }
    return chosen;
}

static const char *advice_for(const struct subject *subject, enum ability ability) {
    if (ability == ABILITY_TRANSFERS)
        return "See what else uses its PCIe switch or the host's memory; then reseat the card, or "
               "try another slot";
    if (!subject_is_cpu(subject))
        return "Mend what else is found here; if it stays slow, reset the card, and then have it "
               "replaced";
    return ability == ABILITY_MEMORY ? "See that every channel has a module, and that the firmware "
                                       "runs them at full speed"
                                     : "Look at the firmware's power profile and at the cooling";
}

void subject_hold(const struct subject *subject, enum ability ability, const struct stored_row *row,
                  struct norm norm) {
    if (!row || !(norm.rate > 0))
        return;
    const bool is_slow = fmax(row->rate, row->rate_high) < norm.least_share * norm.rate;
    health_add(subject->health,
               (struct finding){
                   is_slow ? SEVERITY_FAULT : SEVERITY_PASS, subject->device->handle,
                   abilities[ability].check,
                   text_format("%s reaches %s, %.0f %% of the %s %s", row->name,
                               text_si(row->rate, row->unit), 100 * row->rate / norm.rate,
                               text_si(norm.rate, row->unit), norm.source),
                   is_slow ? advice_for(subject, ability) : NULL, row->rate, norm.rate, row->unit});
}
