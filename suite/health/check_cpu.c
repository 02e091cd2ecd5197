/* The host's processors and memory against each other, and against their data sheet. */
#include "suite/health/checks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_virtual(const struct subject *cpu) {
    return text_equal(stored_fact(cpu->run, "virtual"), "yes");
}

struct other_work {
    double processors, of; /* the first is NaN if the run does not tell */
    bool is_glance;
    enum severity severity;
};

/* Work on processors that the run left alone takes nothing from it. A run of format 1 has only a
 * glance at its start, which is a fault only if it is gross and the load average bears it out. */
static struct other_work other_work_on(const struct subject *cpu) {
    const double during = stored_fact_number(cpu->run, "other_work_processors");
    const double glance = stored_fact_number(cpu->run, "busy_processors");
    const double others =
        isnan(during) && glance >= 0 ? fmin(glance, stored_fact_number(cpu->run, "load")) : during;
    const double threads = fmax(subject_number(cpu, "threads"), 1);
    const double spare = fmax(subject_number(cpu, "hardware_threads") - threads, 0);
    const double enough = fmax(0.5, threads / 20);
    return (struct other_work){others, threads + spare, isnan(during),
                               others - spare >= (isnan(during) ? fmax(1.5, threads / 2) : enough)
                                   ? SEVERITY_FAULT
                               : others - spare >= enough ? SEVERITY_NOTE
                                                          : SEVERITY_PASS};
}

bool subject_was_busy(const struct subject *subject) {
    return subject_is_cpu(subject) && other_work_on(subject).severity == SEVERITY_FAULT;
}

static void check_other_work(const struct subject *cpu) {
    const struct other_work work = other_work_on(cpu);
    if (work.processors >= 0)
        subject_find(cpu, work.severity, "other work", "Stop them, and measure again",
                     "other programs held %.1f of the %.0f processors %s", work.processors, work.of,
                     work.is_glance ? "as the run began" : "during the run");
    const double stolen = stored_fact_number(cpu->run, "stolen_processors");
    if (stolen >= fmax(0.5, work.of / 20))
        subject_find(cpu, SEVERITY_NOTE, "other work", "Rates will vary with its other guests",
                     "the host of this virtual machine withheld %.1f of the %.0f processors",
                     stolen, work.of);
}

/* Under Intel's and AMD's own drivers, `powersave` lets the processor choose its clock. */
static void check_governor(const struct subject *cpu) {
    const char *governor = stored_fact(cpu->run, "governor");
    const char *driver = stored_fact(cpu->run, "governor_driver");
    const char *advice = "Run cpupower frequency-set -g performance";
    if (text_equal(stored_fact(cpu->run, "energy_preference"), "power"))
        subject_find(cpu, SEVERITY_FAULT, "governor", advice,
                     "it is %s, and prefers saving power to speed", governor);
    else if (text_equal(governor, "powersave") &&
             !text_has_word("intel_pstate amd-pstate-epp", driver))
        subject_find(cpu, *driver ? SEVERITY_FAULT : SEVERITY_NOTE, "governor", advice,
                     "it is powersave, which %s the lowest clock", *driver ? "holds" : "may hold");
    else if (*governor)
        subject_find(
            cpu, text_has_word("conservative userspace", governor) ? SEVERITY_NOTE : SEVERITY_PASS,
            "governor", advice, "it is %s", governor);
}

static void check_cores(const struct subject *cpu) {
    const char *text = subject_fact(cpu, "core_speeds");
    double *speeds = list_of(strlen(text), sizeof *speeds);
    size_t count = 0;
    for (const char *next = text; (next = strchr(next, '=')); next++)
        speeds[count++] = strtod(next + 1, NULL);
    median_of(speeds, count);
    const double usual = speeds[count / 2];
    const double slowest = speeds[0];
    free(speeds);
    if (count < 2 || text_equal(subject_fact(cpu, "hybrid"), "yes")) {
        subject_find(cpu, SEVERITY_UNCHECKED, "cores", NULL,
                     count < 2 ? "the run has no speeds of several" : "they are of several kinds");
        return;
    }
    const char *slow = "";
    for (const char *next = text; *next; next += strspn(next, " ")) {
        const size_t digits = strcspn(next, "= ");
        if (next[digits] == '=' &&
            strtod(next + digits + 1, NULL) < (is_virtual(cpu) ? 0.6 : 0.75) * usual)
            text_add(&slow, ", ", "%.*s", (int)digits, next);
        next += strcspn(next, " ");
    }
    if (*slow)
        subject_find(cpu, SEVERITY_FAULT, "cores",
                     "Look at the limits in its cpufreq folder, and at its socket's cooling",
                     "processor %s runs at as little as %.0f %% of the others' speed", slow,
                     100 * slowest / usual);
    else
        subject_find(cpu, SEVERITY_PASS, "cores", NULL,
                     "the slowest of %zu runs at %.0f %% of the usual speed", count,
                     100 * slowest / usual);
}

static void check_numa_nodes(const struct subject *cpu) {
    FOR_EACH (row, cpu->run->ceilings) {
        const struct stored_row *best = NULL;
        FOR_EACH (other, cpu->run->ceilings) {
            if (other != row && other->ok && text_starts_with(other->name, "read-numa") &&
                !islessgreater(other->threads, row->threads) && (!best || other->rate > best->rate))
                best = other;
        }
        if (!best || !row->ok || !text_starts_with(row->name, "read-numa"))
            continue;
        const bool is_slow = fmax(row->rate, row->rate_high) <
                             (is_virtual(cpu) ? 0.7 : 0.85) * fmin(best->rate, best->rate_low);
        subject_find(cpu, is_slow ? SEVERITY_FAULT : SEVERITY_PASS, "NUMA nodes",
                     "See that it has as many memory modules as the others, and the same kind",
                     "node %s reads %s, and node %s %s", row->name + strlen("read-numa"),
                     text_si(row->rate, row->unit), best->name + strlen("read-numa"),
                     text_si(best->rate, best->unit));
    }
}

/* A channel has two slots at most. A virtual machine's firmware makes its modules up. */
static void check_channels(const struct subject *cpu) {
    const double modules = stored_fact_number(cpu->run, "memory.modules");
    const double processors = fmax(stored_fact_number(cpu->run, "sockets.filled"), 1);
    const double slots = stored_fact_number(cpu->run, "memory.slots") * processors /
                         fmax(stored_fact_number(cpu->run, "sockets.total"), processors);
    const double channels = cpu->sheet ? cpu->sheet->channels * processors : NAN;
    const double needed = channels > 0 ? fmin(channels, slots) : slots / 2;
    if (is_virtual(cpu) || !(modules > 0 && slots > 0))
        subject_find(cpu, SEVERITY_UNCHECKED, "memory channels", NULL,
                     "the firmware tells only root, and only outside a virtual machine");
    else
        subject_find(cpu, modules < needed ? SEVERITY_FAULT : SEVERITY_PASS, "memory channels",
                     "Give every channel a module, or reseat those that are not seen",
                     "%.0f modules are in %.0f slots, for %s%.0f channels", modules, slots,
                     channels > 0 ? "" : "at least ", needed);
}

/* Only a whole machine can be held to it. Few cores cannot draw all that the channels give. */
static void check_data_sheet(const struct subject *cpu) {
    const double sockets = subject_number(cpu, "packages");
    const double cores = subject_number(cpu, "cores");
    if (!(cores == sockets * cpu->sheet->units && subject_number(cpu, "threads") >= cores) ||
        is_virtual(cpu))
        return;
    const double bandwidth = sockets * cpu->sheet->bandwidth;
    subject_hold(cpu, ABILITY_MEMORY, subject_ceiling(cpu, ABILITY_MEMORY),
                 (struct norm){bandwidth, fmin(0.5, 5e9 * cores / bandwidth), "on its data sheet"});
    if (!strstr(stored_fact(cpu->run, "command"), "--isa"))
        subject_hold(cpu, ABILITY_ARITHMETIC, subject_ceiling(cpu, ABILITY_ARITHMETIC),
                     (struct norm){sockets * cpu->sheet->fp32, 0.65, "on its data sheet"});
}

void check_cpu(const struct subject *cpu) {
    check_other_work(cpu);
    check_governor(cpu);
    check_channels(cpu);
    if (subject_was_busy(cpu))
        return;
    check_cores(cpu);
    check_numa_nodes(cpu);
    if (cpu->sheet)
        check_data_sheet(cpu);
}
