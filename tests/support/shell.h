/* Running programs as a user would, each test in an empty folder of its own. */
#pragma once

#include "base/csv.h"

#include <criterion/criterion.h>

/* For TestSuite. In the folder, the programs under test are on the PATH, $SOURCE is the checkout,
 * $STAND_INS holds libraries, sensors are sought in sys/, and the tuner's cache starts empty. */
#define IN_SCRATCH_FOLDER .init = enter_scratch_folder, .fini = leave_scratch_folder
void enter_scratch_folder(void);
void leave_scratch_folder(void);

/* From now on, programs find that much memory, and a quota of so many processors if it is not 0. */
void limit_resources(double bytes, double processors);

/* And caches so small that the ceilings, whose arrays outgrow them, take a fraction of the time. */
void shrink_the_machine(void);

/* Both skip the test if the thing is missing. The real files appear in the folder as data/. */
void need_data(void);
void need_program(const char *name);

/* Hands memory from malloc to the test, which need not free it. */
void *keep(void *memory);

struct reply {
    int status;
    const char *out, *err;
};

__attribute__((format(printf, 1, 2))) struct reply shell(const char *format, ...);

/* Fails the test unless the command exits with 0. Returns its standard output. */
__attribute__((format(printf, 1, 2))) const char *succeed(const char *format, ...);

/* Options for `archbench run` that leave only the check and a few samples. */
#define BRIEFLY " --no-ceilings --no-report --tune-time 0 --sample-time 0 "

/* Passes a run that is whole and right, though without ceilings its health is not known. */
#define CHECK_ROWS(run) "rm -f rows.csv && archbench check " run " --write-expect rows.csv"

/* `archbench ARGUMENTS` must exit with 2, say `cause` in one line, and make no run folder. */
void expect_refusal(const char *arguments, const char *cause);

#define expect_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

struct csv_table read_csv(const char *path);

/* The first row with that text in a column, which must exist. */
size_t row_with(const struct csv_table *table, const char *column, const char *text);

/* A command's CSV output. It must exit with `status`. */
struct csv_table csv_from(int status, const char *command);

/* The command must exit with `status`, and say `part` on either stream. */
void expect_reply(const char *command, int status, const char *part);

/* To 1 part in 1e9, in the first row with `text` in the table's first column. */
void expect_cell(const struct csv_table *table, const char *text, const char *column, double value);

void write_text(const char *path, const char *text);

/* The value of a key in a run's machine.csv. */
const char *machine_fact(const char *run_folder, const char *key);
