#include "suite/run/summary.h"

#include "base/sizes.h"
#include "suite/terminal/table.h"

#include <stdlib.h>

void summary_print_limits(const struct stored_run *run) {
    static const struct column columns[] = {{"limits"},       {"device"},         {"kernel"},
                                            {"of job", true}, {"of limit", true}, {"limit"}};
    struct table table = {columns, COUNT_OF(columns)};
    struct details kernels;
    details_read(run, RUN_KERNELS, &kernels, &(struct error){""});
    FOR_EACH (row, run->results) {
        FOR_EACH_DETAIL (kernel, &kernels, row) {
            if (!row_is_ranked(row) || run->ceilings.count == 0 || !(kernel->share >= 0.02))
                continue;
            table_add(&table, "%s", row->name);
            table_add(&table, "%s", row->device);
            table_add(&table, "%s", kernel->kernel);
            table_add(&table, "%.0f %%", 100 * kernel->share);
            table_add(&table, "%s",
                      *kernel->limit ? text_format("%.0f %%", 100 * kernel->limit_share) : "-");
            table_add(&table, "%s", *kernel->limit ? kernel->limit : "not counted");
        }
    }
    if (table.cell_count > 0) {
        table_finish(&table, false);
        putchar('\n');
    }
    free(kernels.items);
}
