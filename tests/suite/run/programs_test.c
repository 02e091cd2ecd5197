/* Rows of a user's programs in the other commands. */
#include "base/text.h"
#include "tests/support/shell.h"

#include <string.h>

TestSuite(program_rows, IN_SCRATCH_FOLDER);

#define OPTIONS " --device cpu --counters none" BRIEFLY
#define WATER                                                                                      \
    "[water]\ncommand = echo ran >>\"$HOME/ran\"; echo $SPEED steps/s\nrate = (\\S+) "             \
    "steps/s\nunit = steps\n"

static void measure(const char *folder, int speed, const char *options) {
    succeed("HOME=$PWD SPEED=%d archbench run %s --label %s --out %s" OPTIONS, speed, options,
            folder, folder);
}

Test(program_rows, machines_are_ranked_on_a_mix_and_held_to_expectations) {
    write_text("site.ini",
               WATER "expect = steps\n[oil]\ncommand = echo 10\nrate = (\\d+)\nunit = GB\n");
    measure("slow", 100, "--cases site.ini");
    measure("fast", 400, "--cases site.ini");
    write_text("mix.csv", "case,weight\nwater,1\noil,1\n");
    const struct csv_table ranking = csv_from(0, "archbench rank slow fast --mix mix.csv --csv");
    cr_expect_float_eq(csv_cell_number(&ranking, row_with(&ranking, "name", "fast"), "score"), 1.6,
                       1e-9);
    expect_reply("archbench rank slow fast --mix mix.csv", 0, "water 50 %, oil (unchecked) 50 %");
    write_text("wanted.csv", "item,expected\nwater,0.3 ksteps/s\noil,9 GB/s\n");
    expect_reply("archbench check slow --expect wanted.csv", 1, "-66.7 % from the expected");
    cr_expect_neq(shell("archbench check fast --expect wanted.csv").status, 1);
    expect_reply("mkdir nodes; mv slow fast nodes; archbench fleet nodes --expect wanted.csv", 1,
                 "water");
}

Test(program_rows, rates_of_too_few_samples_tie_unless_they_are_far_apart) {
    write_text("site.ini", "[pause]\ncommand = sleep 0.2; echo $SPEED\nrate = (.+)\nunit = x\n");
    measure("a", 100, "--cases site.ini");
    measure("b", 103, "--cases site.ini");
    measure("c", 150, "--cases site.ini");
    const struct csv_table ranking = csv_from(0, "archbench rank a b c --csv");
    cr_expect_eq(csv_cell_number(&ranking, row_with(&ranking, "name", "c"), "place"), 1);
    cr_expect_eq(csv_cell_number(&ranking, row_with(&ranking, "name", "b"), "place"), 2);
    cr_expect_eq(csv_cell_number(&ranking, row_with(&ranking, "name", "a"), "place"), 2);
    expect_reply("archbench rank a b", 0, "10 % is assumed");
}

Test(program_rows, slow_rates_keep_their_digits_from_the_table_to_the_acceptance) {
    write_text("site.ini",
               "[md]\ncommand = echo 0.$SPEED\nrate = (.+)\nunit = ns/day\nexpect = 0\n"
               "[long]\ncommand = echo 0.$SPEED\nrate = (.+)\nunit = steps\nexpect = 0\n"
               "[some]\ncommand = echo 8.$SPEED\nrate = (.+)\nunit = Mcells\nexpect = 8\n");
    const char *table = succeed("SPEED=85 archbench run --cases site.ini --out offer" OPTIONS);
    expect_contains(table, "ns/day    0.850");
    expect_contains(table, "steps/h    3060");
    measure("delivery", 25, "--cases site.ini");
    succeed("archbench check offer --write-expect promised.csv");
    expect_contains(succeed("cat promised.csv"), "md,cpu,0.85000 ns/day");
    const char *said = shell("archbench check delivery --expect promised.csv").out;
    expect_contains(said, "0.25 ns/day, -70.6 % from the expected 0.85 ns/day");
    expect_contains(said, "900 steps/h, -70.6 %");
    expect_contains(said, "8.25 Mcells/s, -6.8 %");
}

Test(program_rows, a_loss_is_found_and_a_missing_check_is_told_everywhere) {
    need_program("gnuplot");
    write_text("site.ini", WATER "version = echo water $SPEED\n");
    for (int night = 0; night < 6; night++) {
        const char *folder = text_format("nightly/%d", night);
        measure(folder, night < 3 ? 200 : 80, "--cases site.ini --json b.json");
        succeed("sed -i 's/^started,.*/started,2030-01-0%dT00:00:00Z/' %s/machine.csv", night + 1,
                folder);
    }
    expect_reply("archbench compare nightly/0 nightly/5", 1,
                 "cpu.water.version: water 200 -> water 80");
    expect_reply("archbench compare nightly/0 nightly/5", 1, "water (unchecked)");
    expect_reply("archbench compare nightly/0 nightly/5 --csv", 1, "nothing checked its output");
    expect_reply("archbench history nightly --strict", 1, "water (unchecked)");
    expect_reply("archbench check nightly/0", 3, "its case has no check");
    expect_contains(succeed("cat b.json"), "unchecked");
    succeed("archbench report nightly/0");
    expect_contains(succeed("cat nightly/0/report.html"), "water (unchecked)");
    cr_expect_null(strstr(succeed("cat nightly/0/report.html"), "is valid"));
    expect_contains(succeed("cat nightly/0/report.html"), "Its command: echo ran &gt;&gt;");
}

Test(program_rows, two_builds_take_turns) {
    succeed("mkdir old new && echo 'echo old >>turns; echo 200' >old/app && "
            "echo 'echo new >>turns; echo 100' >new/app.2 && chmod +x */app*");
    write_text("site.ini",
               "[own]\ncommand = env build/app in\nrate = (\\d+)\nunit = x\nneeds = build/app\n");
    expect_reply("archbench compare --paired old/app new/app.2 --cases site.ini --rounds 2 "
                 "--device cpu --out a",
                 1, "-50.0 %");
    cr_expect_str_eq(succeed("uniq -c turns | awk '$1 > 2'"), "");
    expect_reply("archbench compare --paired old/app new/app.2 --device cpu --out b -- echo other",
                 2, "echo has no word 'app' or 'app.2'");
    expect_contains(shell("rm turns; archbench compare --paired old/app new/app.2 --rounds 2 "
                          "--device cpu --out c -- app")
                        .out,
                    "app (unchecked)");
    cr_expect_str_eq(succeed("grep -c old turns"), succeed("grep -c new turns"));
}

Test(program_rows, rules_carry_the_cases_and_their_inputs) {
    succeed("mkdir buyer && echo H2O >buyer/water.in");
    write_text("buyer/rules.txt", "[Tender 2031]\nRuns = 2\nsize = tiny\n\n" WATER
                                  "expect = steps\ninputs = water.in\n");
    succeed("cp -r buyer vendor && cp -r buyer eased && echo H >eased/water.in");
    measure("good", 100, "--rules vendor/rules.txt");
    measure("bad", 100, "--rules eased/rules.txt");
    succeed("rm ran");
    expect_contains(shell("HOME=$PWD archbench check good --rules buyer/rules.txt").out,
                    "2 complete runs of one attempt");
    expect_reply("archbench check bad --rules buyer/rules.txt", 1,
                 "ran it on the input 'water.in ");
    write_text("mix.csv", "case,weight\nwater,1\n");
    expect_reply("archbench rank good bad --mix mix.csv", 3, "(run with the input 'water.in ");

    /* With its hash in the rules, the buyer needs no copy and the vendor is told at once. */
    const struct csv_table results = read_csv("good/run-1/results.csv");
    succeed("sed -i 's/water.in/&:%s/' */rules.txt && rm buyer/water.in",
            csv_cell(&results, 0, "input") + strlen("water.in "));
    const struct reply again = shell("archbench check good --rules buyer/rules.txt");
    cr_expect_neq(again.status, 1, "%s", again.out);
    expect_contains(again.out, "every run has all 1");
    expect_refusal("run --rules eased/rules.txt", "get the right file");
    succeed("test ! -e ran");
}

Test(program_rows, a_folder_alone_never_runs_anything) {
    static const char *const ways[] = {"--cases site.ini", "--rules rules.txt", "-- sh job.sh"};
    write_text("site.ini", WATER);
    write_text("rules.txt", "runs = 1\n" WATER);
    write_text("job.sh", "echo ran >>ran");
    for (size_t i = 0; i < 3; i++) {
        succeed("rm -rf run; HOME=$PWD SPEED=1 archbench run --out run" OPTIONS "%s", ways[i]);
        succeed("rm ran; cd run; cd run-1; sed -i '/^ended,/d' machine.csv; sed -i '2,$d' "
                "results.csv progress.csv");
        shell("export HOME=$PWD; archbench check run; archbench report run; archbench rank run; "
              "archbench history run; archbench fleet run; archbench compare run run");
        expect_reply("HOME=$PWD archbench run --resume run", 2,
                     text_format("--sample-time 0 %s", ways[i]));
        expect_reply("HOME=$PWD archbench run --resume run -- true", 2, "leave out the rest");
        succeed("test ! -e ran");
        succeed("HOME=$PWD SPEED=1 archbench run --resume run" OPTIONS "%s && test -e ran",
                ways[i]);
    }
}

Test(program_rows, a_folder_alone_overwrites_no_file_of_the_users) {
    succeed("archbench run heat --size tiny --json notes --out run" OPTIONS);
    succeed("cp notes whole; for bytes in 0 5 100; do truncate -s $bytes notes && "
            "archbench run --resume run && cmp notes whole || exit; done; echo mine >notes");
    expect_reply("archbench run --resume run", 2, "would overwrite notes");
    cr_expect_str_eq(succeed("cat notes"), "mine\n");
}
