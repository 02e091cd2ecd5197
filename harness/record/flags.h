/* The words of the `flags` column: what each tells a reader, and what follows from it. */
#pragma once

#include <stdbool.h>

/* Each has the effects of those before it too. */
enum flag_effect {
    EFFECT_NONE,
    EFFECT_TOLD,      /* the run's summary prints the row's reason */
    EFFECT_FAILS_RUN, /* its exit status is 1 */
    EFFECT_FAULT      /* the row counts against the machine */
};

// clang-format off
#define FLAGS(FLAG) \
    FLAG(NOISY, "noisy", EFFECT_NONE, \
         "the interval was still wider than 1 % when the time budget ran out") \
    FLAG(FEW_SAMPLES, "few-samples", EFFECT_NONE, \
         "the job is too slow for the six samples that an interval needs") \
    FLAG(CACHED, "cached", EFFECT_NONE, \
         "the data is under four times the caches, so this is not memory's speed") \
    FLAG(ABOVE_ROOF, "above-roof", EFFECT_NONE, \
         "more than 1.05 times the measured ceiling; do not rely on the share") \
    FLAG(EARLIER_ROOF, "earlier-roof", EFFECT_NONE, \
         "the ceiling could not be sampled beside the row") \
    FLAG(UNTUNED, "untuned", EFFECT_NONE, "the launch shape was not tuned") \
    FLAG(PART_TUNED, "part-tuned", EFFECT_NONE, \
         "the tuner ran out of time; try --retune with more --tune-time") \
    FLAG(REDUCED, "reduced", EFFECT_NONE, "a smaller size, because the usual one does not fit") \
    FLAG(UNRANKED, "unranked", EFFECT_NONE, \
         "the host's CPU under OpenCL, which proves kernels right and is not ranked") \
    FLAG(THROTTLED, "throttled", EFFECT_TOLD, \
         "the device lowered its clock for power or heat during the samples") \
    FLAG(REUSED_TUNING, "reused-tuning", EFFECT_NONE, \
         "the launch shape is an earlier run's pick") \
    FLAG(OWN_TUNING, "own-tuning", EFFECT_NONE, \
         "the run of --tuning-from has no pick for it that this program knows") \
    FLAG(UNEXPLAINED, "unexplained", EFFECT_TOLD, \
         "the timing stands, but a later pass for energy, counters or the timeline failed") \
    FLAG(DOUBTFUL_INPUT, "doubtful-input", EFFECT_TOLD, \
         "the timing stands, but what was found in the input may not") \
    FLAG(UNSAVED, "unsaved", EFFECT_FAILS_RUN, \
         "the timing stands, but a file that was asked for could not be written") \
    FLAG(NO_OVERLAP, "no-overlap", EFFECT_NONE, \
         "the ranks waited for their halos before they computed") \
    FLAG(CROWDED, "crowded", EFFECT_NONE, \
         "ranks shared a card or a processor, so this is not how the case scales") \
    FLAG(DISTURBED, "disturbed", EFFECT_NONE, \
         "another archbench was measuring this machine, and runs disturb each other") \
    FLAG(PART_OF_INPUT, "part-of-input", EFFECT_TOLD, \
         "the input is too large for memory, so only its first part was timed") \
    FLAG(SPILLED, "spilled", EFFECT_TOLD, \
         "its data outgrew the device, so the host's memory or disk may set the pace") \
    FLAG(VIA_HOST, "via-host", EFFECT_NONE, \
         "two cards cannot reach each other, so the data passed through the host") \
    FLAG(FADES, "fades", EFFECT_FAULT, "it got slower during the burn-in") \
    FLAG(COLLAPSES, "collapses", EFFECT_FAULT, \
         "under the whole node's load it has less than half of its rate alone") \
    FLAG(SLOWER_THAN_SIBLINGS, "slower-than-siblings", EFFECT_FAULT, \
         "under that load it is slower than the other cards of its name") \
    FLAG(UNCHECKED, "unchecked", EFFECT_NONE, \
         "a program whose case has no check, so its rate may be that of a wrong output")
// clang-format on

#define UNCHECKED_REASON "nothing checked its output"

#define FLAG_CONSTANT(name, word, effect, meaning) FLAG_##name,
enum flag { FLAGS(FLAG_CONSTANT) FLAG_COUNT };

extern const struct flag_schema {
    const char *word;
    enum flag_effect effect;
    const char *meaning;
} all_flags[FLAG_COUNT];

/* Both take the text of a `flags` cell. */
bool flags_have(const char *flags, enum flag flag);
enum flag_effect flags_effect(const char *flags);
