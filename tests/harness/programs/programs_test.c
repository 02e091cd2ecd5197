/* A user's programs as cases: their rows, their checks and their processes. */
#include "base/sizes.h"
#include "base/text.h"
#include "tests/support/shell.h"

#include <string.h>

TestSuite(programs, IN_SCRATCH_FOLDER);

#define OPTIONS " --device cpu --counters none --out run" BRIEFLY
#define RUN "archbench run --cases site.ini" OPTIONS
#define ON_CARDS                                                                                   \
    "LD_LIBRARY_PATH=$STAND_INS/nvml archbench-cards run --cases site.ini --counters none --out "  \
    "run" BRIEFLY

static struct csv_table results_of(const char *lines, int status) {
    write_text("site.ini", text_format("[own]\n%s\n", lines));
    const struct reply reply = shell("rm -rf run; " RUN);
    cr_assert_eq(reply.status, status, "%s: %s", lines, reply.err);
    return read_csv("run/results.csv");
}

Test(programs, a_command_is_timed_by_the_clock_and_is_unchecked) {
    expect_contains(succeed("archbench run" OPTIONS "-- sleep 0.02"), "sleep (unchecked)");
    const struct csv_table results = read_csv("run/results.csv");
    cr_expect_geq(csv_cell_number(&results, 0, "seconds"), 0.02);
    cr_expect_geq(csv_cell_number(&results, 0, "samples"), 6);
    cr_expect_str_eq(csv_cell(&results, 0, "unit"), "runs");
    cr_expect(text_has_word(csv_cell(&results, 0, "flags"), "unchecked"));
    cr_expect_str_empty(csv_cell(&results, 0, "error"));
    expect_reply("archbench check run", 3, "the one rate follows from its samples");
}

Test(programs, the_words_of_a_command_reach_it_as_they_are) {
    write_text("tool", "#!/bin/sh\nprintf '%s|' \"$@\"");
    succeed("mkdir 'a b' && install tool 'a b/My Tool'");
    succeed("archbench run --save" OPTIONS
            "-- './a b/My Tool' '$HOME' \"it's\" '' --out '*' --help");
    cr_expect_str_eq(succeed("cat run/outputs/my-tool/cpu/output.txt"),
                     "$HOME|it's||--out|*|--help|");
    expect_contains(machine_fact("run", "repeat"), "'' --out '*' --help");
}

Test(programs, a_printed_rate_or_time_is_taken_in_its_unit) {
    static const struct {
        const char *lines, *unit;
        double rate;
    } cases[] = {
        {"command = echo 1 x/s; echo 250 x/s\nrate = (\\S+) x/s\nunit = steps/s", "steps", 250},
        {"command = echo R=2.5D+01\nrate = R=(\\S+)\nunit = GFLOPS", "FLOP", 25e9},
        {"command = echo 3\nrate = (\\d+)\nunit = MiB/s", "B", 3 * 0x1p20},
        {"command = echo 43.2\nrate = (\\S+)\nunit = ns/day", "ns", 43.2 / 86400},
        {"command = echo a,7,8\nrate = a,(\\d+),\nunit = Mb", "Mb", 7},
        {"command = echo took 0.25\nseconds = took (.*)\nwork = 5\nunit = GB", "B", 20e9},
        {"command = echo took 0.25\nseconds = took (.*)", "runs", 4}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct csv_table results = results_of(cases[i].lines, 0);
        cr_expect_str_eq(csv_cell(&results, 0, "unit"), cases[i].unit);
        cr_expect_float_eq(csv_cell_number(&results, 0, "rate") / cases[i].rate, 1, 1e-12, "%s",
                           cases[i].lines);
    }
    const struct csv_table results = results_of("command = true\nwork = 40\nunit = cells", 0);
    cr_expect_eq(csv_cell_number(&results, 0, "rate"),
                 40 / csv_cell_number(&results, 0, "seconds"));
}

#define NUMBER "\nnumber = E=(\\S+)\nequals = -200\n"

Test(programs, no_wrong_output_gets_a_rate_and_it_is_kept) {
    static const char *const cases[][3] = {
        {"; exit 3", "error", "it exited with status 3: said"},
        {"; kill -SEGV $$", "error", "Segmentation fault"},
        {"; no-such-program", "error", "status 127"},
        {"\nexpect = said\nexpect = ^Done", "invalid", "never printed '^Done'"},
        {"\nreject = s[a-z]+", "invalid", "it printed 'said'"},
        {" E=-200.3" NUMBER "within = 0.1 %", "invalid", "-200.3, where -200 is right"},
        {" E=-200.03" NUMBER "within = 0.01", "invalid", "where -200 is right"},
        {" E=nan" NUMBER "within = 1e9", "invalid", "'nan', which is no number"},
        {"\ncheck = ! grep said $ARCHBENCH_OUTPUT", "invalid", "its `check` exited with status 1"},
        {"\ncheck = no-such-checker", "error", "its `check` exited with status 127"},
        {"\nprepare = echo said; false", "error", "its `prepare` exited with status 1"},
        {"\nrate = (\\d+) x\nunit = x", "error", "never printed"},
        {" 0 x\nrate = (\\d+) x\nunit = x", "error", "gives no rate"},
        {" 1.2e+03 x\nrate = ([0-9.]+) x\nunit = x", "error", "only a part of the number"},
        {" 1,234.5 x\nrate = ([0-9.]+) x\nunit = x", "error", "only a part of the number"},
        {" x 3,5\nrate = x ([0-9.]+)\nunit = x", "error", "only a part of the number"},
        {" 9000 ms\nseconds = (\\d+) ms", "error", "the whole run took only"},
        /* Only its fifth run is wrong. */
        {"; cd $ARCHBENCH_SCRATCH; echo >>n; wc -l <n\nexpect = ^[^5s]", "invalid",
         "nothing like"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct csv_table results =
            results_of(text_format("command = echo said%s", cases[i][0]), 1);
        cr_expect_str_eq(csv_cell(&results, 0, "status"), cases[i][1], "%s", cases[i][0]);
        cr_expect_str_empty(csv_cell(&results, 0, "rate"));
        expect_contains(csv_cell(&results, 0, "reason"), cases[i][2]);
        expect_contains(csv_cell(&results, 0, "reason"), "see outputs/own/cpu/output.txt");
        expect_contains(succeed("cat run/outputs/own/cpu/output.txt"), "said");
    }
}

Test(programs, a_number_within_its_tolerance_is_the_rows_error) {
    const struct csv_table results =
        results_of("command = echo E=-200.1" NUMBER "within = 0.1%", 0);
    cr_expect_float_eq(csv_cell_number(&results, 0, "error"), 5e-4, 1e-12);
    cr_expect_eq(csv_cell_number(&results, 0, "tolerance"), 1e-3);
    cr_expect(!text_has_word(csv_cell(&results, 0, "flags"), "unchecked"));
}

Test(programs, only_a_wrong_output_counts_against_the_machine) {
    results_of("command = false", 1);
    expect_reply("archbench check run", 3, "has no result of own (it exited with status 1");
    results_of("command = echo done\nexpect = Done", 1);
    expect_reply("archbench check run", 3, "it never printed 'Done'");
    results_of("command = echo E=1" NUMBER "within = 0", 1);
    expect_reply("archbench check run", 1, "own on cpu gave a wrong result");
    results_of("command = mkdir once && echo right; true\nexpect = right", 1);
    expect_reply("archbench check run", 1, "own on cpu gave a wrong result");
}

Test(programs, a_card_on_which_it_fails_is_not_passed_over) {
    write_text("site.ini", "[own]\ndevice = gpu\ncommand = test $ARCHBENCH_DEVICE = card0\n");
    cr_expect_eq(shell(ON_CARDS).status, 1);
    expect_reply("archbench check run", 3, "has no result of own on card1");
}

Test(programs, it_starts_in_its_files_folder_and_is_told_its_device) {
    succeed("mkdir site tmp");
    write_text(
        "site/site.ini",
        "[own]\nprepare = touch $ARCHBENCH_SCRATCH/made\nversion = echo; echo own 2.1\n"
        "command = echo ${PWD##*/} $ARCHBENCH_DEVICE $ARCHBENCH_THREADS $OMP_NUM_THREADS \\\n"
        "   $ARCHBENCH_SIZE $(OMP_NUM_THREADS= nproc) $(ls $ARCHBENCH_SCRATCH)\n");
    succeed("TMPDIR=tmp archbench run --cases site/site.ini --threads 1 --quick --save" OPTIONS);
    cr_expect_str_eq(succeed("cat run/outputs/own/cpu/output.txt"), "site cpu 1 1 small 1 made\n");
    cr_expect_str_eq(machine_fact("run", "cpu.own.version"), "own 2.1");
    cr_expect_str_empty(succeed("ls tmp"));
}

Test(programs, a_launchers_ranks_get_one_thread_each) {
    need_program("mpirun");
    write_text("site.ini", "[own]\ncommand = mpirun --allow-run-as-root --oversubscribe -n 2 "
                           "printenv OMP_NUM_THREADS\n"
                           "expect = ^1\\n1\\n\n");
    succeed("archbench run --cases site.ini --size tiny" OPTIONS);
}

/* One leaves its session and its parent, and one will not be asked to end. */
#define TREE                                                                                       \
    "command = (setsid sh -c 'echo $$ >>pids; exec sleep 500' &); "                                \
    "sh -c 'trap \"\" TERM; echo $$ >>pids; exec sleep 500'"
#define ALL_HAVE_ENDED                                                                             \
    "! (for pid in $(cat pids); do test -e /proc/$pid && echo; done | grep -q '')"

Test(programs, the_time_limit_ends_every_process) {
    const struct csv_table results = results_of(TREE "\ntimeout = 2s", 1);
    expect_contains(csv_cell(&results, 0, "reason"), "time limit of 2 s");
    cr_expect_str_eq(succeed("wc -l <pids"), "2\n");
    succeed(ALL_HAVE_ENDED);
    write_text("site.ini", "[own]\ncommand = sleep 500\ntimeout = 1h\n");
    expect_reply("rm -r run; " RUN "--timeout 0.2", 1, "time limit of 0.2 s");
}

Test(programs, nothing_outlives_a_run_that_is_killed) {
    write_text("site.ini", "[own]\n" TREE "\n");
    succeed("mkdir tmp; touch pids; TMPDIR=tmp " RUN ">log 2>&1 & "
            "until [ $(wc -l <pids) = 2 ]; do sleep 0.05; done; kill -9 $!");
    succeed("for i in $(seq 600); do [ -z \"$(ls tmp)\" ] && exit; sleep 0.1; done; false");
    succeed(ALL_HAVE_ENDED);
}

Test(programs, a_server_from_prepare_lasts_for_the_row_and_kill_0_stays_inside) {
    results_of("prepare = sleep 500 & echo $! >pids\n"
               "command = kill -0 $(cat pids) && trap '' TERM && kill 0",
               0);
    succeed(ALL_HAVE_ENDED);
}

Test(programs, peak_memory_adds_up_its_processes) {
    const struct csv_table results =
        results_of("command = for i in 1 2; do dd if=/dev/zero bs=64M count=1 | "
                   "(head -c 1; test -e seen || sleep 1.5) & done; wait; touch seen",
                   0);
    const char *figure = strstr(csv_cell(&results, 0, "figures"), "peak_bytes=");
    double bytes = 0;
    cr_assert(figure && text_to_number(figure + strlen("peak_bytes="), &bytes));
    cr_expect(bytes > 128.0 * MIB && bytes < 180.0 * MIB, "%g", bytes);
}

Test(programs, counters_are_of_one_job) {
    write_text("site.ini", "[own]\ncommand = true\nwork = 10\nunit = cells\n");
    succeed("ARCHBENCH_PAPI=$STAND_INS/papi/libpapi.so " RUN
            "--counters PAPI_TOT_CYC,PAPI_TOT_INS");
    const struct csv_table counters = read_csv("run/counters.csv");
    cr_expect_eq(csv_cell_number(&counters, 0, "per_unit"), 100);
    const struct csv_table results = read_csv("run/results.csv");
    cr_expect_eq(csv_cell_number(&results, 0, "instructions_per_cycle"), 2.5);
}

Test(programs, a_cards_program_runs_on_each_in_turn_and_then_on_all) {
    write_text("site.ini", "[own]\ndevice = gpu\nexpect = ^card\nrate = (\\d+)$\nunit = x\n"
                           "command = sleep 0.01; echo $ARCHBENCH_DEVICE $ROCR_VISIBLE_DEVICES\n");
    shell("ROCR_VISIBLE_DEVICES=4,6 " ON_CARDS "--together");
    const struct csv_table results = read_csv("run/results.csv");
    const struct csv_table together = read_csv("run/together.csv");
    cr_assert(results.row_count == 2 && together.row_count == 3);
    for (size_t row = 0; row < 2; row++) {
        const double watts = 100 * ((double)row + 1);
        cr_expect_float_eq(csv_cell_number(&results, row, "rate"), row ? 6 : 4, 1e-9);
        cr_expect_str_eq(csv_cell(&results, row, "energy_source"), "nvml");
        cr_expect_eq(csv_cell_number(&results, row, "clock_hz"), 1e6 * (1500 + watts));
        cr_expect_geq(csv_cell_number(&together, row, "checks"), 4);
    }
    cr_expect_float_eq(csv_cell_number(&together, 2, "rate"), 10, 1e-9);
    expect_contains(shell("archbench check run").out, "all 4 rates follow from their samples");
}

Test(programs, an_idle_start_does_not_lower_the_power_of_a_printed_rate) {
    succeed("mkdir -p sys/bus/pci/devices/0000:01:00.0/hwmon/hwmon3 && ln -s $_ card");
    write_text("draw", "echo ${1}000000 >power; mv power card/power1_average");
    write_text("site.ini", "[own]\ndevice = gpu\nrate = (\\d+)\nunit = x\n"
                           "command = sleep 0.6; sh draw 400; sleep 2.5; sh draw 50; "
                           "echo 8\n");
    succeed("sh draw 50; archbench-cards run --cases site.ini --device card1 --counters none --out "
            "run" BRIEFLY);
    const struct csv_table results = read_csv("run/results.csv");
    cr_expect_eq(csv_cell_number(&results, 0, "watts"), 400);
    cr_expect_float_eq(csv_cell_number(&results, 0, "joules"), 50, 1e-9);
}

Test(programs, a_whole_nodes_power_has_its_cards) {
    write_text("site.ini", "[own]\ndevice = node\ncommand = sleep 0.01\n");
    succeed(ON_CARDS "--watts cpu=50,50");
    const struct csv_table results = read_csv("run/results.csv");
    cr_assert_eq(results.row_count, 1);
    cr_expect_float_eq(csv_cell_number(&results, 0, "watts"), 350, 90);
    cr_expect_str_eq(csv_cell(&results, 0, "energy_source"), "model");
}

Test(programs, without_a_card_its_program_is_skipped) {
    write_text("site.ini", "[own]\ndevice = gpu\ncommand = false\n");
    expect_refusal("run --device cpu --cases site.ini", "own cannot be measured: it runs on cards");
    const struct csv_table results =
        results_of("device = gpu\ncommand = false\nneeds = absent\n[other]\ncommand = true", 0);
    cr_expect_str_eq(csv_cell(&results, 0, "status"), "skipped");
    expect_reply("archbench check run", 3, "has no result of own");
}
