/* A run's progress on standard error: a line for each finished row, and one with the time left,
 * which is live on a terminal and breaks a long silence in a log. */
#pragma once

#include "harness/run/runner.h"

struct progress_line {
    bool on_terminal;
    bool line_is_live;
    double last_logged, silence;
};

/* `progress` must outlive the listener. */
struct run_listener progress_start(struct progress_line *progress);
void progress_clear(struct progress_line *progress);
