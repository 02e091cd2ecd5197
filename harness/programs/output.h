/* What a program printed, held against the patterns of its case. */
#pragma once

#include "harness/programs/program.h"
#include "harness/record/schema.h"

bool pattern_is_valid(const char *pattern, bool takes_number, struct error *error);

#define NOTHING_LIKE "it printed nothing like"

struct judged_output {
    enum status status;
    const char *reason;
    double job_seconds; /* by the clock, or by what it printed */
    double error;       /* of its `number`; or 0 */
};

/* `seconds` is the clock's time of the run. */
struct judged_output output_judge(const struct user_program *program,
                                  const struct file_view *output, double seconds);

/* The first or last line that has a letter or digit, cut to fit a message; or "". */
const char *output_line(const struct file_view *output, bool last);
