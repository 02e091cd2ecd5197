/* The pages as a browser shows them. */
#include "base/text.h"
#include "tests/support/made_runs.h"
#include "tests/support/shell.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

TestSuite(page, IN_SCRATCH_FOLDER);

#define CHROMIUM                                                                                   \
    "HOME=$PWD TMPDIR=$PWD timeout 300 chromium --headless --no-sandbox --disable-gpu "            \
    "--disable-dev-shm-usage --disable-background-networking "

/* The lines of probe.html, none of which may be a fault. */
static const char *look_at(const char *page) {
    need_program("gnuplot");
    need_program("chromium");
    const char *seen =
        succeed("set -o pipefail; " CHROMIUM "--allow-file-access-from-files --dump-dom "
                "\"file://$SOURCE/tests/plots/probe.html?$PWD/%s\" | "
                "sed -n '/<pre id=.found.>/,/<.pre>/ { s/&lt;/</g; s/&gt;/>/g; s/&amp;/\\&/g; p }'",
                page);
    expect_contains(seen, "\nexamined\n");
    for (const char *fault = seen; (fault = strstr(fault + 1, "\nFAULT|"));)
        cr_expect_fail("%.*s", (int)strcspn(fault + 1, "\n"), fault + 1);
    return seen;
}

/* A cell such as "3.41 Gcells/s" must be the value, to the digits that it shows. */
static void expect_figure(const char *line, int column, double value) {
    const char *cell = line;
    for (int i = 0; i < column; i++)
        cell += strcspn(cell, "|") + 1;
    char *unit = NULL;
    double shown = strtod(cell, &unit);
    static const char *const prefixes[] = {" n", " u", " m", "none", " k", " M", " G", " T"};
    for (int i = 0; i < 8; i++)
        shown *= text_starts_with(unit, prefixes[i]) ? pow(1000, i - 3) : 1;
    cr_expect(text_starts_with(unit, " %") ? fabs(shown - 100 * value) <= 0.501
                                           : fabs(shown - value) <= 0.00501 * value,
              "column %d should be %g in %.200s", column, value, line);
}

Test(page, its_figures_are_those_of_the_csv_files) {
    shrink_the_machine();
    cr_assert_eq(
        shell(
            "archbench-cards run heat mandelbrot rtm-iso --variant all --size tiny --sweep threads "
            "--device cpu,card0 --tune-time 0 --sample-time 0 --out run")
            .status,
        0);
    const char *seen = look_at("run/report.html");
    const struct csv_table results = read_csv("run/results.csv");
    for (size_t row = 0; row < results.row_count; row++) {
        if (*csv_cell(&results, row, "sweep"))
            continue;
        const char *start =
            text_format("\ncase-%s|%s|%s|", csv_cell(&results, row, "case"),
                        csv_cell(&results, row, "device"), csv_cell(&results, row, "variant"));
        const char *line = strstr(seen, start);
        cr_assert(line, "the page lacks %s", start);
        static const char *const columns[] = {
            [4] = "rate", [6] = "roof_fraction", "total_seconds", "joules", "error", "tolerance"};
        for (int i = 0; i <= 10; i++) {
            if (columns[i])
                expect_figure(line, i, csv_cell_number(&results, row, columns[i]));
        }
    }
    expect_contains(seen, "text|Every result is valid");
    expect_contains(seen, " (estimate)|");
    expect_contains(seen, "photo|case-mandelbrot");
    expect_contains(seen, "text|archbench run heat mandelbrot rtm-iso --variant all");
    succeed("cd run/plots && for chart in rates roof-share roofline-cpu roofline-card0 energy "
            "ladder; do "
            "ls $chart.svg $chart.gp $chart.dat || exit; done; ls kernels*.svg timeline*.svg");
}

static double size_in(const char *seen, const char *screen, int place) {
    const char *next = strstr(seen, text_format("\nsize|%s|", screen));
    cr_assert(next);
    for (int i = 0; i < 2 + place; i++)
        next += strcspn(next, "|") + 1;
    return strtod(next, NULL);
}

Test(page, a_whole_run_opens_short_with_its_verdict_first_and_prints_on_one_sheet) {
    succeed("cp -r \"$SOURCE/results/reference/h100-host\" run && archbench report run");
    const char *seen = look_at("run/report.html");
    expect_contains(seen, "\ntext|archbench report: H100 with a 16-core Xeon\ntext|Healthy: ");
    expect_contains(seen, "\noverview|||cpu|cuda0\n");
    expect_contains(seen, "\noverview|heat|Gcells/s|17.4|379\n");
    expect_contains(seen, "\noverview|index||1.00|1.00\n");
    cr_expect(!strstr(seen, "far below"));
    cr_expect_lt(size_in(seen, "desk", 0), 5000);
    cr_expect_lt(size_in(seen, "desk", 1), 900);
    cr_expect_lt(size_in(seen, "phone", 0), 5000);
    cr_expect_str_eq(
        succeed(CHROMIUM
                "--print-to-pdf=run.pdf run/report.html >&2 && grep -ac '/Type /Page$' run.pdf"),
        "1\n");
}

#define LONG_NAME                                                                                  \
    "MAMMOTH WORKSTATION GPU WITH A VERY LONG MARKETING NAME 192GB HBM3e Max-Q Edition"

static void make_crowd(const char *path, const char *label, int day, double pace) {
    static const char *const devices[] = {"cpu",   "cuda0",   "cuda1",   "cuda2",
                                          "cuda3", "opencl4", "opencl5", "opencl6"};
    static const char *const cases[] = {"heat", "mandelbrot-f64", "rtm-iso"};
    struct made_run run = {
        path, .label = label, .day = day, .spread = 0.05,
        .ceilings = {{"copy", 3e12, "cuda0", LONG_NAME}, {"fp32", 6e13, "cuda0", LONG_NAME}}};
    for (size_t i = 0; i < 24; i++)
        run.rows[i] = (struct made_row){cases[i / 8],
                                        pace * 4e11 / pow(3, (double)((i + i / 8) % 8)),
                                        devices[i % 8],
                                        LONG_NAME,
                                        .transfer_seconds = 0.01,
                                        .watts = 700};
    make_run(&run);
}

Test(page, eight_long_names_and_a_thousandfold_range_stay_legible) {
    make_crowd("a", LONG_NAME, 0, 1);
    succeed("archbench report a");
    const char *seen = look_at("a/report.html");
    expect_contains(seen, "winners|heat|cpu wins at 400 Gcells/s, 3.00 times as fast as cuda0.");
    expect_contains(seen, "|183 Mcells/s|");
    make_crowd("b", LONG_NAME "s", 0, 1e-3);
    succeed("archbench report a b --out both");
    look_at("both/report.html");
}

Test(page, rankings_and_histories_stay_legible) {
    make_crowd("a", LONG_NAME, 0, 1);
    make_crowd("b", "b", 0, 1e-3);
    write_text("prices.csv", "name,price,watts\n" LONG_NAME ",$9000000,9000\nb,$900,90\n");
    succeed("archbench rank a b --prices prices.csv --electricity 0.2 --budget 50M --out choice");
    expect_contains(look_at("choice/ranking.html"), "\nchart|");
    for (int day = 0; day < 12; day++) {
        const char *path = text_format("nights/%d", day);
        make_crowd(path, LONG_NAME, 3 * day, day < 7 ? 1 : 0.7);
    }
    succeed("archbench history nights");
    expect_contains(look_at("nights/history.html"), "\nchart|");
}

#define AWKWARD "='a' \"b\" `touch ran` <script>&x_{1}\\"

Test(page, text_stays_text) {
    MAKE_RUN("run",
             {{"heat", 1e9, .device_name = "`touch ran`'<i>_a"}, {AWKWARD, 1e9, "<b>", AWKWARD}},
             .label = AWKWARD "\n'; system('touch ran'); '");
    succeed("archbench report run && archbench rank run --out run && archbench history run");
    const char *seen = look_at("run/report.html");
    expect_contains(seen, "text|archbench report: " AWKWARD);
    expect_contains(seen, "|cpu `touch ran`'<i>_a|");
    expect_contains(look_at("run/ranking.html"), AWKWARD);
    look_at("run/history.html");
    cr_expect_str_empty(succeed("find . -name ran"));
    expect_contains(succeed("cat run/ranking.csv"), "\n\"'='a'");
}
