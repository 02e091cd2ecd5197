#include "harness/run_folder.h"

#include "base/text.h"
#include "harness/columns.h"
#include "harness/machine.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const file_names[RUN_FILE_COUNT] = {
    "results.csv",  "samples.csv",  "kernels.csv",  "tuning.csv",
    "ceilings.csv", "counters.csv", "timeline.csv", "machine.csv"};

static struct path expand_host(const char *pattern) {
    struct path path = {""};
    for (const char *next = pattern; *next; next++) {
        if (text_starts_with(next, "%h")) {
            TEXT_ADD(path.text, "", "%s", machine_folder_name().text);
            next++;
        } else {
            TEXT_ADD(path.text, "", "%c", *next);
        }
    }
    return path;
}

bool run_folder_is_free(const char *pattern, struct error *error) {
    if (!pattern)
        return true;
    const struct path folder = expand_host(pattern);
    for (size_t i = 0; i < RUN_FILE_COUNT; i++) {
        if (access(path_join(folder.text, file_names[i]).text, F_OK) == 0)
            return FAIL(error, "%s already holds a run (%s); give --out a new folder", folder.text,
                        file_names[i]);
    }
    return true;
}

/* Runs that start in the same second get -2, -3 and so on. */
static bool create_default(struct path *folder, struct error *error) {
    const char *root = getenv("ARCHBENCH_RESULTS");
    const struct path host =
        path_join(root && *root ? root : "results", machine_folder_name().text);
    if (!folder_create(host.text, error))
        return false;
    char moment[32] = "";
    struct tm parts;
    const time_t now = time(NULL);
    strftime(moment, sizeof moment, "%Y%m%dT%H%M%SZ", gmtime_r(&now, &parts));
    for (int attempt = 1;; attempt++) {
        *folder = path_join(host.text, moment);
        if (attempt > 1)
            TEXT_ADD(folder->text, "", "-%d", attempt);
        if (mkdir(folder->text, 0777) == 0)
            return true;
        if (errno != EEXIST)
            return FAIL(error, "cannot create %s: %s", folder->text, strerror(errno));
    }
}

static bool create_files(struct run_folder *folder, struct error *error) {
    for (size_t i = 0; i < RUN_FILE_COUNT; i++) {
        const struct path path = path_join(folder->path.text, file_names[i]);
        folder->files[i] = fopen(path.text, "wxe"); /* of two runs at once, only one gets it */
        if (!folder->files[i])
            return FAIL(error, "cannot create %s: %s", path.text, strerror(errno));
    }
    write_result(folder->files[RUN_RESULTS], NULL);
    write_samples(folder->files[RUN_SAMPLES], NULL);
    write_kernels(folder->files[RUN_KERNELS], NULL);
    write_trials(folder->files[RUN_TUNING], NULL);
    write_ceiling(folder->files[RUN_CEILINGS], NULL);
    write_counters(folder->files[RUN_COUNTERS], NULL);
    write_timeline(folder->files[RUN_TIMELINE], NULL);
    run_folder_add_fact(folder, "key", "value");
    return true;
}

bool run_folder_create(struct run_folder *folder, const char *pattern, struct error *error) {
    *folder = (struct run_folder){0};
    if (!run_folder_is_free(pattern, error))
        return false;
    if (pattern)
        folder->path = expand_host(pattern);
    if ((pattern ? folder_create(folder->path.text, error)
                 : create_default(&folder->path, error)) &&
        create_files(folder, error))
        return true;
    TEXT_ADD(error->message, "; ", "give --out a folder that you can write to");
    run_folder_close(folder);
    return false;
}

void run_folder_add_fact(struct run_folder *folder, const char *key, const char *value) {
    struct csv_writer writer = {.file = folder->files[RUN_MACHINE]};
    csv_text(&writer, "key", key);
    csv_text(&writer, "value", value);
    csv_end_row(&writer);
}

bool run_folder_add_result(struct run_folder *folder, const struct task *task,
                           const struct outcome *outcome, struct error *error) {
    const struct entry entry = {task, outcome, false, ++folder->result_count};
    write_samples(folder->files[RUN_SAMPLES], &entry);
    write_trials(folder->files[RUN_TUNING], &entry);
    write_kernels(folder->files[RUN_KERNELS], &entry);
    write_timeline(folder->files[RUN_TIMELINE], &entry);
    write_counters(folder->files[RUN_COUNTERS], &entry);
    write_result(folder->files[RUN_RESULTS], &entry);
    return run_folder_flush(folder, error);
}

bool run_folder_add_ceiling(struct run_folder *folder, const struct task *task,
                            const struct outcome *outcome, struct error *error) {
    const struct entry entry = {task, outcome, true, ++folder->ceiling_count};
    write_samples(folder->files[RUN_SAMPLES], &entry);
    write_trials(folder->files[RUN_TUNING], &entry);
    write_ceiling(folder->files[RUN_CEILINGS], &entry);
    return run_folder_flush(folder, error);
}

bool run_folder_flush(struct run_folder *folder, struct error *error) {
    /* results.csv goes last, so a row in it has its samples. */
    for (size_t i = RUN_FILE_COUNT; i-- > 0;) {
        if (fflush(folder->files[i]) != 0 || ferror(folder->files[i]))
            return FAIL(error, "cannot write %s: %s",
                        path_join(folder->path.text, file_names[i]).text, strerror(errno));
    }
    return true;
}

void run_folder_close(struct run_folder *folder) {
    for (size_t i = 0; i < RUN_FILE_COUNT; i++) {
        if (folder->files[i])
            fclose(folder->files[i]);
        folder->files[i] = NULL;
    }
}
