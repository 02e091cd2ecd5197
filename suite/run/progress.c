#include "suite/run/progress.h"

#include "base/clock.h"
#include "base/text.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* In a log, in seconds. The silence doubles while a row lasts. */
enum { FIRST_SILENCE = 8, LONGEST_SILENCE = 64 };

void progress_clear(struct progress_line *progress) {
    if (progress->line_is_live)
        fputs("\r\033[K", stderr);
    progress->line_is_live = false;
}

static void show_live_line(void *context, const char *subject, const char *phase,
                           double seconds_left) {
    struct progress_line *progress = context;
    if (!progress->on_terminal && clock_seconds() < progress->last_logged + progress->silence)
        return;
    const long seconds = lround(seconds_left);
    const char *line =
        text_format("about %ld:%02ld left  %s: %s", seconds / 60, seconds % 60, subject, phase);
    if (!progress->on_terminal) {
        progress->last_logged = clock_seconds();
        progress->silence = fmin(2 * progress->silence, LONGEST_SILENCE);
        fprintf(stderr, "%s\n", line);
        return;
    }
    /* A line that wraps cannot be erased. */
    struct winsize window = {0};
    const bool sized = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    fprintf(stderr, "\r%.*s\033[K", sized ? window.ws_col - 1 : 79, line);
    progress->line_is_live = true;
}

static void show_row(void *context, const struct task *task, const struct outcome *outcome) {
    if (outcome->status == STATUS_SKIPPED)
        return;
    struct progress_line *progress = context;
    progress_clear(progress);
    progress->last_logged = clock_seconds();
    progress->silence = FIRST_SILENCE;
    const char *unit = text_format("%s/s", task->problem->bench->unit);
    fprintf(stderr, "%-9s %-15s %-8s ", task->device->handle, task_name(task), task->variant->name);
    if (task->team)
        fprintf(stderr, "%-8s %-6s ", task->problem->part.split, task->sweep ? task->sweep : "");
    if (outcome->status == STATUS_OK && task->problem->bench == &ceiling_cases[CEILING_LAUNCH])
        fprintf(stderr, "%s\n", text_si(outcome->seconds.median, "s"));
    else if (outcome->status == STATUS_OK)
        fprintf(stderr, "%s%s\n", text_si(outcome->work.units / outcome->seconds.median, unit),
                flags_have(outcome->flags, FLAG_UNCHECKED) ? ", unchecked" : "");
    else
        fprintf(stderr, "%s: %s\n", status_name(outcome->status), outcome->reason);
}

static void show_line(void *context, const char *line) {
    struct progress_line *progress = context;
    progress_clear(progress);
    progress->last_logged = clock_seconds();
    fprintf(stderr, "%s\n", line);
}

struct run_listener progress_start(struct progress_line *progress) {
    const char *terminal = getenv("TERM");
    *progress = (struct progress_line){.last_logged = clock_seconds(),
                                       .silence = FIRST_SILENCE,
                                       .on_terminal = isatty(STDERR_FILENO) &&
                                                      !(terminal && text_equal(terminal, "dumb"))};
    return (struct run_listener){show_live_line, show_row, progress, show_line};
}
