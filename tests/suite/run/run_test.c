/* `archbench run`, and the run folder that users' scripts read. */
#include "base/sizes.h"
#include "base/text.h"
#include "tests/support/devices.h"
#include "tests/support/shell.h"

#include <stdlib.h>
#include <string.h>

TestSuite(run, IN_SCRATCH_FOLDER);

#define SMALLEST_RUN "archbench run heat --size tiny --device cpu" BRIEFLY

Test(run, results_have_every_promised_column) {
    succeed(SMALLEST_RUN "--out run");
    const char *header = text_format(",%s,", succeed("head -n 1 run/results.csv | tr -d '\\n'"));
    char promised[] =
        "format case case_version size parameters input device device_name device_id variant "
        "threads tuning started ended status reason error tolerance work unit seconds rate "
        "rate_low rate_high samples total_seconds upload_seconds download_seconds flops bytes "
        "working_set bound roof roof_fraction joules watts energy_source";
    for (char *rest = promised, *name; (name = strsep(&rest, " "));) {
        const char *cell = text_format(",%s,", name);
        expect_contains(header, cell);
    }
    expect_contains(succeed("head -n 1 run/ceilings.csv"), "device,ceiling,value,unit");
    const struct csv_table results = read_csv("run/results.csv");
    cr_expect_str_empty(csv_cell(&results, 0, "roof"));
}

static double ceiling_of(const char *name) {
    return strtod(succeed("awk -F, '$2 == \"%s\" {print $3}' run/ceilings.csv", name), NULL);
}

Test(run, a_row_follows_from_its_samples_and_its_roof) {
    shrink_the_machine();
    const char *table = succeed("archbench run heat --size tiny --device cpu --tune-time 0 "
                                "--threads 1 --no-report --long --out run");
    expect_contains(table, "cells/s");
    const struct csv_table results = read_csv("run/results.csv");
    const double seconds = csv_cell_number(&results, 0, "seconds");
    const double rate = csv_cell_number(&results, 0, "rate");
    cr_expect_eq(rate, 1089.0 * 65 * 20 / seconds);

    /* Which ceiling binds depends on the machine and the build. */
    const double flops = csv_cell_number(&results, 0, "flops") / seconds;
    const bool by_memory = 8 * rate / ceiling_of("copy") >= flops / ceiling_of("fp32");
    cr_expect_str_eq(csv_cell(&results, 0, "bound"), by_memory ? "copy" : "fp32");
    expect_contains(table, by_memory ? "% copy" : "% fp32");
    cr_expect_float_eq(csv_cell_number(&results, 0, "roof_fraction"),
                       (by_memory ? 8 * rate : flops) / csv_cell_number(&results, 0, "roof"), 1e-9);
    cr_expect_eq(strstr(csv_cell(&results, 0, "flags"), "cached") != NULL, by_memory);

    const struct csv_table samples = read_csv("run/samples.csv");
    int count = 0;
    int balance = 0;
    for (size_t row = 0; row < samples.row_count; row++) {
        const double sample = csv_cell_number(&samples, row, "seconds");
        if (text_equal(csv_cell(&samples, row, "kind"), "result")) {
            count++;
            balance += (sample > seconds) - (sample < seconds);
        }
    }
    cr_expect_eq(count, csv_cell_number(&results, 0, "samples"));
    cr_expect_eq(balance, 0);
    const struct csv_table kernels = read_csv("run/kernels.csv");
    cr_expect_eq(csv_cell_number(&kernels, 0, "calls"), 20);
    cr_expect_str_eq(
        succeed("cut -d, -f2 run/ceilings.csv | grep -vE '^(l[123]|read-numa.*)$' | xargs"),
        "ceiling read copy update fp32 fp64 triad matrix-fp64 matrix-tf32 matrix-bf16 fp32-no-fma "
        "fp32-no-simd integer shuffle launch queue\n");
}

Test(run, the_table_fits_a_terminal_of_80_columns) {
    shrink_the_machine();
    need_program("script");
    succeed("script -qec 'stty cols 80; archbench run cmp mandelbrot-f64 --size tiny --device cpu "
            "--tune-time 0 --threads 1 "
            "--no-report --long 2>/dev/null' /dev/null | tr -d '\\r' | grep -E "
            "'^(ceilings|cpu|case|cmp|mandelbrot-f64) ' >table");
    cr_expect_str_empty(succeed("awk 'length($0) > 80' table"));
    cr_expect_str_eq(succeed("wc -l <table"), "12\n");
}

Test(run, the_long_tables_have_every_ceiling) {
    shrink_the_machine();
    succeed("archbench run ceilings --size tiny --device cpu --tune-time 0 --sample-time 0 "
            "--threads 1 --no-report --long --out run >tables");
    const struct csv_table ceilings = read_csv("run/ceilings.csv");
    cr_assert_gt(ceilings.row_count, row_with(&ceilings, "ceiling", "matrix-bf16"));
    for (size_t row = 0; row < ceilings.row_count; row++)
        succeed("grep -E '^(ceilings)? .* %s( |$)' tables", csv_cell(&ceilings, row, "ceiling"));
}

Test(run, transfers_count_toward_the_total_of_an_opencl_device) {
    devices_of("opencl");
    succeed("archbench run heat --size tiny --device opencl --out run" BRIEFLY);
    const struct csv_table results = read_csv("run/results.csv");
    const double upload = csv_cell_number(&results, 0, "upload_seconds");
    const double download = csv_cell_number(&results, 0, "download_seconds");
    cr_expect(upload > 0 && download > 0);
    cr_expect_float_eq(csv_cell_number(&results, 0, "total_seconds"),
                       upload + download + csv_cell_number(&results, 0, "seconds"), 1e-12);
}

Test(run, threads_and_instruction_set_can_be_chosen) {
    succeed(SMALLEST_RUN "--threads 1 --isa baseline --out run");
    const struct csv_table results = read_csv("run/results.csv");
    cr_expect_eq(csv_cell_number(&results, 0, "threads"), 1);
    expect_contains(succeed("cat run/machine.csv"), "baseline");
}

Test(run, a_label_stays_text_and_the_recorded_command_repeats_it) {
    succeed(SMALLEST_RUN "--label $'=1+1, \"it\\'s\"\\n`touch ran`'");
    const char *folder = text_copy(succeed("printf %%s results/*/*"));
    cr_expect_str_eq(machine_fact(folder, "label"), "=1+1, \"it's\"\n`touch ran`");
    succeed("%s --out again && test ! -e ran", machine_fact(folder, "command"));
    cr_expect_str_eq(machine_fact("again", "label"), machine_fact(folder, "label"));
}

Test(run, an_earlier_run_is_never_overwritten) {
    succeed(SMALLEST_RUN "--out 'runs/%%h' && cp -r runs before");
    expect_refusal("run heat --out 'runs/%h'", "already holds a run");
    succeed("diff -r before runs && test ! -e 'runs/%%h'");
    succeed(SMALLEST_RUN "&" SMALLEST_RUN "&&" SMALLEST_RUN "&& wait $!");
    cr_expect_str_eq(succeed("ls results/*/*/results.csv | wc -l"), "3\n");
}

Test(run, an_input_is_known_by_name_and_content_also_from_a_pipe) {
    need_data();
    succeed("archbench run cmp --input data/cmp/syn_cmp.su --device cpu --out file" BRIEFLY);
    succeed("cat data/cmp/syn_cmp.su | archbench run cmp --input - --device cpu "
            "--out pipe" BRIEFLY);
    const struct csv_table file = read_csv("file/results.csv");
    const struct csv_table pipe = read_csv("pipe/results.csv");
    const char *input = csv_cell(&file, 0, "input");
    cr_assert(text_starts_with(input, "syn_cmp.su ") && strlen(input) == 11 + 16);
    expect_contains(csv_cell(&pipe, 0, "input"), input + 11);
    expect_refusal("run heat heat-f64 --input <(cat data/images/camera.png)", "only one case");
}

Test(run, bad_input_gets_one_line_and_no_folder) {
    static const char *const mistakes[][2] = {
        {"", "name a command"},
        {"walk", "unknown command 'walk'"},
        {"run hate", "unknown case 'hate'; choose from"},
        {"run --device tpu0", "unknown device 'tpu0'"},
        {"run --device opencl99", "no device 'opencl99'"},
        {"run --size huge", "unknown size 'huge'"},
        {"run --variant best", "unknown variant 'best'"},
        {"run --fast", "--fast"},
        {"run --size", "--size"},
        {"run --threads 0", "--threads 0"},
        {"run --threads 99999", "processors"},
        {"run --sweep colour", "unknown sweep 'colour'"},
        {"run heat --sweep size --set width=99", "chooses the dimensions of heat"},
        {"run --sweep size --size tiny", "choose a larger one"},
        {"run --watts 300", "--watts 300"},
        {"run --watts 300,20", "the higher one under load"},
        {"run --isa mmx", "unknown instruction set"},
        {"run heat --set colour=3", "unknown key 'colour'"},
        {"run heat --set width", "KEY=VALUE"},
        {"run heat --set width=wide", "give a whole number from 3"},
        {"run heat --set width=1e8 --set height=1e8", "is available"},
        {"run cmp --set gathers=1e7 --set samples=60000", "is available"},
        {"run heat --device cpu --shape ROWS=3", "has no shape"},
        {"run cmp --input absent.su", "absent.su"},
        {"run cmp --input $'two\\nlines.su'", "lines.su"},
        {"run cmp --input empty.su", "empty"},
        {"run cmp --input .", "folder"},
        {"run --input empty.su", "needs its case"},
        {"run heat --device cpu --out empty.su/run", "give --out a folder"},
        {"list colours", "cannot list 'colours'"},
    };
    succeed("touch empty.su");
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        expect_refusal(mistakes[i][0], mistakes[i][1]);
}
