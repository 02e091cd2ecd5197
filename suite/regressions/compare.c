/* archbench compare */
#include "suite/regressions/causes.h"
#include "suite/regressions/comparison_tables.h"
#include "suite/regressions/criteria.h"
#include "suite/regressions/paired.h"

#include <stdlib.h>

enum {
    STRICT = FIRST_OWN_OPTION,
    MARKDOWN,
    CSV,
    JUNIT,
    BISECT,
    PAIRED,
    ROUNDS,
    BUDGET,
    OUT_FOLDER
};

/* git takes every other status below 128 for "bad". */
static enum exit_status refusal_for(char *const *command_line) {
    for (char *const *word = command_line; *word && !text_equal(*word, "--"); word++) {
        if (text_equal(*word, "--bisect"))
            return EXIT_BISECT_STOP;
    }
    return EXIT_BAD_INPUT;
}

/* A commit whose rows are broken says nothing of their speed. */
static enum exit_status status_for_git(const struct comparison *comparison,
                                       enum exit_status status) {
    const struct tally tally = comparison_tally(comparison);
    return tally.slower > 0                                     ? EXIT_BAD_RESULT
           : status == EXIT_OK && tally.cleared == tally.judged ? EXIT_OK
                                                                : EXIT_BISECT_SKIP;
}

static enum exit_status conclude(const struct arguments *arguments, struct comparison *comparison) {
    name_causes(comparison);
    const bool strict = option_is_given(arguments, STRICT);
    struct error summary;
    const enum exit_status status = comparison_status(comparison, strict, &summary);
    if (option_value(arguments, CSV))
        comparison_print_csv(comparison);
    else
        comparison_print(comparison, summary.message, option_is_given(arguments, MARKDOWN));
    if (option_value(arguments, CSV) && status != EXIT_OK)
        complain(status, &summary);
    struct error error;
    const char *junit = option_value(arguments, JUNIT);
    if (junit && !comparison_write_junit(comparison, strict, junit, &error))
        return complain(EXIT_BAD_INPUT, &error);
    return option_is_given(arguments, BISECT) ? status_for_git(comparison, status) : status;
}

static enum exit_status compare_builds(const struct arguments *arguments,
                                       struct criteria criteria) {
    const struct words *operands = &arguments->operands;
    struct error error = {
        "name two programs, as in `archbench compare --paired old/archbench new/archbench`"};
    if (operands->count < 2)
        return complain(EXIT_BAD_INPUT, &error);
    FOR_EACH (word, arguments->passed_on) {
        if (text_starts_with(*word, "--against"))
            return complain(EXIT_BAD_INPUT,
                            &(struct error){"give --paired or --against, not both"});
    }
    struct pairing pairing = {{operands->items[0], operands->items[1]},
                              operands->items + 2,
                              operands->count - 2,
                              &arguments->passed_on,
                              option_value(arguments, OUT_FOLDER),
                              (size_t)option_number(arguments, ROUNDS),
                              option_number(arguments, BUDGET),
                              criteria,
                              arguments->command};
    struct comparison comparison = {0};
    enum exit_status status = pairing_run(&pairing, &comparison, &error);
    const enum exit_status failure = !option_is_given(arguments, BISECT) ? status
                                     : pairing.only_new_failed           ? EXIT_BISECT_SKIP
                                                                         : EXIT_BISECT_STOP;
    status = status == EXIT_OK ? conclude(arguments, &comparison) : complain(failure, &error);
    free(comparison.items);
    stored_runs_free(&pairing.runs[0]);
    stored_runs_free(&pairing.runs[1]);
    return status;
}

static size_t damaged_runs;

static void count_damaged(const struct error *damage) {
    damaged_runs++;
    pass_over_damaged(damage);
}

static bool load(const struct arguments *arguments, struct stored_runs *baseline,
                 struct acceptances *acceptances, struct stored_runs *judged, struct error *error) {
    const struct words *operands = &arguments->operands;
    if (arguments->command)
        return FAIL(error, "a command is only for --paired; leave it out");
    if (arguments->passed_on.count > 0 || option_value(arguments, ROUNDS) ||
        option_value(arguments, BUDGET) || option_value(arguments, OUT_FOLDER))
        return FAIL(error, "%s is only for --paired; leave it out",
                    arguments->passed_on.count        ? arguments->passed_on.items[0]
                    : option_value(arguments, ROUNDS) ? "--rounds"
                    : option_value(arguments, BUDGET) ? "--budget"
                                                      : "--out");
    if (operands->count != 2)
        return FAIL(error, "name a baseline and a run, as in `archbench compare nightly tonight`");
    if (!stored_runs_add(baseline, operands->items[0], count_damaged, error) ||
        !stored_runs_are_dated(baseline, error) ||
        !acceptances_read(operands->items[0], acceptances, error) ||
        !stored_runs_add(judged, operands->items[1], NULL, error))
        return false;
    if (judged->count > 1)
        return FAIL(error, "%s holds %zu runs; name one of them, such as %s", operands->items[1],
                    judged->count, judged->items[judged->count - 1]->path);
    return true;
}

static enum exit_status compare_either_way(const struct arguments *arguments) {
    struct error error = {"give --csv or --markdown, not both"};
    const struct criteria criteria = criteria_of(arguments);
    if (option_value(arguments, CSV) && option_value(arguments, MARKDOWN))
        return complain(EXIT_BAD_INPUT, &error);
    if (option_value(arguments, PAIRED))
        return compare_builds(arguments, criteria);
    struct stored_runs baseline = {0};
    struct stored_runs judged = {0};
    struct acceptances acceptances = {0};
    enum exit_status status = EXIT_BAD_INPUT;
    if (!load(arguments, &baseline, &acceptances, &judged, &error)) {
        complain(status, &error);
    } else if (damaged_runs > 0 && baseline.count == 1 &&
               stored_same_folder(baseline.items[0]->path, judged.items[0]->path)) {
        error_set(&error, "nothing could be judged: every other run in %s is damaged",
                  arguments->operands.items[0]);
        status = complain(EXIT_UNDECIDED, &error);
    } else {
        struct comparison comparison =
            compare_runs(&baseline, &acceptances, judged.items[0], criteria);
        status = conclude(arguments, &comparison);
        free(comparison.items);
    }
    csv_free(&acceptances.table);
    stored_runs_free(&judged);
    stored_runs_free(&baseline);
    return status;
}

static enum exit_status compare(const struct arguments *arguments) {
    const enum exit_status status = compare_either_way(arguments);
    return status == EXIT_BAD_INPUT ? refusal_for(arguments->command_line)
           : status == EXIT_UNDECIDED && option_is_given(arguments, BISECT) ? EXIT_BISECT_SKIP
                                                                            : status;
}

const struct command compare_command = {
    .name = "compare",
    .operands = " BASELINE RUN",
    .summary =
        "Judge a run against an earlier one or a folder of them, or one build against another",
    .options =
        (const struct option[]){
            [THRESHOLD] = THRESHOLD_OPTION("the least change that counts (5; with --paired, 1.5)"),
            [METRIC] = METRIC_OPTION,
            [STRICT] = {"strict", NULL, "exit with 3 if any row is inconclusive"},
            [MARKDOWN] = {"markdown", NULL, "print Markdown"},
            [CSV] = {"csv", NULL, "print CSV"},
            [JUNIT] = {"junit", "FILE", "also write JUnit XML"},
            [BISECT] = {"bisect", NULL,
                        "exit as `git bisect run` wants: 0, 1, or 125 for undecided"},
            [PAIRED] = {"paired", NULL, "run two programs in turns, with run's cases and options"},
            [ROUNDS] = {"rounds", "N", "the most rounds of --paired (192)", OPTION_WHOLE, 192, 2,
                        1000},
            [BUDGET] = {"budget", "TIME", "after which --paired starts no round beyond six (15m)",
                        OPTION_DURATION, 900},
            [OUT_FOLDER] = {"out", "DIR",
                            "for the runs of --paired; by default a temporary folder"},
            {0}},
    .passes_on_to = "run",
    .takes_command = true,
    .examples = "  archbench compare nightly nightly/tonight --junit verdicts.xml\n"
                "  archbench compare --paired old/archbench build/archbench heat cmp --quick "
                "--device cpu\n"
                "  archbench compare --paired old/solver new/solver -- solver input.dat\n",
    .run = compare,
    .refusal_for = refusal_for,
};
