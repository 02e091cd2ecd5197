#include "plots/charts.h"

#include "tests/support/shell.h"

#include <stdlib.h>

TestSuite(charts, IN_SCRATCH_FOLDER);

#define CHARTED_RUN " run heat cmp --size tiny --device cpu --tune-time 0 --out run"

Test(charts, a_run_draws_its_rates_and_a_roofline) {
    need_program("gnuplot");
    succeed("archbench" CHARTED_RUN);
    expect_contains(succeed("cat run/plots/rates.svg"), "interpolations");
    const char *roofline = succeed("cat run/plots/roofline-cpu.svg");
    expect_contains(roofline, "heat");
    expect_contains(roofline, "fp32");
}

Test(charts, without_gnuplot_the_csv_files_are_still_written) {
    const struct reply reply = shell("program=$(command -v archbench); PATH=/none \"$program\""
                                     " run heat --size tiny --device cpu --no-ceilings --out run");
    cr_expect_eq(reply.status, 0);
    expect_contains(reply.err, "gnuplot is not installed");
    cr_expect_eq(read_csv("run/results.csv").row_count, 1);
    succeed("test -e run/plots/rates.gp && test ! -e run/plots/rates.svg");
}

Test(charts, a_device_name_is_never_run_as_a_command) {
    need_program("gnuplot");
    succeed("archbench" CHARTED_RUN " --no-report");
    const struct csv_table results = read_csv("run/results.csv");
    setenv("NAME", csv_cell(&results, 0, "device_name"), 1);
    succeed("for file in run/results.csv run/ceilings.csv; do text=$(<$file); "
            "printf '%%s\\n' \"${text//\"$NAME\"/it\\'s \\`touch ran\\` a_b<i>}\" >$file; done");
    struct error error;
    cr_assert(charts_draw("run", &error), "%s", error.message);
    cr_expect_str_empty(succeed("find . -name ran"));
    expect_contains(succeed("cat run/plots/roofline-cpu.svg"), "it's `touch ran` a_b&lt;i>");
}
