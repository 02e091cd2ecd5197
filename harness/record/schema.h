/* The lines of a run folder's files as structs, with their one writer and their one reader. Absent
 * text is "", and an absent number NaN. */
#pragma once

#include "base/error.h"
#include "harness/record/columns.h"
#include "harness/record/flags.h"

#include <stdio.h>

/* The version of the run folder's layout. New columns and files do not raise it. */
enum { RUN_FORMAT = 1 };

enum run_file {
    RUN_RESULTS,
    RUN_SAMPLES,
    RUN_KERNELS,
    RUN_TUNING,
    RUN_CEILINGS,
    RUN_COUNTERS,
    RUN_TIMELINE,
    RUN_FRAMES,
    RUN_MACHINE,
    RUN_TOGETHER, /* these two only with --together */
    RUN_LOAD,
    RUN_SURVEY, /* only with several shots */
    RUN_ROUNDS, /* only with --against */
    RUN_FILE_COUNT
};

enum status { STATUS_OK, STATUS_INVALID, STATUS_SKIPPED, STATUS_ERROR };
const char *status_name(enum status status);

typedef const char *text_cell;
typedef double number_cell;
typedef enum status status_cell;
#define MEMBER(type, member, unit, meaning) type##_cell member;
#define NO_MEMBER(member)

/* Each struct starts with its line's number in the file that it was read from. */

/* Of results.csv, ceilings.csv, together.csv, survey.csv or rounds.csv. */
struct stored_row {
    size_t line;
    RESULT_COLUMNS(MEMBER, NO_MEMBER)
    CEILING_COLUMNS(MEMBER, NO_MEMBER)
    TOGETHER_COLUMNS(MEMBER, NO_MEMBER)
    SURVEY_COLUMNS(MEMBER, NO_MEMBER)
    ROUND_COLUMNS(MEMBER, NO_MEMBER)

    /* What a run that is loaded adds. Its ceilings get rates too: of a latency, the inverse. */
    const struct stored_run *run;
    enum run_file file;
    size_t index;
    bool ok;
};

/* Of the other files, but for machine.csv. */
struct detail {
    size_t line;
    SAMPLE_COLUMNS(MEMBER, NO_MEMBER)
    TUNING_COLUMNS(MEMBER, NO_MEMBER)
    KERNEL_COLUMNS(MEMBER, NO_MEMBER)
    TIMELINE_COLUMNS(MEMBER, NO_MEMBER)
    FRAME_COLUMNS(MEMBER, NO_MEMBER)
    COUNTER_COLUMNS(MEMBER, NO_MEMBER)
    LOAD_COLUMNS(MEMBER, NO_MEMBER)
};

struct stored_fact {
    size_t line;
    FACT_COLUMNS(MEMBER, NO_MEMBER)
};

/* With every column absent, and the status ok. */
extern const struct stored_row blank_row;
extern const struct detail blank_detail;

struct file_schema {
    const char *name;
    const struct column_schema {
        const char *member; /* NULL at the end */
        enum { CELL_TEXT, CELL_NUMBER, CELL_STATUS } type;
        size_t offset;
        const char *unit, *meaning; /* NULL where an earlier file has them */
    } * columns;
    const char *required; /* the columns that a file must have */
    const void *blank;
    size_t line_bytes;
};

extern const struct file_schema run_files[RUN_FILE_COUNT];

const char *column_name(enum run_file file, const struct column_schema *column);

/* The one that has its unit and meaning. */
const struct column_schema *column_declaration(enum run_file file,
                                               const struct column_schema *column);

/* `line` is that file's struct, or NULL for the header. */
void line_write(FILE *out, enum run_file file, const void *line);

/* An array of that file's struct, which the caller frees; NULL on failure. Only results.csv and
 * machine.csv must be there. */
void *lines_read(const char *folder, enum run_file file, size_t *count, struct error *error);
