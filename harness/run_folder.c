#include "harness/run_folder.h"

#include "base/list.h"
#include "base/sizes.h"
#include "base/text.h"
#include "harness/columns.h"
#include "harness/load.h"
#include "harness/machine.h"

#include <errno.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const file_names[RUN_FILE_COUNT] = {
    "results.csv",  "samples.csv", "kernels.csv", "tuning.csv",   "ceilings.csv", "counters.csv",
    "timeline.csv", "frames.csv",  "machine.csv", "together.csv", "load.csv"};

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
    for (size_t i = 0; i <= RUN_FILE_COUNT; i++) {
        const char *name = i < RUN_FILE_COUNT ? file_names[i] : "run-1";
        if (access(path_join(folder.text, name).text, F_OK) == 0)
            return FAIL(error, "%s already holds a run (%s); give --out a new folder", folder.text,
                        name);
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

static bool advise(struct error *error) {
    TEXT_ADD(error->message, "; ", "give --out a folder that you can write to");
    return false;
}

static void note_whole_rows(struct run_folder *folder) {
    for (size_t i = 0; i < RUN_FILE_COUNT; i++) {
        struct stat status;
        if (folder->files[i] && fstat(fileno(folder->files[i]), &status) == 0)
            folder->whole_bytes[i] = status.st_size;
    }
}

static bool open_files(struct run_folder *folder, const char *mode, bool together,
                       struct error *error) {
    /* Room for all lines of a row, so that a kill finds none of them half written. */
    const size_t buffer_bytes = 256 * KIB;
    folder->buffers = list_of(RUN_FILE_COUNT, buffer_bytes);
    for (size_t i = 0; i < (together ? RUN_FILE_COUNT : RUN_TOGETHER); i++) {
        const struct path path = path_join(folder->path.text, file_names[i]);
        folder->files[i] = fopen(path.text, mode);
        if (!folder->files[i] && errno == EEXIST)
            return FAIL(
                error,
                "another run has just taken %s; start one on each host, or give --out a new folder",
                folder->path.text);
        if (!folder->files[i]) {
            error_set(error, "cannot create %s: %s", path.text, strerror(errno));
            return advise(error);
        }
        setvbuf(folder->files[i], folder->buffers + i * buffer_bytes, _IOFBF, buffer_bytes);
    }
    note_whole_rows(folder);
    /* Some network file systems have no locks, which is no reason to stop. */
    return flock(fileno(folder->files[RUN_RESULTS]), LOCK_EX | LOCK_NB) == 0 ||
           errno != EWOULDBLOCK ||
           FAIL(error, "%s is still being measured; wait for that run, or stop it",
                folder->path.text);
}

bool run_folder_reopen(struct run_folder *folder, const struct stored_run *earlier, bool together,
                       struct error *error) {
    folder->result_count = earlier->results.count;
    folder->ceiling_count = earlier->ceilings.count;
    return open_files(folder, "ae", together, error);
}

bool run_folder_open(struct run_folder *folder, bool together, struct error *error) {
    if (!folder_create(folder->path.text, error))
        return advise(error);
    if (!open_files(folder, "wxe", together, error)) /* of two runs at once, only one gets them */
        return false;
    write_result(folder->files[RUN_RESULTS], NULL);
    write_samples(folder->files[RUN_SAMPLES], NULL);
    write_kernels(folder->files[RUN_KERNELS], NULL);
    write_trials(folder->files[RUN_TUNING], NULL);
    write_ceiling(folder->files[RUN_CEILINGS], NULL);
    write_counters(folder->files[RUN_COUNTERS], NULL);
    write_timeline(folder->files[RUN_TIMELINE], NULL);
    write_frames(folder->files[RUN_FRAMES], NULL);
    run_folder_add_fact(folder, "key", "value");
    if (together) {
        write_together(folder->files[RUN_TOGETHER], NULL, NAN, 0);
        load_write_header(folder->files[RUN_LOAD]);
    }
    return true;
}

bool run_folder_claim(const char *pattern, struct path *path, struct error *error) {
    if (!run_folder_is_free(pattern, error))
        return false;
    if (pattern)
        *path = expand_host(pattern);
    return (pattern ? folder_create(path->text, error) : create_default(path, error)) ||
           advise(error);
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
    write_frames(folder->files[RUN_FRAMES], &entry);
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

static void take_back_part_rows(struct run_folder *folder) {
    for (size_t i = 0; i < RUN_FILE_COUNT; i++) {
        if (!folder->files[i])
            continue;
        __fpurge(folder->files[i]);
        (void)!ftruncate(fileno(folder->files[i]), folder->whole_bytes[i]);
    }
}

bool run_folder_flush(struct run_folder *folder, struct error *error) {
    /* results.csv goes last, so a row in it has its samples. */
    for (size_t i = RUN_FILE_COUNT; i-- > 0;) {
        if (folder->files[i] && (fflush(folder->files[i]) != 0 || ferror(folder->files[i]))) {
            error_set(error, "cannot write %s: %s; with room again, --resume finishes the run",
                      path_join(folder->path.text, file_names[i]).text, strerror(errno));
            take_back_part_rows(folder);
            return false;
        }
    }
    note_whole_rows(folder);
    return true;
}

void run_folder_close(struct run_folder *folder) {
    for (size_t i = 0; i < RUN_FILE_COUNT; i++) {
        if (folder->files[i])
            fclose(folder->files[i]);
        folder->files[i] = NULL;
    }
    free(folder->buffers);
    folder->buffers = NULL;
}
