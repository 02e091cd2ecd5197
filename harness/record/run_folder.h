/* Writes a run's CSV files. Every row is on disk before the next is measured. */
#pragma once

#include "harness/record/run.h"

struct run_folder {
    const char *path;
    FILE *files[RUN_FILE_COUNT];
    off_t whole_bytes[RUN_FILE_COUNT]; /* of each, after its last complete row */
    size_t whole_lines[RUN_FILE_COUNT];
    FILE *progress; /* see progress_file.h */
    char *buffers;
};

/* What --resume needs to carry a run on. */
struct run_start {
    const char *program_hash, *repeat;
    bool together, surveys, rounds;
};

/* Creates the files, in a folder that is zeroed but for its path.  Close it in any case. */
bool run_folder_open(struct run_folder *folder, struct run_start start, struct error *error);

/* The same for the folder of an interrupted run, which is first taken back to its last whole row.
 * `earlier` becomes what it then holds, or NULL if that is nothing. */
bool run_folder_reopen(struct run_folder *folder, struct run_start start,
                       struct stored_run **earlier, struct error *error);

void run_folder_add_fact(struct run_folder *folder, const char *key, const char *value);

/* On a full disk it takes back all that was added since the last call, so every row is whole. */
bool run_folder_flush(struct run_folder *folder, struct error *error);
/* Does that for a write that failed elsewhere, with `cause` as its errno. Always false. */
bool run_folder_give_up(struct run_folder *folder, const char *name, int cause,
                        struct error *error);

void run_folder_close(struct run_folder *folder);

/* Adds that advice to the error. Always false. */
bool advise_other_folder(struct error *error);
