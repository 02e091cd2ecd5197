#include "harness/measure/counters.h"

#include "base/list.h"
#include "base/sizes.h"
#include "harness/measure/papi.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#define CYCLES "PAPI_TOT_CYC"
#define INSTRUCTIONS "PAPI_TOT_INS"

/* The first two share a pass, for their ratio. The last two need no PMU. */
static const char usual_events[] =
    CYCLES "," INSTRUCTIONS ",PAPI_L1_DCM,PAPI_L2_DCM,PAPI_L3_TCM,"
           "PAPI_TLB_DM,PAPI_BR_MSP,perf::TASK-CLOCK,perf::PAGE-FAULTS";

static const struct planned_counter *find(const struct counter_plan *plan, const char *event) {
    for (size_t i = 0; i < plan->count; i++) {
        if (text_equal(plan->items[i].event, event))
            return &plan->items[i];
    }
    return NULL;
}

/* Memory traffic, cache hits, occupancy and issue rate; and what a kernel's limit counts. */
static const char usual_metrics[] =
    "dram__bytes.sum,lts__t_sector_hit_rate.pct,l1tex__t_sector_hit_rate.pct,"
    "sm__warps_active.avg.pct_of_peak_sustained_active,"
    "smsp__issue_active.avg.pct_of_peak_sustained_active,smsp__inst_executed.sum,"
    "l1tex__t_bytes.sum,l1tex__data_pipe_lsu_wavefronts_mem_shared.sum";

/* NVIDIA's names have two underscores after the unit. */
static bool add_counter(struct counter_plan *plan, const char *name, struct error *error) {
    const bool is_metric = strstr(name, "__") != NULL;
    bool known = !*name || find(plan, name);
    for (size_t i = 0; i < plan->metric_count; i++)
        known |= text_equal(plan->metrics[i], name);
    if (known)
        return true;
    if ((is_metric ? plan->metric_count : plan->count) == MAX_COUNTERS)
        return FAIL(error, "--counters names more than %d events; give fewer", MAX_COUNTERS);
    if (is_metric)
        plan->metrics[plan->metric_count++] = name;
    else
        plan->items[plan->count++] = (struct planned_counter){name};
    return true;
}

static bool add_counters(struct counter_plan *plan, const char *names, struct error *error) {
    bool added = true;
    for (const char *next = names; added && *next; next += strspn(next, ", ")) {
        const size_t length = strcspn(next, ", ");
        added = add_counter(plan, text_format("%.*s", (int)length, next), error);
        next += length;
    }
    return added;
}

bool counters_choose(struct counter_plan *plan, const char *names, struct error *error) {
    *plan = (struct counter_plan){0};
    if (!names)
        return add_counters(plan, usual_events, error);
    if (text_equal(names, "none"))
        return true;
    plan->metrics[plan->metric_count++] = "gpu__time_duration.sum";
    if (!text_equal(names, "usual") && !add_counters(plan, names, error))
        return false;
    plan->chosen = plan->count > 0;
    return (plan->chosen || add_counters(plan, usual_events, error)) &&
           (plan->metric_count > 1 || add_counters(plan, usual_metrics, error));
}

/* Other components, such as rapl:::, and events bound to a processor, count the whole machine. */
static bool counts_one_thread(const char *event) {
    return !strstr(event, ":::") && !strstr(event, ":cpu=");
}

struct pass {
    size_t count;
    const char *events[MAX_COUNTERS];
    size_t places[MAX_COUNTERS]; /* in the plan */
};

static struct pass pass_of(const struct counter_plan *plan, size_t number) {
    struct pass pass = {0};
    for (size_t i = 0; i < plan->count; i++) {
        if (plan->items[i].pass == number) {
            pass.events[pass.count] = plan->items[i].event;
            pass.places[pass.count++] = i;
        }
    }
    return pass;
}

static bool can_count(const struct pass *pass, struct error *error) {
    long long counts[MAX_COUNTERS];
    const int set = papi_start(pass->events, pass->count, false, error);
    return set >= 0 && papi_stop(set, counts, error) &&
           (counts_one_thread(pass->events[0]) ==
                counts_one_thread(pass->events[pass->count - 1]) ||
            FAIL(error, "another kind of event"));
}

/* In the first pass that has room, or else in a new one. */
static void place(struct counter_plan *plan, struct planned_counter *counter) {
    struct error error = {""};
    for (counter->pass = 1; counter->pass <= plan->passes + 1; counter->pass++) {
        const struct pass pass = pass_of(plan, counter->pass);
        if (can_count(&pass, &error)) {
            plan->passes = size_max(plan->passes, counter->pass);
            return;
        }
    }
    counter->pass = 0;
    counter->cause = text_copy(error.message);
}

static void explain_missing_hardware(struct counter_plan *plan) {
    struct error error;

    if (can_count(&(struct pass){1, {CYCLES}}, &error))
        return;
    const char *level = text_or_empty(file_first_line("/proc/sys/kernel/perf_event_paranoid"));
    if (can_count(&(struct pass){1, {"perf::TASK-CLOCK"}}, &error))
        error_set(&plan->missing, "no hardware events: this machine shows no PMU that PAPI knows, "
                                  "as in most virtual machines");
    else if (strtol(level, NULL, 10) > 2)
        error_set(&plan->missing,
                  "no events: kernel.perf_event_paranoid is %s; have root set it to 2", level);
    else
        error_set(
            &plan->missing,
            "no events: PAPI does not know this CPU, or a container forbids perf_event_open (%s)",
            error.message);
}

static void probe_in_child(const void *input, void *result, struct activity *activity) {
    (void)input;
    struct counter_plan *plan = result;
    const char *library = "";
    activity_note(activity, "trying the events");
    if (papi_load(&library, &plan->missing)) {
        for (size_t i = 0; i < plan->count; i++)
            place(plan, &plan->items[i]);
        plan->missing.message = "";
        explain_missing_hardware(plan);
    }
    plan->library = text_copy(library);
}

void counters_probe(struct counter_plan *plan) {
    struct error death;
    if (plan->count > 0 &&
        !child_run(&(struct child){probe_in_child, NULL, plan, sizeof *plan, 60}, &death)) {
        error_set(&plan->missing, "PAPI %s", death.message);
        plan->passes = 0;
    }
    FOR_EACH (counter, *plan) {
        counter->pass = plan->passes > 0 ? counter->pass : 0;
        if (counter->pass == 0 && !text_is_set(counter->cause))
            counter->cause = text_copy(plan->missing.message);
    }
}

/* An event set counts one thread. The runtime gives each team the same, pinned, threads. */
static bool count_pass(struct prepared_job *prepared, const struct pass *pass,
                       struct counts *counts, struct error *error) {
    static _Thread_local int set;
    long long totals[MAX_COUNTERS] = {0};
    const bool everywhere = counts_one_thread(pass->events[0]);
    bool counted = true;
    job_make_room(prepared, counts->jobs);
#pragma omp parallel
#pragma omp critical
    {
        const bool takes_part = everywhere || omp_get_thread_num() == 0;
        set = takes_part ? papi_start(pass->events, pass->count, false, error) : -1;
        counted &= set >= 0 || !takes_part;
    }
    job_run(prepared, counts->jobs);
#pragma omp parallel
#pragma omp critical
    if (set >= 0) {
        long long own[MAX_COUNTERS] = {0};
        counted &= papi_stop(set, own, error);
        for (size_t i = 0; i < pass->count; i++)
            totals[i] += own[i];
    }
    for (size_t i = 0; counted && i < pass->count; i++)
        counts->values[pass->places[i]] = (double)totals[i] / (double)counts->jobs;
    return counted;
}

static struct counts no_counts(size_t jobs) {
    struct counts counts = {jobs};
    for (size_t i = 0; i < MAX_COUNTERS; i++)
        counts.values[i] = NAN;
    return counts;
}

bool counters_measure(struct prepared_job *prepared, const struct counter_plan *plan, size_t jobs,
                      struct counts *counts, struct error *error) {
    *counts = no_counts(jobs);
    activity_note(prepared->activity, "counting events");
    bool counted = plan->passes == 0 || papi_load(NULL, error);
    for (size_t number = 1; counted && number <= plan->passes; number++) {
        activity_note(prepared->activity, "counting events");
        const struct pass pass = pass_of(plan, number);
        counted = count_pass(prepared, &pass, counts, error);
    }
    return counted;
}

bool counters_measure_children(const struct counter_plan *plan, void (*run)(void *context),
                               void *context, struct counts *counts, struct error *error) {
    *counts = no_counts(1);
    counts->left_out =
        run ? NULL : "the program is too slow for a pass; name the event with --counters";
    bool counted = !run || plan->passes == 0 || papi_load(NULL, error);
    for (size_t number = 1; run && counted && number <= plan->passes; number++) {
        const struct pass pass = pass_of(plan, number);
        long long totals[MAX_COUNTERS] = {0};
        const int set = papi_start(pass.events, pass.count,
                                   counts_one_thread(text_or_empty(pass.events[0])), error);
        if (set >= 0)
            run(context);
        counted = set >= 0 && papi_stop(set, totals, error);
        for (size_t i = 0; counted && i < pass.count; i++)
            counts->values[pass.places[i]] = (double)totals[i];
    }
    return counted;
}

double instructions_per_cycle(const struct counter_plan *plan, const struct counts *counts) {
    const struct planned_counter *instructions = find(plan, INSTRUCTIONS);
    const struct planned_counter *cycles = find(plan, CYCLES);
    return counts->jobs > 0 && instructions && cycles
               ? counts->values[instructions - plan->items] / counts->values[cycles - plan->items]
               : NAN;
}
