#include "harness/record/run_folder.h"

#include "base/csv.h"
#include "base/list.h"
#include "base/sizes.h"
#include "base/text.h"
#include "harness/record/progress_file.h"

#include <errno.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

bool advise_other_folder(struct error *error) {
    text_add(&error->message, "; ", "give --out a folder that you can write to");
    return false;
}

/* False if a file ends within a line, as after another process has failed to write to it. */
static bool note_whole_rows(struct run_folder *folder) {
    struct csv_extent added[RUN_FILE_COUNT] = {0};
    bool whole = true;
    for (size_t i = 0; whole && i < RUN_FILE_COUNT; i++) {
        struct file_view view;
        if (!folder->files[i] ||
            !file_view_open(path_join(folder->path, run_files[i].name), &view, &(struct error){""}))
            continue;
        const size_t known = size_min((size_t)folder->whole_bytes[i], view.size);
        added[i] = csv_whole_lines((const char *)view.data + known, view.size - known, SIZE_MAX);
        whole = known + added[i].bytes == view.size;
        file_view_close(&view);
    }
    for (size_t i = 0; whole && i < RUN_FILE_COUNT; i++) {
        folder->whole_bytes[i] += (off_t)added[i].bytes;
        folder->whole_lines[i] += added[i].lines;
    }
    return whole;
}

static FILE *open_file(const struct run_folder *folder, const char *name, const char *mode,
                       struct error *error) {
    const char *path = path_join(folder->path, name);
    FILE *file = fopen(path, mode);
    if (!file && errno == EEXIST) {
        error_set(
            error,
            "another run has just taken %s; start one on each host, or give --out a new folder",
            folder->path);
    } else if (!file) {
        error_set(error, "cannot create %s: %s", path, strerror(errno));
        advise_other_folder(error);
    }
    return file;
}

static bool open_files(struct run_folder *folder, const char *mode, struct run_start start,
                       struct error *error) {
    if (!folder_create(folder->path, error))
        return advise_other_folder(error);
    /* Room for all lines of a row, so that a kill finds none of them half written. */
    const size_t buffer_bytes = 256 * KIB;
    folder->buffers = list_of(RUN_FILE_COUNT, buffer_bytes);
    for (size_t i = 0; i < RUN_FILE_COUNT; i++) {
        if (i >= RUN_TOGETHER && !(i == RUN_SURVEY   ? start.surveys
                                   : i == RUN_ROUNDS ? start.rounds
                                                     : start.together))
            continue;
        folder->files[i] = open_file(folder, run_files[i].name, mode, error);
        if (!folder->files[i])
            return false;
        setvbuf(folder->files[i], folder->buffers + i * buffer_bytes, _IOFBF, buffer_bytes);
    }
    /* Some network file systems have no locks, which is no reason to stop. */
    if (flock(fileno(folder->files[RUN_RESULTS]), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return FAIL(error, "%s is still being measured; wait for that run, or stop it",
                    folder->path);
    folder->progress = open_file(folder, PROGRESS_FILE, "ae", error);
    return folder->progress != NULL;
}

static bool begin_files(struct run_folder *folder, struct run_start start, struct error *error) {
    if (!progress_file_begin(folder->progress, start.program_hash, start.repeat))
        return FAIL(error, "cannot write %s: %s; with room again, start the run in a new folder",
                    path_join(folder->path, PROGRESS_FILE), strerror(errno));
    for (enum run_file file = 0; file < RUN_FILE_COUNT; file++) {
        if (folder->files[file])
            line_write(folder->files[file], file, NULL);
    }
    return true;
}

bool run_folder_open(struct run_folder *folder, struct run_start start, struct error *error) {
    /* Of two runs at once, only one gets the files. */
    return open_files(folder, "wxe", start, error) && begin_files(folder, start, error);
}

bool run_folder_reopen(struct run_folder *folder, struct run_start start,
                       struct stored_run **earlier, struct error *error) {
    *earlier = NULL;
    if (!open_files(folder, "ae", start, error) || !progress_file_rewind(folder->path, error))
        return false;
    note_whole_rows(folder);
    if (folder->whole_lines[RUN_MACHINE] == 0)
        return begin_files(folder, start, error);

    *earlier = stored_run_load(folder->path, error);
    return *earlier != NULL;
}

void run_folder_add_fact(struct run_folder *folder, const char *key, const char *value) {
    line_write(folder->files[RUN_MACHINE], RUN_MACHINE,
               &(struct stored_fact){.key = key, .value = value});
}

static void take_back_part_rows(struct run_folder *folder) {
    for (size_t i = 0; i < RUN_FILE_COUNT; i++) {
        if (!folder->files[i])
            continue;
        __fpurge(folder->files[i]);
        (void)!ftruncate(fileno(folder->files[i]), folder->whole_bytes[i]);
    }
}

bool run_folder_give_up(struct run_folder *folder, const char *name, int cause,
                        struct error *error) {
    take_back_part_rows(folder);
    return FAIL(error, "cannot write %s: %s; with room again, --resume finishes the run",
                path_join(folder->path, name), strerror(cause));
}

bool run_folder_flush(struct run_folder *folder, struct error *error) {
    /* results.csv goes last, so a row in it has its samples. */
    for (size_t i = RUN_FILE_COUNT; i-- > 0;) {
        if (folder->files[i] && (fflush(folder->files[i]) != 0 || ferror(folder->files[i])))
            return run_folder_give_up(folder, run_files[i].name, errno, error);
    }
    size_t before[RUN_FILE_COUNT];
    memcpy(before, folder->whole_lines, sizeof before);
    if (!note_whole_rows(folder))
        return run_folder_give_up(folder, run_files[RUN_LOAD].name, EIO, error);
    return memcmp(before, folder->whole_lines, sizeof before) == 0 ||
           progress_file_add(folder->progress, folder->whole_lines) ||
           run_folder_give_up(folder, PROGRESS_FILE, errno, error);
}

void run_folder_close(struct run_folder *folder) {
    for (size_t i = 0; i < RUN_FILE_COUNT; i++) {
        if (folder->files[i])
            fclose(folder->files[i]);
        folder->files[i] = NULL;
    }
    if (folder->progress)
        fclose(folder->progress);
    folder->progress = NULL;
    free(folder->buffers);
    folder->buffers = NULL;
}
