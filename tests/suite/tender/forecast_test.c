#include "base/text.h"
#include "tests/support/made_runs.h"
#include "tests/support/shell.h"

#include <math.h>
#include <string.h>

TestSuite(forecast, IN_SCRATCH_FOLDER);

#define ALONE "ARCHBENCH_REFERENCE=none archbench "
#define REFERENCES "\"$SOURCE\"/results/reference/"
#define SHEETS "name,kind,architecture,bandwidth,sustained,flops,fp64 flops\n"

/* Its job takes a second. */
static void make_source(const char *kernels) {
    MAKE_RUN(
        "source", {{"heat", 1e9, "cuda0"}},
        .ceilings = {{"copy", 100e9, "cuda0"}, {"fp32", 1e12, "cuda0"}, {"fp64", 5e11, "cuda0"}},
        .facts = "cuda0.architecture,sm_80\n", .spread = 1e-12);
    write_text("source/kernels.csv",
               text_format("case,size,device,variant,phase,kernel,seconds,limit,memory_ceiling,"
                           "memory_bytes,flops\n%s",
                           kernels));
}

#define KERNEL "heat,standard,cuda0,tuned,job,"

static void expect_range(const struct csv_table *table, const char *name, double middle, double low,
                         double high) {
    expect_cell(table, name, "score", middle);
    expect_cell(table, name, "score_low", low);
    expect_cell(table, name, "score_high", high);
}

Test(forecast, each_kernel_changes_with_what_limits_it) {
    make_source(KERNEL "streams,0.4,copy,copy,30e9,\n" KERNEL "computes,0.5,fp32,,,25e10\n" KERNEL
                       "launches,0.05,queue,,,\n");
    write_text("sheets.csv", SHEETS "sibling,gpu,SM_80,250 GB/s,80 %,4 TFLOP/s,\n"
                                    "twin,gpu,sm_80,250 GB/s,80 %,1 TFLOP/s,\n"
                                    "vague,gpu,sm_80,250 GB/s,,1 TFLOP/s,\n"
                                    "stranger,gpu,gfx942,250 GB/s,80 %,4 TFLOP/s,\n"
                                    "socket,cpu,,250 GB/s,80 %,4 TFLOP/s,\n");
    const struct csv_table table = csv_from(0, ALONE "rank source --machines sheets.csv --csv");
    /* Memory's 0.3 s halve, the launches and the gaps keep their 0.1 s, and the rest is the cores'.
     */
    const double faster = 1 / (0.3 / 2 + 0.6 / 4 + 0.1);
    const double twin = 1 / (0.3 / 2 + 0.7);
    expect_range(&table, "sibling", faster, faster * 0.9 / sqrt(2), faster * 1.5);
    expect_range(&table, "twin", twin, twin * 0.9, twin * 1.1);
    expect_range(&table, "vague", twin, twin * 0.9, twin * 1.1);
    expect_range(&table, "stranger", faster, faster / 2, faster * 1.5);
    expect_range(&table, "socket", faster, faster / 4, faster * 4);
    cr_expect_str_eq(csv_cell(&table, row_with(&table, "name", "twin"), "basis"), "forecast");
}

Test(forecast, memory_and_arithmetic_overlap_as_they_did) {
    make_source(KERNEL "both,1,fp32,copy,60e9,8e11\n"); /* 0.6^2 + 0.8^2 = 1 */
    write_text("sheets.csv", SHEETS "next,gpu,sm_80,200 GB/s,100 %,4 TFLOP/s,\n");
    const struct csv_table table = csv_from(0, ALONE "rank source --machines sheets.csv --csv");
    expect_cell(&table, "next", "score", 1 / hypot(0.3, 0.2));
}

Test(forecast, a_run_without_counts_has_those_of_its_problem) {
    MAKE_RUN("source", {{"heat", 1e10}, {"heat-f64", 1e10}},
             .ceilings = {{"copy", 100e9}, {"fp32", 1e12}, {"fp64", 6e11}}, .spread = 1e-12);
    write_text("sheets.csv", SHEETS "open,cpu,,250 GB/s,,1 TFLOP/s,60 GFLOP/s\n"
                                    "single,cpu,,250 GB/s,,1 TFLOP/s,\n");
    write_text("mix.csv", "case,weight\nheat,1\n");
    const struct csv_table table =
        csv_from(0, ALONE "rank source --machines sheets.csv --csv --mix mix.csv");
    /* At most 250 GB/s over 8 bytes a cell. */
    expect_range(&table, "open", 1 / (0.8 / 2 + 0.2), 0.5 / 0.6, 1.5 / 0.6);
    write_text("mix.csv", "case,weight\nheat-f64,1\n");
    const struct csv_table doubles = csv_from(
        0, ALONE "rank source --machines sheets.csv --csv --mix mix.csv --reference source");
    expect_cell(&doubles, "open", "score", 1 / (0.8 / 2 + 0.1 * 10 + 0.1));
    expect_cell(&doubles, "open", "score_high", 1); /* the roof: 60 GFLOP/s over 6 a cell */
    expect_reply(ALONE "rank source --machines sheets.csv --mix mix.csv", 0,
                 "single is non-compliant: it lacks heat-f64 (its data sheet has no `fp64 flops`)");
}

Test(forecast, a_card_that_is_forecast_from_a_cpu_pays_for_its_copies) {
    succeed("mkdir cpu && cp " REFERENCES
            "epyc-2-cores/*.csv cpu && sed -i 's/,synthetic,/,own.su 01ab,/' cpu/results.csv");
    const struct csv_table rows = csv_from(0, "grep -E '^format|,cmp,' cpu/results.csv");
    const struct csv_table table =
        csv_from(0, "archbench project cpu --part B200 --csv | grep -E '^name|^B200,cmp'");
    /* No reference run uploads 60 GB/s. */
    cr_expect_gt(csv_cell_number(&table, 0, "shot_seconds") * csv_cell_number(&table, 0, "shots"),
                 csv_cell_number(&rows, 0, "working_set") / 60e9);
}

Test(forecast, a_run_of_slower_kernels_is_not_beaten_by_those_of_a_reference) {
#define BESIDE_EARLIER                                                                             \
    "rank \"$SOURCE\"/tests/harness/record/format-1-h100 --part 'H200 SXM' --mix media --csv"
    cr_expect_str_eq(succeed("archbench " BESIDE_EARLIER), succeed(ALONE BESIDE_EARLIER));
}

Test(forecast, a_card_may_be_held_to_its_rated_power) {
    write_text("mix.csv", "case,weight\nheat,1\n");
    const struct csv_table rows =
        csv_from(0, "grep -E '^format|,cuda0,' " REFERENCES "h100-host/results.csv");
    const struct csv_table table =
        csv_from(0, ALONE "rank " REFERENCES
                          "h100-host --part 'h100 pcie' --mix mix.csv --csv --reference " REFERENCES
                          "h100-host");
    cr_expect_leq(csv_cell_number(&table, row_with(&table, "name", "H100 PCIe"), "score_low"),
                  350 / csv_cell_number(&rows, row_with(&rows, "case", "heat"), "watts"));
}

Test(forecast, the_h200_is_in_the_range_that_the_h100_and_its_data_sheet_give) {
    succeed(ALONE "rank " REFERENCES "h100-host --part 'H200 SXM' --out choice");
    const struct csv_table forecasts = csv_from(0, "grep -E '^name|^H200' choice/scores.csv");
    const struct csv_table real = csv_from(0, "cat " REFERENCES "h200/results.csv");
    const char *beyond = "";
    cr_assert(forecasts.row_count == 14 && real.row_count == 14);
    for (size_t i = 0; i < real.row_count; i++) {
        const char *name = csv_cell(&real, i, "case");
        const double rate = csv_cell_number(&real, i, "rate");
        const size_t row = row_with(&forecasts, "case", name);
        const double error = csv_cell_number(&forecasts, row, "rate") / rate - 1;
        cr_expect(csv_cell_number(&forecasts, row, "rate_low") < rate &&
                      rate < csv_cell_number(&forecasts, row, "rate_high"),
                  "%s", name);
        if (fabs(error) > 0.1)
            text_add(&beyond, ", ", "%s %+.0f %%", name, 100 * error);
    }
    cr_expect_str_eq(beyond, "acoustics +12 %"); /* as the manual says */
}

Test(forecast, leaving_one_out_gives_its_error) {
    make_source("");
    expect_reply(ALONE "rank --leave-one-out source", 2, "two unlike devices");
    MAKE_RUN("other", {{"heat", 1.6e9, "cuda0", "Model H"}},
             .ceilings = {{"copy", 200e9, "cuda0", "Model H"}, {"fp32", 2e12, "cuda0", "Model H"}});
    const struct csv_table table = csv_from(0, ALONE "rank --leave-one-out source other --csv");
    expect_cell(&table, "other", "error", 2 / 1.6 - 1);
    expect_cell(&table, "source", "error", 0.8 - 1);
}
