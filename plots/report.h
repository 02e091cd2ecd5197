/* report.html: one run, or several side by side. */
#pragma once

#include "harness/record/health.h"
#include "plots/charts.h"
#include "plots/page.h"

struct report_sources {
    const struct stored_runs *runs;
    const struct health *healths; /* one for each of them */
    const struct stored_runs *references;
};

/* `format` is "png", "pdf" or NULL. `warning` tells of charts that could not be drawn, or is empty.
 */
bool report_write(struct report_sources sources, const char *folder, const char *format,
                  struct error *warning, struct error *error);

/* Its parts. */
void report_first_screen(struct page *page, const struct report_contents *contents,
                         struct report_sources sources);
void report_checks(struct page *page, const struct report_contents *contents,
                   const struct health *healths);
void report_winners(struct page *page, const struct report_contents *contents);
void report_remarks(struct page *page, const struct report_contents *contents);
void report_references(struct page *page, const struct report_contents *contents,
                       const struct stored_runs *references);
void report_kernels(struct page *page, const struct report_contents *contents, const char *name);
void report_case(struct page *page, const struct report_contents *contents, const char *name);
