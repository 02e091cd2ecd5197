/* A card against what it says of itself, and against its data sheet. */
#include "suite/health/checks.h"

#include "base/sizes.h"
#include "harness/machine/sensor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Only NVIDIA's drivers count units as its data sheets do, and only its sheets give rates that
 * plain kernels come near. */
static bool is_nvidias(const struct subject *card) {
    return text_starts_with(card->device->name, "NVIDIA") ||
           text_starts_with(card->device->name, "Tesla");
}

static void check_other_work(const struct subject *card) {
    const double busy = subject_number(card, "before.busy_percent");
    if (!isnan(busy))
        subject_find(card, busy >= 20 ? SEVERITY_FAULT : SEVERITY_PASS, "other work",
                     "Stop the process that uses it, and measure again",
                     "it was %.0f %% busy before the run began", busy);
}

static void check_power_limit(const struct subject *card) {
    const double limit = subject_number(card, "power_limit_watts");
    const double own = subject_number(card, "default_power_limit_watts");
    const double usual = own > 0 ? own : card->sheet ? card->sheet->watts : NAN;
    /* A data sheet gives the most that any board of the kind takes. */
    if (limit > 0 && usual > 0)
        subject_find(
            card, limit < (own > 0 ? 0.95 : 0.8) * usual ? SEVERITY_FAULT : SEVERITY_PASS,
            "power limit",
            is_nvidias(card)
                ? text_format("Lift it with nvidia-smi -pl %.0f, or in the server's own settings",
                              usual)
                : "Lift the cap",
            "it is %.0f W, and %s %.0f W", limit, own > 0 ? "its default is" : "its data sheet has",
            usual);
}

static void check_ecc(const struct subject *card) {
    const char *mode = subject_fact(card, "ecc");
    const char *usual = subject_fact(card, "default_ecc");
    if (*mode && (*usual ? text_equal(usual, "on") : card->sheet && card->sheet->has_ecc))
        subject_find(card, text_equal(mode, "off") ? SEVERITY_FAULT : SEVERITY_PASS, "ECC",
                     is_nvidias(card) ? "Turn it on with nvidia-smi -e 1, and restart"
                                      : "Turn it on, and restart",
                     "it is %s, and by default it is on", mode);
}

static void check_slowdowns(const struct subject *card) {
    static const struct {
        const char *cause, *check, *advice;
        double least_share; /* a change of clocks shows as a brief hardware slowdown */
    } causes[] = {
        {SLOWED_BY_HEAT, "cooling", "Look at its fans, its heat sink and the air that reaches it",
         0},
        {SLOWED_BY_BRAKE, "power supply", "Look at the power supplies and the card's cables", 0},
        {SLOWED_BY_HARDWARE, "power supply",
         "Look at the power supplies, the card's cables and its cooling", 0.25}};
    FOR_EVERY_ROW (row, card->run) {
        for (size_t i = 0; i < COUNT_OF(causes) && row_is_on(row, card->device); i++) {
            if (strstr(row->reason, text_format("slowed by %s", causes[i].cause)) &&
                !(row->throttled_share < causes[i].least_share))
                subject_find(card, SEVERITY_FAULT, causes[i].check, causes[i].advice,
                             "it was slowed by %s during %s%s", causes[i].cause, row->name,
                             row->celsius > 0 ? text_format(", at %.0f C", row->celsius) : "");
        }
    }
}

/* The fastest that it was seen to run. At its power limit it may be as slow as it likes. */
static void check_clock(const struct subject *card) {
    const double rated = 1e6 * subject_number(card, "clock_mhz");
    double seen = NAN;
    bool always_limited = true;
    FOR_EVERY_ROW (row, card->run) {
        if (row_is_on(row, card->device) && row->clock_hz > 0) {
            seen = fmax(seen, row->clock_hz);
            always_limited &= row_has(row, FLAG_THROTTLED);
        }
    }
    if (is_nvidias(card) && rated > 0 && !always_limited)
        subject_find(card, seen < 0.8 * rated ? SEVERITY_FAULT : SEVERITY_PASS, "clock",
                     "Free it with nvidia-smi -rgc and -rac", "it reached %.0f MHz of its %.0f MHz",
                     seen / 1e6, rated / 1e6);
}

/* Of a multiprocessor. No generation that NVRTC compiles for has fewer than 64. */
static double fp32_lanes(const char *architecture) {
    const long number =
        text_starts_with(architecture, "sm_") ? strtol(architecture + 3, NULL, 10) : 0;
    return number == 0 ? NAN : number >= 86 || number == 61 ? 128 : 64;
}

static void check_own_peaks(const struct subject *card) {
    const double bandwidth = 2e6 * subject_number(card, "memory_clock_mhz") *
                             subject_number(card, "memory_bus_bits") / 8;
    subject_hold(card, ABILITY_MEMORY, subject_ceiling(card, ABILITY_MEMORY),
                 (struct norm){bandwidth, 0.7, "that its memory clock and bus allow"});
    const struct stored_row *fp32 = subject_ceiling(card, ABILITY_ARITHMETIC);
    const bool clock_was_read = fp32 && fp32->clock_hz > 0;
    const double clock = clock_was_read ? fp32->clock_hz : 1e6 * subject_number(card, "clock_mhz");
    subject_hold(card, ABILITY_ARITHMETIC, fp32,
                 (struct norm){2 * fp32_lanes(subject_fact(card, "architecture")) *
                                   subject_number(card, "compute_units") * clock,
                               clock_was_read ? 0.75 : 0.5, "that its units and clock allow"});
}

/* A device may be a half or an eighth of its card. */
static void check_data_sheet(const struct subject *card) {
    const struct part_sheet *sheet = card->sheet;
    const double units = subject_number(card, "compute_units");
    const double pieces = is_nvidias(card) ? 1 : fmax(round(sheet->units / units), 1);
    const char *source = pieces > 1
                             ? text_format("that 1/%.0f of the card has by its data sheet", pieces)
                             : "on its data sheet";
    if (is_nvidias(card) && units > 0 && sheet->units > 0)
        subject_find(
            card, units < sheet->units ? SEVERITY_FAULT : SEVERITY_PASS, "compute units",
            "See whether it is shared or divided; if not, it is not the part that its name says",
            "it has %.0f, and its data sheet %.0f", units, sheet->units);
    subject_hold(card, ABILITY_MEMORY, subject_ceiling(card, ABILITY_MEMORY),
                 (struct norm){sheet->bandwidth / pieces, is_nvidias(card) ? 0.7 : 0.55, source});
    const struct stored_row *fp32 = subject_ceiling(card, ABILITY_ARITHMETIC);
    const bool is_free =
        is_nvidias(card) && fp32 && fp32->clock_hz > 0 && !row_has(fp32, FLAG_THROTTLED);
    subject_hold(card, ABILITY_ARITHMETIC, fp32,
                 (struct norm){sheet->fp32 / pieces, is_free ? 0.75 : 0.35, source});
    subject_hold(card, ABILITY_MATRICES, subject_ceiling(card, ABILITY_MATRICES),
                 (struct norm){sheet->bf16, 0.45, source});
}

/* Causes come before what they cause. */
void check_card(const struct subject *card) {
    check_other_work(card);
    check_power_limit(card);
    check_ecc(card);
    check_slowdowns(card);
    check_clock(card);
    check_link(card);
    check_own_peaks(card);
    if (card->sheet)
        check_data_sheet(card);
}
