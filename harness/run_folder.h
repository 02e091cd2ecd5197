/* Writes a run's CSV files. Every row is on disk before the next is measured. */
#pragma once

#include "base/csv.h"
#include "harness/measure.h"
#include "stored/format.h"

enum run_file {
    RUN_RESULTS,
    RUN_SAMPLES,
    RUN_KERNELS,
    RUN_TUNING,
    RUN_CEILINGS,
    RUN_COUNTERS,
    RUN_TIMELINE,
    RUN_MACHINE,
    RUN_FILE_COUNT
};

struct run_folder {
    struct path path;
    FILE *files[RUN_FILE_COUNT];
    size_t result_count, ceiling_count;
};

/* `pattern` is the value of --out, or NULL for the default. A folder that holds a run is refused.
 */
bool run_folder_create(struct run_folder *folder, const char *pattern, struct error *error);

/* Whether run_folder_create would refuse the pattern for that reason. It creates nothing. */
bool run_folder_is_free(const char *pattern, struct error *error);

void run_folder_add_fact(struct run_folder *folder, const char *key, const char *value);
bool run_folder_add_result(struct run_folder *folder, const struct task *task,
                           const struct outcome *outcome, struct error *error);
bool run_folder_add_ceiling(struct run_folder *folder, const struct task *task,
                            const struct outcome *outcome, struct error *error);

bool run_folder_flush(struct run_folder *folder, struct error *error);
void run_folder_close(struct run_folder *folder);
