#include "harness/run/members.h"

static bool is_ranked(const struct active_run *run, const struct scheduled_row *step) {
    return !step->reduced && !device_emulates(step->device) &&
           text_equal(step->variant->name,
                      text_equal(run->request->variant, "all") ? "tuned" : run->request->variant);
}

static void offer(struct members *members, const struct active_run *run,
                  const struct scheduled_row *step, struct step_result result) {
    size_t place = 0;
    while (place < members->count &&
           !text_equal(members->items[place].task.device->id, step->device->id))
        place++;
    if (isnan(result.seconds) || step->sweep || place == MAX_CHILDREN ||
        (place < members->count && members->items[place].alone.seconds <= result.seconds))
        return;
    members->items[place] = (struct member){
        {step->problem, step->variant, step->device, budgets_of_problem(run, step->problem),
         .shape = result.shape, .terms = terms_of(run, step, "output-together.txt")},
        result};
    members->count += place == members->count;
}

void members_choose(struct members *members, const struct active_run *run,
                    const struct scheduled_row *steps, const struct step_result *results,
                    size_t count, bool takes_any) {
    members->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_ranked(run, &steps[i]))
            offer(members, run, &steps[i], results[i]);
    }
    takes_any &= members->count == 0;
    for (size_t i = 0; takes_any && i < count; i++)
        offer(members, run, &steps[i], results[i]);
    /* Each card's driver keeps a processor busy, and a thread that shared it would hold up all the
     * cpu's. */
    struct device_info *cpu = &members->cpu;
    *cpu = *run->inventory->cpu;
    const int free_threads = cpu->hardware_threads - ((int)members->count - 1);
    cpu->units = free_threads >= cpu->units ? cpu->units : free_threads > 1 ? free_threads : 1;
    for (struct member *member = members->items; member < members->items + members->count; member++)
        member->task.device =
            member->task.device == run->inventory->cpu ? cpu : member->task.device;
}
