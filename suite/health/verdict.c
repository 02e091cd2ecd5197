/* The verdict, on the terminal and on the page. */
#include "suite/health/judge.h"

#include "plots/report.h"
#include "suite/terminal/table.h"

#include <stdlib.h>

void health_print(const struct health *health, size_t most_findings) {
    printf("%s: ", health_word(health));
    print_plain(health_headline(health));
    putchar('\n');
    size_t count = 0;
    for (enum severity severity = SEVERITY_FAULT; severity >= SEVERITY_NOTE; severity--) {
        FOR_EACH (finding, *health) {
            if (finding->severity != severity || count++ >= most_findings)
                continue;
            print_plain(text_format("  %s, %s%s: %s", finding->part, finding->check,
                                    severity == SEVERITY_NOTE ? " (a note)" : "",
                                    finding_text(finding)));
            putchar('\n');
        }
    }
    if (most_findings > 0 && count > most_findings)
        printf("  And %zu more, which `archbench check` lists.\n", count - most_findings);
    if (health_verdict(health) == SEVERITY_PASS && *health_unchecked(health)) {
        print_plain(text_format("  %s", health_unchecked(health)));
        putchar('\n');
    }
}

bool health_write_report(const struct stored_runs *runs, const struct norms *norms,
                         const char *folder, const char *format, struct error *warning,
                         struct error *error) {
    struct health *healths = list_of(runs->count, sizeof *healths);
    for (size_t i = 0; i < runs->count; i++)
        healths[i] = health_judge(&(struct stored_runs){1, &runs->items[i]}, norms);
    const bool written = report_write((struct report_sources){runs, healths, &norms->references},
                                      folder, format, warning, error);
    for (size_t i = 0; i < runs->count; i++)
        free(healths[i].items);
    free(healths);
    return written;
}
