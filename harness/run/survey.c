#include "harness/run/survey.h"

#include "backends/cpu/topology.h"
#include "base/sizes.h"
#include "harness/run/load.h"
#include "harness/run/members.h"
#include "harness/run/survey_rows.h"
#include "harness/run/survey_worker.h"

#include <omp.h>
#include <stdlib.h>
#include <sys/mman.h>

struct order {
    const struct task *task;
    struct ledger *ledger;
    size_t worker;
    struct gathering *gathering;
    struct attendance *own;
    int host_threads; /* for a card's part of the work */
};

static void gather(struct dealer *dealer, bool is_fit) {
    const struct order *order = dealer->context;
    order->own->at_work = true;
    for (size_t i = 0; is_fit && i < order->gathering->count; i++) {
        const struct attendance *other = &order->gathering->members[i];
        while (!other->gone && !other->at_work) {
            activity_note(dealer->activity, "waiting for the other devices");
            clock_sleep(0.001);
        }
    }
    if (!order->task->device->runs_cpu_kernels)
        omp_set_num_threads(order->host_threads);
}

static void work_in_child(const void *input, void *outcome, struct activity *activity) {
    struct order order = *(const struct order *)input;
    struct dealer dealer = dealer_of(order.ledger, order.worker, activity);
    dealer.gather = gather;
    dealer.context = &order;
    topology_stay_near(order.task->device);
    survey_work(order.task, &dealer, outcome);
}

static int host_threads(const struct members *members) {
    FOR_EACH (member, *members) {
        if (member->task.device->is_host_cpu)
            return 1;
    }
    return (int)size_max((size_t)members->cpu.units / members->count, 1);
}

static void note_outcome(struct survey_share *share, const struct outcome *outcome,
                         struct error death) {
    share->status = text_is_set(death.message) ? STATUS_ERROR : outcome->status;
    share->reason = text_is_set(death.message) ? death.message : outcome->reason;
    share->alone.has_spilled |= flags_have(outcome->flags, FLAG_SPILLED);
    if (outcome->energy.watts > 0) {
        share->alone.watts = outcome->energy.watts;
        share->alone.energy_source = outcome->energy.source;
    }
}

static bool run_round(struct stages *stages, const struct members *members, struct ledger *ledger,
                      struct survey_share *shares, struct error *error) {
    struct gathering *gathering =
        mmap(NULL, sizeof *gathering, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (gathering == MAP_FAILED)
        return FAIL(error, "out of memory");
    struct outcome *outcomes = list_of(members->count, sizeof *outcomes);
    struct order orders[MAX_CHILDREN];
    struct child children[MAX_CHILDREN];
    struct error deaths[MAX_CHILDREN];
    size_t count = 0;
    for (size_t worker = 0; worker < members->count; worker++) {
        if (shares[worker].status != STATUS_OK)
            continue;
        const size_t i = count++;
        outcome_start(&outcomes[i]);
        orders[i] = (struct order){
            &members->items[worker].task, ledger, worker, gathering, &gathering->members[i],
            host_threads(members)};
        children[i] = (struct child){work_in_child,
                                     &orders[i],
                                     &outcomes[i],
                                     sizeof *outcomes,
                                     stages->run->options.silence_seconds,
                                     .gone = &orders[i].own->gone};
    }
    gathering->count = count;
    stages_run(stages, children, count, 0, deaths);
    for (size_t i = 0; i < count; i++)
        note_outcome(&shares[orders[i].worker], &outcomes[i], deaths[i]);
    free(outcomes);
    munmap(gathering, sizeof *gathering);
    return true;
}

static struct names save_folders(const struct active_run *run, const struct scheduled_row *steps,
                                 const struct step_result *results, size_t count) {
    struct names folders = {0};
    for (size_t i = 0; run->options.save && i < count; i++) {
        if (!isnan(results[i].seconds) && !steps[i].sweep)
            *LIST_ADD(folders) = save_folder_of(run, &steps[i]);
    }
    return folders;
}

bool survey_run(struct stages *stages, const struct scheduled_row *steps,
                const struct step_result *results, size_t count, struct error *error) {
    struct active_run *run = stages->run;
    struct members members;
    stages->survey_seconds = 0;
    members_choose(&members, run, steps, results, count, true);
    if (members.count == 0)
        return true;
    struct ledger *ledger = ledger_open(steps->problem, run->folder->path, members.count, error);
    struct survey_share shares[MAX_CHILDREN];
    for (size_t i = 0; i < members.count; i++)
        shares[i] =
            (struct survey_share){members.items[i].task.device, .alone = members.items[i].alone};
    stages->subject =
        text_format("the survey on %s", members.count > 1 ? "all devices" : shares->device->handle);
    steps->problem->sharers = members.count;
    bool written = ledger != NULL;
    while (written && survey_goes_on(ledger, shares, members.count))
        written = run_round(stages, &members, ledger, shares, error);
    steps->problem->sharers = 1;
    const struct names folders = save_folders(run, steps, results, count);
    written = written && survey_conclude(run, ledger, &members.items->task, shares, members.count,
                                         folders, error);
    free(folders.items);
    ledger_close(ledger);
    return written;
}
