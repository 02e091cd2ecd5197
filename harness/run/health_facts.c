#include "harness/run/health_facts.h"

#include "base/sizes.h"
#include "base/text.h"
#include "harness/ceilings/cores.h"
#include "harness/ceilings/memory_test.h"
#include "harness/machine/error_counts.h"
#include "harness/measure/turns.h"
#include "harness/programs/program.h"

/* The host, whose memory serves every device, then each chosen card under its first API. */
static const struct device_info *physical_device(const struct inventory *inventory, size_t index) {
    if (index == 0)
        return inventory->cpu;
    return inventory_is_first_of_card(inventory, index - 1) ? inventory->chosen[index - 1] : NULL;
}

static void add_fact(const struct active_run *run, const struct device_info *device,
                     const char *key, const char *value) {
    run_folder_add_fact(run->folder, text_format("%s.%s", device->handle, key), value);
}

static void record_counts(const struct active_run *run, const char *moment) {
    for (size_t i = 0; i <= run->inventory->chosen_count; i++) {
        const struct device_info *device = physical_device(run->inventory, i);
        struct facts counts = {0};
        struct error death;
        if (device &&
            !child_run(&(struct child){error_counts_read, device, &counts, sizeof counts, 60},
                       &death))
            add_fact(run, device, "counts_failure", death.message);
        for (size_t j = 0; j < counts.count; j++)
            add_fact(run, device, text_format("%s.%s", moment, counts.items[j].key),
                     counts.items[j].value);
    }
}

struct host_load health_facts_begin(struct stages *stages) {
    const struct active_run *run = stages->run;
    const struct device_info *cpu = run->inventory->cpu;
    if (!run->resumed)
        record_counts(run, "before");
    const char *speeds = "";
    if (!run->resumed && run->options.ceilings && inventory_has_chosen(run->inventory, cpu) &&
        child_run(&(struct child){cores_measure, cpu, &speeds, sizeof(const char *), 60},
                  &(struct error){""}))
        add_fact(run, cpu, "core_speeds", speeds);
    return host_load_now();
}

static void test_memory(struct stages *stages, const struct device_info *device) {
    struct active_run *run = stages->run;
    struct memory_test test = {device, run->request->size == SIZE_TINY ? 64 * MIB : SIZE_MAX};
    struct error death = {""};
    stages->subject = text_format("the memory of %s", device->handle);
    stages_run(
        stages,
        &(struct child){memory_test_run, NULL, &test, sizeof test, run->options.silence_seconds}, 1,
        0, &death);
    const char *failure = text_is_set(death.message) ? death.message : test.failure.message;
    add_fact(run, device, "memory_test.bytes", text_exact((double)test.bytes));
    add_fact(run, device, "memory_test.wrong_words", text_exact(test.wrong_words));
    add_fact(run, device, "memory_test.failure", text_or_empty(failure));
    run->failures += test.wrong_words > 0 || text_is_set(failure);
}

static void add_mean(const struct active_run *run, const char *key, double seconds, double over) {
    if (!isnan(seconds))
        run_folder_add_fact(run->folder, key, text_fixed(fmax(seconds / over, 0), 2));
}

/* Not where it takes turns with another, or has the kernel or a daemon work for a program. */
static bool work_is_all_its_own(const struct run_request *request) {
    for (size_t i = 0; i < request->case_count; i++) {
        if (request->cases[i]->program && request->cases[i]->program->device == PROGRAM_ON_NODE)
            return false;
    }
    return !turns_are_taken();
}

void health_facts_end(struct stages *stages, struct host_load start) {
    const struct active_run *run = stages->run;
    for (size_t i = 0; run->options.duration_seconds > 0 && i <= run->inventory->chosen_count;
         i++) {
        const struct device_info *device = physical_device(run->inventory, i);
        if (device && inventory_has_chosen(run->inventory, device))
            test_memory(stages, device);
    }
    const struct host_load end = host_load_now();
    if (work_is_all_its_own(run->request)) {
        add_mean(run, "other_work_processors", end.others - start.others, end.now - start.now);
        add_mean(run, "stolen_processors", end.stolen - start.stolen, end.now - start.now);
    }
    record_counts(run, "after");
}
