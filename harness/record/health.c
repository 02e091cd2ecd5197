#include "harness/record/health.h"

#include "base/near.h"
#include "base/text.h"

#include <stdlib.h>

void health_add(struct health *health, struct finding finding) {
    FOR_EACH (earlier, *health) {
        if (text_equal(earlier->part, finding.part) && text_equal(earlier->check, finding.check)) {
            *earlier = finding.severity > earlier->severity ? finding : *earlier;
            return;
        }
    }
    *LIST_ADD(*health) = finding;
}

enum severity health_verdict(const struct health *health) {
    enum severity verdict = SEVERITY_PASS;
    FOR_EACH (finding, *health) {
        if (finding->severity >= SEVERITY_UNKNOWN && finding->severity > verdict)
            verdict = finding->severity;
    }
    return verdict;
}

const char *health_word(const struct health *health) {
    const enum severity verdict = health_verdict(health);
    return verdict == SEVERITY_FAULT     ? "Faulty"
           : verdict == SEVERITY_UNKNOWN ? "Not known"
                                         : "Healthy";
}

const char *health_headline(const struct health *health) {
    const enum severity verdict = health_verdict(health);
    struct names parts = {0};
    size_t checks = 0;
    size_t decisive = 0;
    FOR_EACH (finding, *health) {
        checks += finding->severity != SEVERITY_UNCHECKED;
        decisive += finding->severity == verdict;
        if (finding->severity == verdict)
            names_add(&parts, finding->part);
    }
    const char *list = "";
    FOR_EACH (part, parts)
        text_add(&list, part + 1 < parts.items + parts.count ? ", " : " and ", "%s", *part);
    const char *ending = parts.count > 1 ? "" : "s";
    free(parts.items);
    const char *headline =
        verdict == SEVERITY_FAULT
            ? text_format("%s fail%s %zu of the %zu checks.", list, ending, decisive, checks)
        : verdict == SEVERITY_UNKNOWN
            ? "no fault was found, but evidence is missing."
            : text_format("%zu check%s of %s found no fault.", checks, checks > 1 ? "s" : "", list);
    if (text_is_set(health->fraction))
        text_add(&headline, " ", "Only a part of the machine was measured: %s.", health->fraction);
    return headline;
}

const char *health_unchecked(const struct health *health) {
    const char *text = "";
    FOR_EACH (finding, *health) {
        bool is_first = finding->severity == SEVERITY_UNCHECKED;
        for (const struct finding *earlier = health->items; earlier < finding; earlier++)
            is_first &= earlier->severity != SEVERITY_UNCHECKED ||
                        !text_equal(earlier->part, finding->part);
        const char *checks = "";
        FOR_EACH (other, *health) {
            if (is_first && other->severity == SEVERITY_UNCHECKED &&
                text_equal(other->part, finding->part))
                text_add(&checks, ", ", "%s", other->check);
        }
        if (is_first)
            text_add(&text, "; ", "on %s: %s", finding->part, checks);
    }
    return *text ? text_format("Not checked %s.", text) : "";
}

const char *finding_text(const struct finding *finding) {
    return text_is_set(finding->advice) ? text_format("%s. %s.", finding->evidence, finding->advice)
                                        : finding->evidence;
}
