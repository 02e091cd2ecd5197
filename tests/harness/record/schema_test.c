#include "harness/record/schema.h"

#include "base/text.h"
#include "tests/support/shell.h"

#include <math.h>
#include <stdlib.h>

TestSuite(schema, IN_SCRATCH_FOLDER);

Test(schema, a_row_reads_back_as_it_was_written) {
    struct stored_row row = blank_row;
    row.name = "=heat, \"hot\"";
    row.status = STATUS_SKIPPED;
    row.work = 1.0 / 3;
    FILE *file = fopen("results.csv", "we");
    cr_assert(file);
    line_write(file, RUN_RESULTS, NULL);
    line_write(file, RUN_RESULTS, &row);
    fclose(file);
    size_t count = 0;
    struct error error;
    const struct stored_row *read = keep(lines_read(".", RUN_RESULTS, &count, &error));
    cr_assert_eq(count, 1);
    cr_expect_str_eq(read->name, row.name);
    cr_expect(read->status == STATUS_SKIPPED && read->work == 1.0 / 3 && isnan(read->rate));
    cr_expect_eq(read->line, 2);
}

Test(schema, every_file_starts_with_the_columns_of_format_1) {
    for (enum run_file file = 0; file <= RUN_LOAD; file++) {
        FILE *out = fopen("header", "we");
        cr_assert(out);
        line_write(out, file, NULL);
        fclose(out);
        succeed("old=$(head -n 1 \"$SOURCE/tests/harness/record/format-1/%s\") && "
                "[[ $(<header), == \"$old,\"* ]]",
                run_files[file].name);
    }
}

Test(schema, every_column_is_listed_with_its_meaning) {
    const struct csv_table table = csv_from(0, "archbench list columns --csv");
    cr_expect_str_eq(csv_cell(&table, row_with(&table, "column", "ceiling"), "file"),
                     "ceilings.csv");
    cr_expect_str_eq(csv_cell(&table, row_with(&table, "column", "watts"), "unit"), "W");
    for (size_t row = 0; row < table.row_count; row++)
        cr_expect_str_not_empty(csv_cell(&table, row, "meaning"), "%s",
                                csv_cell(&table, row, "column"));
}

Test(schema, the_manual_has_every_file_every_flag_and_every_column_of_a_result) {
    const char *manual = succeed("cat \"$SOURCE/docs/run-folder.md\"");
    for (enum run_file file = 0; file < RUN_FILE_COUNT; file++)
        expect_contains(manual, text_format("`%s`", run_files[file].name));
    for (enum flag flag = 0; flag < FLAG_COUNT; flag++)
        expect_contains(manual, text_format("`%s`", all_flags[flag].word));
    for (const struct column_schema *each = run_files[RUN_RESULTS].columns; each->member; each++)
        expect_contains(manual, text_format("`%s`", column_name(RUN_RESULTS, each)));
}
