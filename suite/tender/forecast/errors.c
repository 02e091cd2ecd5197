#include "suite/tender/forecast/errors.h"

#include "base/sizes.h"
#include "suite/tender/forecast/forecast.h"
#include "suite/terminal/table.h"

#include <math.h>
#include <stdlib.h>

/* A slice of a socket or of a card has no data sheet, so its ceilings stand for one. */
static struct machine machine_of(const struct source *source) {
    const struct part_sheet ceilings = {source->device->name,
                                        "",
                                        source->kind,
                                        .bandwidth = source->bandwidth / USUALLY_SUSTAINED,
                                        source->fp32,
                                        source->fp64,
                                        NAN,
                                        NAN};
    struct machine machine = machine_of_part(source->part ? source->part : &ceilings);
    machine.sheet.architecture = source->architecture;
    machine.sustained = source->part ? NAN : USUALLY_SUSTAINED;
    return machine;
}

static void write_case(struct csv_writer *out, const struct stored_row *measured,
                       const struct stored_row *forecast) {
    csv_text(out, "name", measured->run->name);
    csv_text(out, "device", measured->device);
    csv_text(out, "case", measured->name);
    csv_text(out, "size", measured->size);
    csv_number(out, "rate", measured->rate);
    csv_number(out, "forecast", forecast->rate);
    csv_number(out, "forecast_low", forecast->rate_low);
    csv_number(out, "forecast_high", forecast->rate_high);
    csv_number(out, "error", forecast->rate / measured->rate - 1);
    csv_end_row(out);
}

static void add_device(struct table *table, const struct source *source,
                       const struct sources *others, bool as_csv) {
    const struct machine machine = machine_of(source);
    const char *how = "";
    struct stored_run *run = forecast_run(&machine, others, &how);
    double *errors = list_of(run->results.count, sizeof *errors);
    size_t count = 0;
    size_t inside = 0;
    double worst = 0;
    const char *worst_case = "";
    FOR_EACH (forecast, run->results) {
        const struct source_row *own = source_row_of(source, forecast);
        if (!own)
            continue;
        const double error = forecast->rate / own->row->rate - 1;
        errors[count++] = fabs(error);
        inside += forecast->rate_low <= own->row->rate && own->row->rate <= forecast->rate_high;
        if (fabs(log1p(error)) >= fabs(log1p(worst))) {
            worst = error;
            worst_case = forecast->name;
        }
        if (as_csv && count == 1 && table->cell_count == 0)
            write_case(&(struct csv_writer){stdout, .header = true}, own->row, forecast);
        if (as_csv)
            write_case(&(struct csv_writer){stdout}, own->row, forecast);
    }
    if (count > 0) {
        table_add(table, "%s: %s", source->run->name, source->device->handle);
        table_add(table, "%s", source->part ? "data sheet" : "ceilings");
        table_add(table, "%.0f %%", 100 * median_of(errors, count));
        table_add(table, "%+.0f %%", 100 * worst);
        table_add(table, "%s", worst_case);
        table_add(table, "%zu of %zu", inside, count);
    }
    free(errors);
    stored_run_free(run);
}

bool forecast_errors_print(const struct sources *sources, bool as_csv, struct error *error) {
    static const struct column columns[] = {{"device"},      {"from its"}, {"median error", true},
                                            {"worst", true}, {"at"},       {"in range", true}};
    struct table table = {columns, COUNT_OF(columns)};
    FOR_EACH (source, *sources) {
        struct sources others = {0};
        bool is_latest = true;
        FOR_EACH (other, *sources) {
            if (!sources_are_one_part(source, other))
                *LIST_ADD(others) = *other;
            else
                is_latest &= !source_supersedes(other, source);
        }
        if (is_latest)
            add_device(&table, source, &others, as_csv);
        free(others.items);
    }
    if (table.cell_count == 0)
        return FAIL(
            error, "it takes runs of two unlike devices, with their ceilings and a case in common");
    if (as_csv)
        free(table.cells);
    else
        table_finish(&table, false);
    return true;
}
