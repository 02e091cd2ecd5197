#include "harness/measure/outcome.h"

#include "base/text.h"

#include <stdarg.h>

static void forget_timings(struct outcome *outcome) {
    outcome->timing = (struct timing){0};
    outcome->yardsticks = (struct yardstick_rates){0};
    outcome->profile.count = outcome->profile.command_count = outcome->counts.jobs = 0;
    outcome->state = (struct watched){NAN, NAN, NAN, NAN, NAN};
    outcome->energy = (struct energy){NAN, NAN, NAN, "", ""};
    outcome->card_counts = (struct card_counts){0};
    outcome->speedup = NAN;
    outcome->phases = (struct phases){NAN, NAN, NAN, NAN};
    outcome->seconds = outcome->trace_overhead = (struct estimate){NAN, NAN, NAN};
    outcome->upload_seconds = outcome->download_seconds = outcome->streamed_seconds = NAN;
    outcome->roof = outcome->roof_fraction = NAN;
}

void outcome_start(struct outcome *outcome) {
    *outcome = (struct outcome){.reason = "",
                                .flags = "",
                                .tuning = "",
                                .figures = "",
                                .error = NAN,
                                .work = {NAN, NAN, NAN, NAN}};
    outcome->started = outcome->ended = time(NULL);
    forget_timings(outcome);
}

void outcome_fail(struct outcome *outcome, enum status status, const char *reason) {
    outcome->status = status;
    outcome->reason = text_copy(reason);
    outcome->flags = "";
    forget_timings(outcome);
}

void outcome_note(struct outcome *outcome, enum flag flag, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *note = text_vformat(format, arguments);
    va_end(arguments);
    text_add(&outcome->reason, "; ", "%s", note);
    text_add(&outcome->flags, " ", "%s", all_flags[flag].word);
}

void outcome_take_median(struct outcome *outcome) {
    outcome->seconds = estimate_median(&outcome->timing.job);
    const double spread = estimate_spread(outcome->seconds);
    if (isinf(spread))
        outcome_note(outcome, FLAG_FEW_SAMPLES, "%zu samples give no interval",
                     outcome->timing.job.count);
    else if (spread > TARGET_SPREAD)
        outcome_note(outcome, FLAG_NOISY, "known only within %.1f %%", 100 * spread);
    if (outcome->state.throttling)
        outcome_note(outcome, FLAG_THROTTLED, "slowed by %s in %.0f %% of the readings",
                     outcome->state.throttling, 100 * outcome->state.throttled_share);
}
