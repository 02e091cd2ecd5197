/* archbench check */
#include "base/list.h"
#include "base/sizes.h"
#include "suite/health/judge.h"
#include "suite/tender/audit.h"
#include "suite/terminal/command.h"
#include "suite/terminal/table.h"

#include <stdarg.h>
#include <stdlib.h>

enum { RULES, PROGRAM, EXPECT, MARGIN, WRITE_EXPECT, CSV };

void audit_add(struct audit *audit, enum audit_mark mark, const char *subject, const char *format,
               ...) {
    struct audit_line *line = LIST_ADD(*audit);
    line->mark = mark;
    audit->failures += mark == MARK_FAIL;
    audit->unknowns += mark == MARK_UNKNOWN;
    line->subject = subject;
    va_list arguments;
    va_start(arguments, format);
    line->finding = text_vformat(format, arguments);
    va_end(arguments);
}

/* Where the question is a tender's, the machine fails it by a fault alone. */
static void audit_health(struct audit *audit, const struct health *health, bool is_the_question) {
    static const enum audit_mark marks[] = {[SEVERITY_UNCHECKED] = MARK_NOTE,
                                            [SEVERITY_PASS] = MARK_PASS,
                                            [SEVERITY_NOTE] = MARK_NOTE,
                                            [SEVERITY_UNKNOWN] = MARK_UNKNOWN,
                                            [SEVERITY_FAULT] = MARK_FAIL};
    FOR_EACH (finding, *health) {
        const enum audit_mark mark = marks[finding->severity];
        if (!finding->is_of_rows || mark == MARK_PASS)
            audit_add(audit, mark == MARK_UNKNOWN && !is_the_question ? MARK_NOTE : mark,
                      text_format("%s %s", finding->part, finding->check), "%s%s",
                      finding->severity == SEVERITY_UNCHECKED ? "not checked: " : "",
                      finding_text(finding));
    }
    if (text_is_set(health->fraction))
        audit_add(audit, MARK_NOTE, "the machine", "only a part was measured: %s",
                  health->fraction);
}

static void print_audit(const struct audit *audit, const struct health *health, bool as_csv) {
    if (!as_csv) {
        /* A reader may stop at the first word, so only a check that passes opens with "Healthy". */
        if (health_verdict(health) == SEVERITY_PASS && audit->failures + audit->unknowns > 0)
            printf("%s: see the lines marked %s.\n", audit->failures ? "Failed" : "Not known",
                   audit->failures ? "FAIL" : "not known");
        health_print(health, SIZE_MAX);
        putchar('\n');
    }
    static const char *const marks[] = {"pass", "note", "FAIL", "not known"};
    static const struct column columns[] = {{"result"}, {"check"}, {"finding"}};
    struct table table = {columns, COUNT_OF(columns)};
    for (size_t i = 0; i < audit->count; i++) {
        table_add(&table, "%s", marks[audit->items[i].mark]);
        table_add(&table, "%s", audit->items[i].subject);
        table_add(&table, "%s", audit->items[i].finding);
    }
    table_finish(&table, as_csv);
    if (!as_csv && audit->failures > 0)
        printf("\nFailed: %zu of the lines above.\n", audit->failures);
    else if (!as_csv && audit->unknowns > 0)
        printf("\nNot known: %zu of the lines above.\n", audit->unknowns);
    else if (!as_csv)
        printf("\nPassed.\n");
}

static bool examine(const struct arguments *arguments, struct audit *audit,
                    const struct health *health, struct error *error) {
    const char *rules_path = option_value(arguments, RULES);
    const char *expect = option_value(arguments, EXPECT);
    const char *write = option_value(arguments, WRITE_EXPECT);
    const struct stored_runs *runs = audit->runs;
    const double margin = option_number(arguments, MARGIN);
    for (size_t i = 0; i < runs->count; i++) {
        if (!text_equal(runs->items[i]->name, runs->items[0]->name))
            return FAIL(error, "%s and %s are runs of different machines; check one at a time",
                        runs->items[0]->path, runs->items[i]->path);
    }
    if (!rules_path && option_value(arguments, PROGRAM))
        return FAIL(error, "--program belongs to --rules; name the rules too");
    struct rules rules;
    if ((rules_path && !(rules_read(rules_path, &rules, error) &&
                         audit_rules(audit, &rules, option_value(arguments, PROGRAM), error))) ||
        !audit_samples(audit, error) ||
        (expect && !audit_expectations(audit, expect, margin / 100, error)))
        return false;
    audit_soundness(audit, expect ? MARK_FAIL : MARK_UNKNOWN);
    audit_health(audit, health, !rules_path && !expect && !write);
    if (write && audit->failures + audit->unknowns > 0)
        audit_add(audit, MARK_NOTE, "expectations",
                  "%s was not written: only a run that passes can be promised", write);
    return !write || audit->failures + audit->unknowns > 0 ||
           audit_write_expectations(audit, write, margin / 100, error);
}

static enum exit_status check(const struct arguments *arguments) {
    struct error error = {"name a run, as in `archbench check results/HOST/TIME`"};
    struct stored_runs runs = {0};
    struct audit audit = {&runs};
    bool sound = arguments->operands.count > 0;
    for (size_t i = 0; sound && i < arguments->operands.count; i++)
        sound = stored_runs_add(&runs, arguments->operands.items[i], NULL, &error);
    struct norms norms;
    sound = (norms_read(&norms) || FAIL(&error, "%s", norms.trouble.message)) && sound;
    const struct health health = health_judge(&runs, &norms);
    sound = sound && examine(arguments, &audit, &health, &error);
    if (sound)
        print_audit(&audit, &health, option_is_given(arguments, CSV));
    free(health.items);
    norms_free(&norms);
    free(audit.items);
    stored_runs_free(&runs);
    return !sound               ? complain(EXIT_BAD_INPUT, &error)
           : audit.failures > 0 ? EXIT_BAD_RESULT
           : audit.unknowns > 0 ? EXIT_UNDECIDED
                                : EXIT_OK;
}

const struct command check_command = {
    .name = "check",
    .operands = " RUN",
    .summary =
        "Say whether a machine is healthy, and whether it meets a tender's rules or a promise",
    .options =
        (const struct option[]){
            [RULES] = {"rules", "FILE", "the rules that it had to follow"},
            [PROGRAM] = {"program", "FILE", "the program that was sent; by default this one"},
            [EXPECT] = {"expect", "FILE", "least rates and required facts"},
            [MARGIN] = {"margin", "PERCENT", "by which a rate may fall short (5)", OPTION_PERCENT,
                        5, 0, 99},
            [WRITE_EXPECT] = {"write-expect", "FILE", "write such a file from this run"},
            [CSV] = {"csv", NULL, "print CSV"},
            {0}},
    .examples = "  archbench check results/node7/20300131T235900Z\n"
                "  archbench check offer-a --rules rules.txt --write-expect promised.csv\n"
                "  archbench check delivery --expect promised.csv --margin 3\n",
    .run = check,
};
