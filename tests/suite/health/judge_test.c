/* Verdicts on the H100's run of format 1, as it was stored and with faults written into it. */
#include "base/files.h"
#include "base/sizes.h"
#include "base/text.h"
#include "suite/health/judge.h"
#include "suite/run/summary.h"
#include "tests/support/made_runs.h"
#include "tests/support/shell.h"

#include "harness/machine/identity.h"
#include <stdlib.h>
#include <string.h>

static void enter_folder_with_site(void) {
    enter_scratch_folder();
    succeed("mkdir site");
    setenv("ARCHBENCH_SITE", path_resolved("site"), 1);
}

TestSuite(health, .init = enter_folder_with_site, .fini = leave_scratch_folder);

#define H100 "\"$SOURCE/tests/harness/record/format-1-h100\""

static void copy_h100(const char *folder, const char *edit_of_facts) {
    succeed("rm -rf %s; mkdir -p %s && cp " H100 "/*.csv %s && sed -i -E '%s' %s/machine.csv",
            folder, folder, folder, edit_of_facts, folder);
}

/* Its samples no longer fit then, so the verdict is read, and not the exit status. */
static void scale_ceilings(const char *folder, const char *pattern, double factor) {
    succeed("awk -F, -v OFS=, -v CONVFMT=%%.17g '/%s/ { $3 *= %g; $5 *= %g; $6 *= %g } 1' "
            "%s/ceilings.csv > c && mv c %s/ceilings.csv",
            pattern, factor, factor, factor, folder, folder);
}

static const char *verdict_on(const char *folder) {
    return succeed("archbench check %s | sed '/^Failed: see/d; /^$/,$d'", folder);
}

static void expect_healthy(const char *folder) {
    const char *verdict = verdict_on(folder);
    cr_expect(text_starts_with(verdict, "Healthy: "), "%s: %s", folder, verdict);
}

Test(health, the_reference_machines_are_healthy) {
    expect_reply("archbench check \"$SOURCE/results/reference/h100-host\"", 0, "Healthy: ");
    expect_reply("archbench check \"$SOURCE/results/reference/epyc-2-cores\"", 0, "Healthy: ");
    succeed("cp -r \"$SOURCE/results/reference/h100-host\" twin");
    const struct csv_table lines = csv_from(0, "archbench check twin --csv");
    cr_expect_eq(lines.column_count, 3);
    expect_contains(csv_cell(&lines, row_with(&lines, "check", "cuda0 cases"), "finding"),
                    "100 % of the speed of the same part");
    cr_expect(!strstr(succeed("archbench check twin"), "opencl1"));
}

Test(health, cases_are_held_against_those_of_the_same_kernels) {
    succeed("cp -r \"$SOURCE\"/results/reference/h100-host today && cp -r "
            "\"$SOURCE\"/tests/harness/record/format-1-h100 earlier");
    expect_contains(succeed("archbench check today"),
                    "100 % of the speed of the same part in 'H100 with");
    expect_contains(succeed("ARCHBENCH_REFERENCE=today archbench check earlier"), "Healthy");
    succeed("sed -i 's/^kernels_hash,.*/kernels_hash,%s/' today/machine.csv", kernels_hash());
    expect_contains(succeed("archbench check today"),
                    "100 % of the speed of the same part in 'H100 with");
}

static void make_sick(const char *folder) {
    copy_h100(folder, "s/(power_limit_watts),700/\\1,300/; s/(cuda0|opencl1).ecc,on/\\1.ecc,off/; "
                      "s/generation 5 x16/generation 3 x4/; s/^(label|host),.*/\\1,/");
    scale_ceilings(folder, "^(cuda0|opencl1),(read|copy|update|fp)", 0.6);
    scale_ceilings(folder, "^(cuda0|opencl1),(upload|download)", 0.06);
}

Test(health, a_sick_card_of_format_1_is_faulty_with_no_reference_run) {
    make_sick("sick");
    const char *verdict = succeed("ARCHBENCH_REFERENCE=none archbench check sick | sed '/^$/,$d'");
    expect_contains(verdict, "Faulty: cuda0 fails 5 of");
    expect_contains(
        verdict,
        "power limit: it is 300 W, and its data sheet has 700 W. Lift it with nvidia-smi -pl 700");
    expect_contains(verdict, "ECC: it is off");
    expect_contains(verdict, "link: it is PCIe 3 x4, and the card can do PCIe 5 x16");
    expect_contains(verdict, "read reaches 1.93 TB/s, 58 % of the 3.35 TB/s on its data sheet");
    expect_contains(
        verdict,
        "fp32 reaches 39.9 TFLOP/s, 60 % of the 66.9 TFLOP/s that its units and clock allow");
}

Test(health, a_cluster_whose_nodes_are_all_equally_wrong_is_caught) {
    make_sick("nodes/a");
    make_sick("nodes/b");
    const struct csv_table table = csv_from(1, "archbench fleet nodes --csv");
    cr_expect_str_eq(csv_cell(&table, row_with(&table, "node", "a"), "verdict"), "faulty");
    cr_expect_str_eq(csv_cell(&table, row_with(&table, "node", "b"), "verdict"), "faulty");
    copy_h100("nodes/a", "");
    copy_h100("nodes/b", "");
    expect_reply("archbench fleet nodes", 0, "Passed: 2 nodes");
}

Test(health, an_upload_of_45_where_its_twin_has_55_is_found_until_the_site_accepts_it) {
    copy_h100("site/reference/twin", "");
    setenv("ARCHBENCH_REFERENCE", "none", 1);
    copy_h100("slow", "s/^label,.*/label,ours/");
    scale_ceilings("slow", ",upload,", 45 / 55.16);
    expect_contains(
        verdict_on("slow"),
        "transfers: upload reaches 45.0 GB/s, 82 % of the 55.2 GB/s of the same part in");
    succeed("cp -r slow site/reference");
    expect_healthy("slow");
}

Test(health, an_older_slot_is_a_note) {
    copy_h100("run", "s/generation 5 x16/generation 4 x16/");
    scale_ceilings("run", ",(upload|download),", 0.45);
    expect_healthy("run");
    expect_contains(verdict_on("run"), "link (a note): it is PCIe 4 x16");
}

Test(health, a_locked_clock_and_lost_units_are_found) {
    copy_h100("run", "s/compute_units,132/compute_units,114/");
    succeed("sed -i s/1980000000/1200000000/ run/ceilings.csv; sed -i -E "
            "'s/,1[5-9][0-9]{8}(\\.[0-9]*)?,2619/,1200000000,2619/' run/results.csv");
    expect_contains(verdict_on("run"), "clock: it reached 1200 MHz of its 1980 MHz");
    expect_contains(verdict_on("run"), "compute units: it has 114, and its data sheet 132");
}

static void make_card(const char *name, const char *facts, double bandwidth, double flops) {
    MAKE_RUN("run", {{"heat", 1e11, "cuda0", name}},
             {{"read", bandwidth, "cuda0", name}, {"fp32", flops, "cuda0", name}}, .facts = facts);
}

Test(health, a_part_that_nobody_has_run_is_held_to_its_own_word) {
    const char *facts = "cuda0.memory_clock_mhz,5000\ncuda0.memory_bus_bits,8000\ncuda0.compute_"
                        "units,200\ncuda0.clock_mhz,2000\ncuda0.architecture,sm_150\n";
    make_card("NVIDIA Z900", facts, 9e12, 100e12);
    expect_healthy("run");
    make_card("NVIDIA Z900", facts, 6e12, 100e12);
    expect_contains(verdict_on("run"), "60 % of the 10.0 TB/s that its memory clock and bus allow");
}

Test(health, a_card_with_no_norm_is_not_known_until_the_site_gives_one) {
    make_card("Model G", "", 1e12, 20e12);
    expect_contains(verdict_on("run"), "Not known: ");
    expect_contains(verdict_on("run"), "there is no data sheet or reference run of Model G");
    write_text("site/parts.csv", "Our cards\n\nName;Bandwidth (TB/s)\nmodel g;1,2\n");
    expect_healthy("run");
    write_text("site/parts.csv", "name,known as,bandwidth\nG,Model F | Model G,2 TB/s\n");
    expect_contains(verdict_on("run"), "50 % of the 2.00 TB/s on its data sheet");
    write_text("site/parts.csv", "name,bandwidth\nModel G,1200\n");
    expect_reply("archbench check run", 2, "parts.csv: line 2, column bandwidth");
    expect_contains(succeed("archbench report run && cat run/report.html"), "column bandwidth");
}

/* The rates are shares of their peaks that are usual for such cards. */
Test(health, cards_of_other_kinds_are_healthy) {
    make_card("AMD Instinct MI300X", "cuda0.compute_units,304\n", 3.9e12, 78e12);
    expect_healthy("run");
    make_card("AMD Instinct MI250X", "cuda0.compute_units,110\n", 1.3e12, 21e12);
    expect_healthy("run");
    make_card("Intel(R) Data Center GPU Max 1550", "cuda0.compute_units,512\n", 1.0e12, 22e12);
    expect_healthy("run");
    make_card("NVIDIA GeForce RTX 4090", "cuda0.ecc,off\ncuda0.default_ecc,off\n", 940e9, 84e12);
    expect_healthy("run");
    make_card("NVIDIA L4", "cuda0.ecc,on\ncuda0.power_limit_watts,72\n", 240e9, 16e12);
    expect_healthy("run");
}

Test(health, a_card_is_held_against_those_beside_it) {
    MAKE_RUN("run", {{"heat", 1e11, "cuda0"}, {"heat", 1e11, "cuda1"}},
             {{"read", 1e12, "cuda0"}, {"read", 0.8e12, "cuda1"}});
    expect_contains(
        verdict_on("run"),
        "cuda1, memory bandwidth: read reaches 800 GB/s, 80 % of the 998 GB/s of cuda0 beside it");
}

#define GENOA "AMD EPYC 9654 96-Core Processor"
#define WHOLE                                                                                      \
    "virtual,no\ncpu.packages,2\ncpu.cores,192\ncpu.threads,192\nsockets.total,2\nsockets.filled," \
    "2\nmemory.slots,24\n"

static void make_server(const char *facts, double first_node, double second_node) {
    MAKE_RUN("run", {{"heat", 1e10, "cpu", GENOA}},
             {{"read", first_node + second_node, "cpu", GENOA},
              {"fp32", 20e12, "cpu", GENOA},
              {"read-numa0", first_node, "cpu", GENOA},
              {"read-numa1", second_node, "cpu", GENOA}},
             .facts = facts);
}

Test(health, a_server_is_held_against_itself_and_its_data_sheet) {
    make_server(WHOLE "memory.modules,24\ncpu.core_speeds,0=1.2 1=1.1 2=1.2\n", 370e9, 360e9);
    expect_healthy("run");
    make_server(WHOLE "memory.modules,23\ncpu.core_speeds,0=1.2 7=0.5 9=1.2\n", 370e9, 250e9);
    expect_contains(verdict_on("run"), "Faulty: cpu fails 3 of");
    expect_contains(verdict_on("run"), "processor 7 runs at as little as 42 %");
    expect_contains(verdict_on("run"), "node 1 reads 250 GB/s, and node 0 370 GB/s");
    expect_contains(verdict_on("run"), "23 modules are in 24 slots, for 24 channels");
    make_server(WHOLE, 140e9, 140e9);
    expect_contains(verdict_on("run"), "30 % of the 922 GB/s on its data sheet");
}

Test(health, a_slice_of_a_server_and_unlike_cores_are_no_fault) {
    make_server("virtual,yes\ncpu.packages,1\ncpu.cores,4\ncpu.threads,4\nmemory.slots,8\nmemory."
                "modules,1\nstolen_processors,1.5\n",
                20e9, 16e9);
    expect_healthy("run");
    make_server(
        "cpu.hybrid,yes\ncpu.core_speeds,0=1.8 1=1.8 2=0.9\ncpu.threads,3\nonline_processors,64\n",
        20e9, 20e9);
    expect_healthy("run");
    expect_contains(verdict_on("run"),
                    "Only a part of the machine was measured: 3 of its 64 processors.");
}

Test(health, the_ceilings_alone_make_a_run_with_a_verdict_and_json) {
    shrink_the_machine();
    const char *said = succeed("archbench run ceilings --device cpu --size tiny --tune-time 0 "
                               "--sample-time 0 --json run.json --out run");
    expect_contains(said, "\ntriad ");
    const struct csv_table ceilings = read_csv("run/ceilings.csv");
    const size_t triad = row_with(&ceilings, "ceiling", "triad");
    /* STREAM counts each of the three arrays once. */
    cr_expect_eq(csv_cell_number(&ceilings, triad, "work"),
                 csv_cell_number(&ceilings, triad, "working_set"));
    cr_expect_eq(csv_cell_number(&ceilings, triad, "work"),
                 3 * csv_cell_number(&ceilings, row_with(&ceilings, "ceiling", "read"), "work"));
    cr_expect_eq(read_csv("run/results.csv").row_count, 0);
    expect_contains(succeed("grep -A 16 '\"name\": \"ceilings/triad/cpu' run.json"),
                    "bytes_per_second");
    expect_contains(succeed("archbench check run --csv; true"), "pass,cpu results,all ");
    cr_expect(!strstr(shell("archbench check run").out, "Not known"));
    expect_reply("cp -r run again && archbench compare run again", 0, "No regression");
    expect_refusal("run ceilings --no-ceilings", "--no-ceilings needs a case");
    cr_expect_neq(shell("cp -r run other && archbench rank run other").status, 0);
}

Test(health, a_whole_run_on_a_cpu_and_a_card_ends_in_40_lines) {
    succeed("cp -r \"$SOURCE/results/reference/h100-host\" run");
    struct error error;
    struct stored_runs runs = {0};
    struct norms norms;
    cr_assert(stored_runs_add(&runs, "run", NULL, &error) && norms_read(&norms));
    const struct health health = health_judge(&runs, &norms);
    cr_assert(freopen("ending", "w", stdout));
    summary_print_short(runs.items[0], &norms.references);
    health_print(&health, SIZE_MAX);
    fflush(stdout);
    free(health.items);
    norms_free(&norms);
    stored_runs_free(&runs);
    /* Four lines name its files, and a verdict shows up to seven more. */
    succeed("test $(wc -l < ending) -le $((40 - 4 - 7))");
    succeed("grep -E '^ +cpu +cuda0$' ending && grep -E '^index +1.00 +1.00$' ending");
}

static void make_host(const char *path, double bandwidth, double other_work) {
    MAKE_RUN(path, {{"heat", 1e9, .size = "small"}}, {{"copy", bandwidth}},
             .facts = text_format("virtual,no\nother_work_processors,%g\n", other_work));
}

Test(health, a_busy_host_blames_no_hardware_and_is_no_norm) {
    make_host("site/reference/good", 100e9, 0);
    make_host("site/reference/busy", 10e9, 8);
    make_host("slow", 50e9, 0);
    expect_contains(verdict_on("slow"), "cpu, memory bandwidth: ");
    const char *verdict = verdict_on("site/reference/busy");
    expect_contains(verdict, "other programs held 8.0");
    cr_expect(!strstr(verdict, "memory bandwidth"), "%s", verdict);
    expect_reply("ARCHBENCH_SITE=absent archbench check slow", 2, "ARCHBENCH_SITE names absent");
}
