#include "harness/programs/prepared_program.h"

#include "base/sizes.h"
#include "harness/programs/environment.h"
#include "harness/programs/output.h"
#include "harness/record/soundness.h"

#include <errno.h>
#include <ftw.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Of a longer output, the end. */
#define MOST_KEPT (8 * MIB)

static const struct user_program *program_of(const struct prepared_program *prepared) {
    return prepared->task->problem->bench->program;
}

static const char *output_path(const struct prepared_program *prepared) {
    return path_join(prepared->folder, "output");
}

/* Of the commands that are not timed. */
static const char *aside_path(const struct prepared_program *prepared) {
    return path_join(prepared->folder, "aside");
}

/* Empty if the file is. */
static struct file_view view_of(const char *path) {
    struct file_view view = {0};
    return file_view_open(path, &view, &(struct error){""}) ? view : (struct file_view){0};
}

static const char *line_of(const char *path, bool last) {
    struct file_view view = view_of(path);
    const char *line = output_line(&view, last);
    file_view_close(&view);
    return line;
}

static bool keep_output(const struct prepared_program *prepared, bool with_aside,
                        struct error *error) {
    g_autofree char *folder = g_path_get_dirname(prepared->kept);
    FILE *file = folder_create(folder, error) ? file_create(prepared->kept, error) : NULL;
    for (int i = 0; file && i < 1 + with_aside; i++) {
        struct file_view view = view_of(i == 0 ? output_path(prepared) : aside_path(prepared));
        const size_t bytes = size_min(view.size, MOST_KEPT);
        if (bytes > 0)
            fwrite(view.data + view.size - bytes, 1, bytes, file);
        file_view_close(&view);
    }
    return file && file_close(file, prepared->kept, error);
}

static void fail(struct prepared_program *prepared, enum status status, const char *reason,
                 bool with_aside) {
    struct error error;
    outcome_fail(
        prepared->outcome, status,
        keep_output(prepared, with_aside, &error)
            ? text_format("%s; see %s in the run folder", reason, prepared->task->terms.output_name)
            : text_format("%s; %s", reason, error.message));
}

static const char *with_last_line(const char *subject, const struct process *process,
                                  const struct error *error) {
    const char *line = process->status < 0 ? "" : line_of(process->output, true);
    return text_format("%s %s%s%s", subject, error->message, *line ? ": " : "", line);
}

/* A check that cannot run has found nothing wrong. */
static bool run_aside(struct prepared_program *prepared, const char *key, const char *command) {
    enum { CANNOT_EXECUTE = 126 };
    struct process process = {
        command, .environment = prepared->process.environment, .output = aside_path(prepared),
        .time_limit = prepared->process.time_limit, .may_linger = text_equal(key, "prepare")};
    struct error error;
    if (program_has_failed(prepared) || !command)
        return false;
    if (process_run(&process, &error))
        return true;
    const bool refutes =
        text_equal(key, "check") && process.status > 0 && process.status < CANNOT_EXECUTE;
    fail(prepared, refutes ? STATUS_INVALID : STATUS_ERROR,
         with_last_line(text_format("its `%s`", key), &process, &error), true);
    return false;
}

static bool enter(struct prepared_program *prepared, struct error *error) {
    const struct user_program *program = program_of(prepared);
    g_autofree char *made = g_build_filename(scratch_folder(), "archbench-XXXXXX", NULL);
    if (!mkdtemp(made))
        return FAIL(error, "cannot make a folder in %s: %s; name another in $TMPDIR",
                    scratch_folder(), strerror(errno));
    prepared->folder = path_resolved(made);
    const char *scratch = path_join(prepared->folder, "scratch");
    prepared->process =
        (struct process){program->command, !program->file,
                         environment_enter(prepared->task, scratch, output_path(prepared), error),
                         output_path(prepared), prepared->task->terms.time_limit};
    return prepared->process.environment && folder_create(scratch, error) &&
           (chdir(program->folder) == 0 ||
            FAIL(error, "cannot enter %s: %s", program->folder, strerror(errno)));
}

void program_open(struct prepared_program *prepared, const struct task *task,
                  struct outcome *outcome, struct activity *activity) {
    *prepared = (struct prepared_program){
        task, outcome, activity,
        .kept = path_join(path_resolved(task->terms.run_folder), task->terms.output_name)};
    outcome->work = task->problem->bench->count(task->problem, task->variant);
    processes_adopt();
    struct error error;
    if (!enter(prepared, &error))
        outcome_fail(outcome, STATUS_ERROR, error.message);
    activity_note(activity, "preparing");
    run_aside(prepared, "prepare", program_of(prepared)->prepare);
    if (run_aside(prepared, "version", program_of(prepared)->version))
        outcome->version = line_of(aside_path(prepared), false);
}

double program_run(struct prepared_program *prepared) {
    const struct user_program *program = program_of(prepared);
    struct error error;
    if (program_has_failed(prepared))
        return NAN;
    if (!process_run(&prepared->process, &error)) {
        fail(prepared, STATUS_ERROR, with_last_line("it", &prepared->process, &error), false);
        return NAN;
    }
    struct file_view output = view_of(prepared->process.output);
    const struct judged_output judged = output_judge(program, &output, prepared->process.seconds);
    file_view_close(&output);
    if (program_is_checked(program))
        prepared->outcome->error = fmax(prepared->outcome->error, judged.error);
    const bool never =
        prepared->checks == 0 && text_starts_with(text_or_empty(judged.reason), NOTHING_LIKE);
    if (judged.status != STATUS_OK)
        fail(prepared, judged.status,
             never ? text_format(NEVER_PRINTED "%s", judged.reason + strlen(NOTHING_LIKE))
                   : judged.reason,
             false);
    return judged.job_seconds;
}

void program_check(struct prepared_program *prepared) {
    run_aside(prepared, "check", program_of(prepared)->check);
    prepared->checks += program_is_checked(program_of(prepared)) && !program_has_failed(prepared);
}

double program_time(struct prepared_program *prepared) {
    const double seconds = program_run(prepared);
    program_check(prepared);
    return seconds;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

void program_close(struct prepared_program *prepared) {
    enum { OPEN_FOLDERS = 16 };
    struct error error;
    processes_end();
    if (!program_has_failed(prepared) && !program_is_checked(program_of(prepared)))
        outcome_note(prepared->outcome, FLAG_UNCHECKED, UNCHECKED_REASON);
    if (!program_has_failed(prepared) && prepared->task->save_folder &&
        !keep_output(prepared, false, &error))
        outcome_note(prepared->outcome, FLAG_UNSAVED, "%s", error.message);
    if (prepared->folder)
        nftw(prepared->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    g_strfreev(prepared->process.environment);
}
