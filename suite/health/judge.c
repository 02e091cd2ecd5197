#include "suite/health/judge.h"

#include "base/near.h"
#include "harness/record/references.h"
#include "harness/record/soundness.h"
#include "suite/health/checks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool norms_read(struct norms *norms) {
    *norms = (struct norms){0};
    struct error error;
    const bool read =
        parts_read(&norms->parts, &error) && stored_references_add(&norms->references, &error);
    norms->trouble.message = read ? "" : error.message;
    return read;
}

void norms_free(struct norms *norms) {
    stored_runs_free(&norms->references);
    free(norms->parts.items);
}

static void check_rows(const struct subject *subject) {
    struct finding finding = {SEVERITY_PASS, subject->device->handle, "results",
                              .is_of_rows = true};
    size_t right = 0;
    size_t faulty = 0;
    FOR_EVERY_ROW (row, subject->run) {
        struct error reason;
        const bool is_faulty = row_is_on(row, subject->device) && row_is_faulty(row, &reason);
        right += row_is_on(row, subject->device) && row->ok && !row_has(row, FLAG_UNCHECKED);
        if (row_is_on(row, subject->device) && row->file == RUN_RESULTS &&
            row_has(row, FLAG_UNCHECKED))
            subject_find(subject, SEVERITY_UNCHECKED, text_format("the output of %s", row->name),
                         NULL, "its case has no check");
        if (is_faulty && faulty == 0)
            finding.advice =
                row_is_of_program(row) && row->status == STATUS_INVALID
                    ? "Read its output; if the case and the program are right, try other hardware"
                    : "Run it again; if that repeats, try another driver, and then other hardware";
        if (is_faulty && faulty++ == 0)
            finding.evidence =
                text_format("%s on %s %s: %s", row->name, row->device,
                            row->status == STATUS_INVALID ? "gave a wrong result"
                            : row->status == STATUS_ERROR ? "failed"
                                                          : "under the whole node's load",
                            reason.message);
    }
    if (faulty > 1)
        text_add(&finding.evidence, "; ", "and %zu more", faulty - 1);
    if (faulty > 0)
        finding.severity = SEVERITY_FAULT;
    else
        finding.evidence = text_format("all %zu match their references", right);
    if (right + faulty > 0)
        health_add(subject->health, finding);
}

static bool was_judged(const struct subject *subject, const char *check) {
    FOR_EACH (finding, *subject->health) {
        if (text_equal(finding->part, subject->device->handle) &&
            text_equal(finding->check, check) && finding->severity != SEVERITY_UNCHECKED)
            return true;
    }
    return false;
}

/* A CPU's cores and nodes are norms for each other. A lone card needs one from outside. */
static void note_missing_norms(const struct subject *subject) {
    const char *lack =
        subject_was_busy(subject) ? "the host was busy"
        : subject_is_cpu(subject) && subject->sheet
            ? text_format("the data sheet of %s is for a whole real machine, and there is no "
                          "reference run of it as it ran here",
                          subject->device->name)
            : text_format("there is no data sheet or reference run of %s%s", subject->device->name,
                          subject_is_cpu(subject) ? " as it ran here" : "");
    bool measured = false;
    bool judged = was_judged(subject, "cases");
    for (enum ability ability = 0; ability < ABILITY_COUNT; ability++) {
        const struct stored_row *row = subject_ceiling(subject, ability);
        measured |= row != NULL;
        judged |= ability != ABILITY_TRANSFERS && was_judged(subject, abilities[ability].check);
        if (row)
            health_add(subject->health,
                       (struct finding){SEVERITY_UNCHECKED, subject->device->handle,
                                        abilities[ability].check, lack, NULL, row->rate, NAN,
                                        row->unit});
    }
    if (!measured && !judged)
        subject_find(subject, SEVERITY_UNKNOWN, "speed", "archbench run ceilings measures them",
                     "the run has no ceilings to judge it by");
    else if (!judged && !subject_is_cpu(subject))
        subject_find(subject, SEVERITY_UNKNOWN, "speed",
                     "Add either to your site's folder, as docs/health.md shows", "%s", lack);
}

/* Whoever narrowed the run, the user or a launcher. A rank knows only its own share. */
static const char *fraction_of(const struct stored_run *run) {
    const char *text = "";
    if (*stored_fact(run, "mpi.ranks"))
        return text;
    const double threads = stored_fact_number(run, "cpu.threads");
    const double all = fmax(stored_fact_number(run, "online_processors"),
                            stored_fact_number(run, "cpu.hardware_threads"));
    if (threads < all && run_has_measured(run, "cpu"))
        text = text_format("%.0f of its %.0f processors", threads, all);
    else if (threads > 0 && !run_has_measured(run, "cpu"))
        text = "not its CPU";
    struct names left_out = {0};
    FOR_EACH (fact, run->facts) {
        const size_t scope = strcspn(fact->key, ".");
        if (!text_equal(fact->key + scope, ".id") || text_equal(fact->value, "cpu") ||
            run_has_measured(run, fact->value) || names_find(&left_out, fact->value))
            continue;
        names_add(&left_out, fact->value);
        text_add(&text, ", ", "not %.*s", (int)scope, fact->key);
    }
    free(left_out.items);
    return text;
}

static void judge_run(const struct stored_run *run, const struct norms *norms,
                      struct health *health) {
    struct error lack;
    if (run_is_incomplete(run, &lack))
        health_add(health,
                   (struct finding){SEVERITY_UNKNOWN, "the run", "rows", lack.message,
                                    run->finished ? NULL : "archbench run --resume finishes it",
                                    .is_of_rows = true});
    bool any = false;
    FOR_EACH (device, run->devices) {
        if (!device_is_physical(run, device))
            continue;
        any = true;
        /* A slice may bear the name of its whole card. */
        const bool is_slice = *stored_device_fact(run, device->handle, "slice");
        const struct subject subject = {
            run, device, is_slice ? NULL : part_named(&norms->parts, device->name), health};
        check_rows(&subject);
        check_counts(&subject);
        (subject_is_cpu(&subject) ? check_cpu : check_card)(&subject);
        check_against_peers(&subject, &norms->references);
        note_missing_norms(&subject);
    }
    /* The host's memory serves the cards too. */
    if (!run_has_measured(run, "cpu") && *stored_fact(run, "cpu.before.ecc_corrected"))
        check_counts(
            &(struct subject){run, &(struct stored_device){"cpu", "", "cpu"}, NULL, health});
    if (!any)
        health_add(health,
                   (struct finding){SEVERITY_UNKNOWN, "the run", "devices",
                                    "it measured no CPU or card as such", "Leave out --device"});
    health->fraction = fraction_of(run);
}

struct health health_judge(const struct stored_runs *runs, const struct norms *norms) {
    struct health health = {0};
    if (text_is_set(norms->trouble.message))
        health_add(&health,
                   (struct finding){SEVERITY_UNKNOWN, "the site", "files", norms->trouble.message});
    FOR_EACH (run, *runs)
        judge_run(*run, norms, &health);
    return health;
}
