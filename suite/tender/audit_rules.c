/* Whether a submission followed the rules. */
#include "suite/tender/audit.h"

#include "base/build_info.h"
#include "base/library.h"
#include "harness/machine/identity.h"
#include "harness/record/soundness.h"
#include "suite/tender/offers.h"

#include <string.h>

/* machine.csv names every device that was found, whether it ran or not. */
static void note_idle_devices(struct audit *audit, const struct stored_run *run) {
    FOR_EACH (fact, run->facts) {
        const char *key = fact->key;
        const char *handle = text_format("%.*s", (int)strcspn(key, "."), key);
        const char *id = stored_device_fact(run, handle, "id");
        bool ran = !text_equal(key + strlen(handle), ".id") ||
                   (text_equal(id, "cpu") && !text_equal(handle, "cpu"));
        FOR_EACH (row, run->results)
            ran |= text_equal(row->device, handle) ||
                   (*id && text_equal(row->device_id, id) && !row_is_emulated(row));
        if (!ran)
            audit_add(audit, MARK_NOTE, "devices", "%s leaves out %s (%s)", run->path, handle,
                      stored_device_fact(run, handle, "name"));
    }
}

static void check_runs(struct audit *audit, const struct rules *rules) {
    const struct stored_runs *runs = audit->runs;
    const size_t failures = audit->failures;
    if (runs->count != rules->runs)
        audit_add(audit, MARK_FAIL, "runs", "the rules ask for %zu, and there are %zu", rules->runs,
                  runs->count);
    for (size_t i = 0; i < runs->count; i++) {
        const struct stored_run *run = runs->items[i];
        if (!*stored_fact(run, "rules_hash"))
            audit_add(audit, MARK_FAIL, "rules", "%s was not made with --rules", run->path);
        else if (!text_equal(stored_fact(run, "rules_hash"), rules_hash(rules)))
            audit_add(audit, MARK_FAIL, "rules", "%s followed other rules: %s", run->path,
                      stored_fact(run, "rules"));
        if (!run->finished)
            audit_add(audit, MARK_FAIL, "runs", "%s is unfinished", run->path);
        else if (run_burn_in_seconds(run) < 0.8 * rules->duration_seconds)
            audit_add(audit, MARK_FAIL, "burn-in", "%s loaded a device for only %s of the %s",
                      run->path, text_duration(run_burn_in_seconds(run)),
                      text_duration(rules->duration_seconds));
        if (!text_equal(stored_fact(run, "rules_batch"),
                        stored_fact(runs->items[0], "rules_batch")))
            audit_add(audit, MARK_FAIL, "runs", "%s is from another attempt than %s", run->path,
                      runs->items[0]->path);
        for (size_t j = 0; j < i && *stored_fact(run, "rules_run"); j++) {
            if (text_equal(stored_fact(run, "rules_run"), stored_fact(runs->items[j], "rules_run")))
                audit_add(audit, MARK_FAIL, "runs", "%s and %s are both run %s",
                          runs->items[j]->path, run->path, stored_fact(run, "rules_run"));
        }
        note_idle_devices(audit, run);
        if (run->ceilings.count == 0)
            audit_add(audit, MARK_NOTE, "runs", "%s has no ceilings", run->path);
    }
    if (audit->failures == failures)
        audit_add(audit, MARK_PASS, "rules",
                  "%zu complete run%s of one attempt, under these rules (%s)", runs->count,
                  runs->count > 1 ? "s" : "", rules_hash(rules));
}

/* The bundle's program is linked apart from the build's, and lies beside it. */
static bool is_right_program(const char *hash, const struct rules *rules, const char *sent) {
    if (text_is_set(rules->program) || *sent)
        return text_equal(hash, *sent ? sent : rules->program);
    return *hash &&
           (text_equal(hash, program_hash(NULL)) ||
            text_equal(hash, program_hash(path_join(program_folder(), "archbench_bundled"))));
}

static void check_program(struct audit *audit, const struct rules *rules, const char *sent) {
    const size_t failures = audit->failures;
    const bool named = *sent || text_is_set(rules->program);
    for (size_t i = 0; i < audit->runs->count && audit->failures == failures; i++) {
        const struct stored_run *run = audit->runs->items[i];
        const bool same_kernels = text_equal(stored_fact(run, "kernels_hash"), kernels_hash());
        if (!is_right_program(stored_fact(run, "program_hash"), rules, sent))
            audit_add(
                audit, MARK_FAIL, "program",
                "%s was made by a modified or another program (%s, with %s kernel sources%s)%s",
                run->path, stored_fact(run, "program_hash"), same_kernels ? "the same" : "other",
                text_equal(stored_fact(run, "modified"), "yes") ? ", from a modified checkout" : "",
                named ? "" : "; if you sent another than this one, name it with --program");
        else if (!named &&
                 (!same_kernels || !text_equal(stored_fact(run, "modified"), build_info.modified)))
            audit_add(audit, MARK_FAIL, "program",
                      "%s has this program's hash, and yet says that its sources were modified",
                      run->path);
    }
    if (audit->failures == failures)
        audit_add(audit, MARK_PASS, "program", "it is the one that was sent (%s)",
                  stored_fact(audit->runs->items[0], "program_hash"));
}

static bool is_as_ruled(const struct stored_row *row, const struct problem *problem) {
    return text_equal(row->name, problem->bench->name) && row_is_ranked(row) &&
           text_equal(row->parameters, problem->parameters) &&
           text_equal(row->size, problem->size_name) &&
           text_equal(row->input, problem->input_name) &&
           row->case_version == problem->bench->version;
}

static void check_row(struct audit *audit, const struct stored_row *row,
                      const struct problem *problem) {
    const struct bench_case *bench = problem->bench;
    const double work =
        bench->counts_by_answer ? NAN : bench->count(problem, variant_named(bench, "tuned")).units;
    if (!row->ok)
        audit_add(audit, row->status == STATUS_SKIPPED ? MARK_NOTE : MARK_FAIL, row->name,
                  "%s on %s in %s: %s", status_name(row->status), row->device, row->run->path,
                  row->reason);
    else if (fabs(row->work / work - 1) > 1e-9 ||
             !(fabs(row->tolerance - problem->tolerance) <= 1e-9 * problem->tolerance))
        audit_add(audit, MARK_FAIL, row->name,
                  "on %s in %s, the work or the tolerance is not that of the case", row->device,
                  row->run->path);
}

static bool applies_to(const struct bench_case *bench, const struct stored_device *device) {
    return !bench->program ||
           (bench->program->device == PROGRAM_ON_CARD) != text_equal(device->id, HOST_CPU_ID);
}

static void check_case(struct audit *audit, const struct stored_run *run, const struct rules *rules,
                       const struct problem *problem) {
    const char *name = problem->bench->name;
    FOR_EACH (row, run->results) {
        if (text_equal(row->name, name) && !text_equal(row->input, problem->input_name)) {
            audit_add(audit, MARK_FAIL, name,
                      "%s ran it on the input '%s', and the rules have '%s'", run->path, row->input,
                      problem->input_name);
            return;
        }
    }
    bool completed = false;
    FOR_EACH (device, run->devices) {
        bool present = false;
        FOR_EACH (row, run->results) {
            if (!is_as_ruled(row, problem) || !row_is_on(row, device) ||
                !device_is_physical(run, device))
                continue;
            check_row(audit, row, problem);
            present = true;
            completed |= row->ok;
        }
        if (!present && device_is_physical(run, device) && applies_to(problem->bench, device))
            audit_add(audit, MARK_FAIL, name, "%s has no row on %s with size %s and %s", run->path,
                      device->handle, problem->size_name, problem->parameters);
    }
    if (problem->bench->program && !program_is_checked(problem->bench->program) &&
        run == audit->runs->items[0])
        audit_add(audit, MARK_NOTE, name, "it is unchecked, as the rules give it no check");
    bool loaded = !rules->together;
    FOR_EACH (row, run->together)
        loaded |= row->ok && text_equal(row->device, "node") && is_as_ruled(row, problem);
    if (!completed)
        audit_add(audit, MARK_FAIL, name, "no device of %s completed it", run->path);
    else if (!loaded)
        audit_add(audit, MARK_FAIL, name, "%s has no total of the whole node at once", run->path);
}

static bool check_cases(struct audit *audit, const struct rules *rules, struct error *error) {
    const struct run_request *request = &rules->request;
    const size_t failures = audit->failures;
    for (size_t i = 0; i < request->case_count; i++) {
        struct problem problem;
        if (!problem_define(&(struct request){request->cases[i], request->size, NULL,
                                              request->settings, request->setting_count},
                            &problem, error))
            return false;
        for (size_t run = 0; run < audit->runs->count; run++)
            check_case(audit, audit->runs->items[run], rules, &problem);
        problem_release(&problem);
    }
    if (audit->failures == failures)
        audit_add(audit, MARK_PASS, "cases", "every run has all %zu, as the rules size them",
                  request->case_count);
    return true;
}

bool audit_rules(struct audit *audit, const struct rules *rules, const char *program,
                 struct error *error) {
    const char *sent = program ? program_hash(program) : "";
    if (program && !sent[0])
        return FAIL(error, "cannot read %s; name the bin/archbench of the bundle that you sent",
                    program);
    check_runs(audit, rules);
    check_program(audit, rules, sent);
    return check_cases(audit, rules, error);
}
