/* A run folder in memory, for all that is made from runs afterwards. */
#pragma once

#include "base/list.h"
#include "base/statistics.h"
#include "base/text.h"
#include "harness/record/schema.h"

#include <sys/types.h>

/* What the command line and the fact `cases` have for a run of no case. */
#define CEILINGS_ALONE "ceilings"

/* Among the `parameters` of a user's program: the hash of its case. */
#define PROGRAM_KEY "definition"

struct stored_rows {
    size_t count;
    struct stored_row *items;
};

/* Results, then ceilings, then those of the whole node at once, and of a survey. */
#define FOR_EVERY_ROW(row, run)                                                                    \
    for (const struct stored_row *(row) = row_after(run, NULL); (row); (row) = row_after(run, row))

const struct stored_row *row_after(const struct stored_run *run, const struct stored_row *row);

struct stored_run {
    const char *path;
    dev_t volume; /* these two tell the folder, whatever its path */
    ino_t inode;
    const char *name; /* its label, or else its host */
    const char *started;
    double moment; /* of that, in seconds since 1970; NaN if it cannot be read */
    bool finished;
    struct stored_rows results, ceilings, together, survey;
    struct stored_rows rounds; /* in which results and ceilings were measured again */
    struct {
        size_t count;
        struct stored_device {
            const char *handle, *name, *id;
        } * items;
    } devices; /* those with a result or a ceiling */
    struct {
        size_t count;
        struct stored_fact *items;
    } facts;
};

/* NULL on failure. */
struct stored_run *stored_run_load(const char *folder, struct error *error);
void stored_run_free(struct stored_run *run);

static inline bool runs_are_one(const struct stored_run *a, const struct stored_run *b) {
    return a->volume == b->volume && a->inode == b->inode;
}

/* From machine.csv. A device's facts have its handle as their scope. */
const char *stored_fact(const struct stored_run *run, const char *key);
const char *stored_device_fact(const struct stored_run *run, const char *device, const char *key);
double stored_fact_number(const struct stored_run *run, const char *key);

/* NULL if it has no row of that device. */
const struct stored_device *stored_device(const struct stored_run *run, const char *handle);

static inline bool row_has(const struct stored_row *row, enum flag flag) {
    return flags_have(row->flags, flag);
}

bool round_is_of(const struct stored_row *round, const struct stored_row *row);

bool row_is_of_program(const struct stored_row *row);

/* Its case, for a reader: with "(unchecked)" if it is. */
const char *row_title(const struct stored_row *row);

/* Whether both were asked the same: case, version, size, parameters and input. */
bool rows_share_problem(const struct stored_row *a, const struct stored_row *b);

/* Whether it is the host's own CPU under an API for GPUs. */
bool row_is_emulated(const struct stored_row *row);

/* Whether it stands for a piece of hardware that was measured: it is not the host under OpenCL, nor
 * a card's second API. */
bool device_is_physical(const struct stored_run *run, const struct stored_device *device);

/* Whether the hardware of that id, such as "cpu", is one of those. */
bool run_has_measured(const struct stored_run *run, const char *id);

/* Whether the row ran on that hardware, under any API. The device is of the row's run. */
bool row_is_on(const struct stored_row *row, const struct stored_device *device);

/* The fastest on that hardware that measured what `model` did, which may be of another run; or
 * else one that has no rate; or NULL. */
const struct stored_row *best_row_on(const struct stored_run *run,
                                     const struct stored_device *device,
                                     const struct stored_row *model);

/* The same for a ceiling, but only one that has a rate. */
const struct stored_row *best_ceiling_on(const struct stored_run *run,
                                         const struct stored_device *device, const char *name);

/* Whether both measured the same, on whatever device. */
bool rows_are_alike(const struct stored_row *a, const struct stored_row *b);

/* Whether machines may be compared by it: `tuned`, on one real device, and no extra point of a
 * sweep.
 */
bool row_is_ranked(const struct stored_row *row);

/* Whether no earlier row of its file is of that device. */
bool row_is_first_of_device(const struct stored_row *row);

/* What real use of its case moves for each job. A job that is a few steps of a long simulation
 * bears only their share of the transfers. One that is streamed bears what its kernels do not hide.
 * Both are 0 on a device that has none. */
struct transfers {
    double upload_seconds, download_seconds;
};

struct transfers row_transfers(const struct stored_row *row);

/* One job with those. */
double row_seconds_in_use(const struct stored_row *row);

/* One of its `parameters`; "" if it has none of that key. */
const char *row_parameter(const struct stored_row *row, const char *key);
double row_parameter_number(const struct stored_row *row, const char *key); /* or NaN */

/* One of its `figures`; NaN if it has none of that key. */
double row_figure(const struct stored_row *row, const char *key);

/* NULL if the run has no such ceiling. */
const struct stored_row *stored_ceiling(const struct stored_run *run, const char *device,
                                        const char *name);

/* The lines of samples.csv, kernels.csv or the like. The caller frees `items`. */
struct details {
    size_t count;
    struct detail *items;
};

/* Only those about the row. */
#define FOR_EACH_DETAIL(detail_, details, row)                                                     \
    for (const struct detail *(detail_) = detail_next(details, (details)->items, row); (detail_);  \
         (detail_) = detail_next(details, (detail_) + 1, row))

/* A file that is not there has none. */
bool details_read(const struct stored_run *run, enum run_file file, struct details *details,
                  struct error *error);

/* The first from there on that is about the row; or NULL. */
const struct detail *detail_next(const struct details *details, const struct detail *from,
                                 const struct stored_row *row);

struct samples samples_of(const struct details *samples, const struct stored_row *row);
