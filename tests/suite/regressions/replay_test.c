/* Rounds that `run --against` recorded on real machines. */
#include "base/files.h"
#include "base/text.h"
#include "harness/record/schema.h"
#include "tests/support/made_runs.h"
#include "tests/support/shell.h"

#include <math.h>
#include <string.h>

TestSuite(replay, IN_SCRATCH_FOLDER);

struct recording {
    struct csv_table table;
    const char *device;
};

static struct recording recording_of(const char *name, const char *device) {
    succeed("cp \"$SOURCE/tests/suite/regressions/recorded/%s.csv\" .", name);
    return (struct recording){read_csv(text_format("%s.csv", name)), device};
}

static struct stored_row round_of(const struct recording *recording, size_t line, double factor) {
    const struct csv_table *table = &recording->table;
    struct stored_row row = blank_row;
    row.name = csv_cell(table, line, "case");
    row.device = row.device_id = recording->device;
    row.variant = "tuned";
    row.kind = "result";
    row.row = text_equal(row.name, csv_cell(table, 0, "case")) ? 1 : 2;
    row.samples = csv_cell_number(table, line, "samples");
    row.rate = factor * csv_cell_number(table, line, "rate");
    row.rate_low = factor * csv_cell_number(table, line, "rate_low");
    row.rate_high = factor * csv_cell_number(table, line, "rate_high");
#define READ(type, member, unit, meaning) row.member = csv_cell_number(table, line, #member);
    YARDSTICK_COLUMNS(READ)
    return row;
}

/* Each case's first round is its result. */
static void replay(const struct recording *recording, const char *run, int day, const char *path,
                   double factor) {
    MAKE_RUN(path, .day = day, .facts = "virtual,yes\nagainst,baseline\n");
    FILE *results = fopen(path_join(path, "results.csv"), "we");
    FILE *rounds = fopen(path_join(path, "rounds.csv"), "we");
    cr_assert(results && rounds);
    line_write(results, RUN_RESULTS, NULL);
    line_write(rounds, RUN_ROUNDS, NULL);
    const char *seen = "";
    for (size_t line = 0; line < recording->table.row_count; line++) {
        if (!text_equal(csv_cell(&recording->table, line, "run"), run))
            continue;
        const struct stored_row row = round_of(recording, line, factor);
        const bool is_first = !text_has_word(seen, row.name);
        line_write(is_first ? results : rounds, is_first ? RUN_RESULTS : RUN_ROUNDS, &row);
        seen = is_first ? text_format("%s %s", seen, row.name) : seen;
    }
    fclose(results);
    fclose(rounds);
}

static const char *slower_tonight(void) {
    const struct reply reply =
        shell("archbench compare baseline tonight --csv | grep ,slower, | cut -d, -f1");
    return text_trimmed(reply.out);
}

static const char *night(int number) {
    return text_format("nights/%d", number);
}

/* The runs are of one day. Their mean rates span 40 %, and the host has states that no straight
 * line fits. */
Test(replay, two_shared_cores_raise_no_alarm_and_show_a_loss_of_a_tenth) {
    const struct recording recording = recording_of("shared-cores", "cpu");
    size_t found = 0;
    for (int day = 10; day < 30; day++) {
        for (int i = 0; i < 10; i++)
            replay(&recording, night(i * day / 10), 0, text_format("baseline/%d", i), 1);
        replay(&recording, night(day), 0, "tonight", 1);
        cr_expect_str_empty(slower_tonight(), "night %d", day);
        replay(&recording, night(day), 0, "tonight", 1 / 1.1);
        found += text_equal(slower_tonight(), "mjpeg");
    }
    cr_expect_geq(found, 18);
}

Test(replay, a_card_shows_a_loss_of_two_percent_against_one_run) {
    const struct recording recording = recording_of("h100", "cuda0");
    replay(&recording, night(0), 0, "baseline", 1);
    for (int day = 1; day <= 30; day++) {
        replay(&recording, night(day), day, "tonight", 1);
        cr_expect_str_empty(slower_tonight(), "night %d", day);
    }
    for (int i = 1; i <= 10; i++) {
        replay(&recording, text_format("slowed/%d", i), i, "tonight", 1);
        cr_expect_str_eq(slower_tonight(), i % 2 ? "mandelbrot" : "heat");
    }
}
