#include "harness/programs/environment.h"

#include "backends/cpu/topology.h"
#include "base/host_limits.h"
#include "base/sizes.h"
#include "harness/measure/turns.h"
#include "harness/programs/program.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static void set(char ***environment, const char *name, const char *value) {
    *environment = g_environ_setenv(*environment, name, value, TRUE);
}

/* Its place among the cards that its driver lists. */
static size_t place_of(const struct inventory *inventory, const struct device_info *card) {
    size_t place = 0;
    for (size_t i = 0; i < inventory->backend_count; i++) {
        const struct device_list *list = &inventory->backends[i].list;
        for (const struct device_info *other = list->devices; other < list->devices + list->count;
             other++)
            place += text_equal(other->backend, card->backend) && other->index < card->index &&
                     text_equal(other->driver, card->driver) && !other->is_host_cpu;
    }
    return place;
}

/* A batch system may have narrowed the list already. */
static void show_only(char ***environment, const struct inventory *inventory,
                      const struct device_info *card) {
    static const char *const by_number[] = {"ROCR_VISIBLE_DEVICES", "ZE_AFFINITY_MASK"};
    if (text_equal(card->backend, "cuda") || strcasestr(card->name, "NVIDIA")) {
        const bool is_mig = card->is_slice && text_starts_with(card->id, "GPU-");
        set(environment, "CUDA_VISIBLE_DEVICES",
            is_mig ? text_format("MIG-%s", card->id + strlen("GPU-")) : card->id);
        return;
    }
    const size_t place = place_of(inventory, card);
    for (size_t i = 0; i < COUNT_OF(by_number); i++) {
        g_auto(GStrv) listed = g_strsplit(text_or_empty(getenv(by_number[i])), ",", 0);
        set(environment, by_number[i],
            place < g_strv_length(listed) ? listed[place] : text_exact((double)place));
    }
}

static bool starts_with_launcher(const char *command) {
    const char *first = path_base_name(text_format("%.*s", (int)strcspn(command, " \t"), command));
    return text_has_word("mpirun mpiexec srun prterun",
                         text_format("%.*s", (int)strcspn(first, "."), first));
}

/* Cards share the host equally, so that one has as many threads alone as beside the others. */
static int threads_of(const struct task *task) {
    const struct inventory *inventory = task->terms.inventory;
    if (task->device->is_host_cpu)
        return task->device->units;
    int cards = 0;
    for (size_t i = 0; i < inventory->chosen_count; i++)
        cards += inventory_is_first_of_card(inventory, i);
    return MAX(inventory->cpu->units / MAX(cards, 1), 1);
}

char **environment_enter(const struct task *task, const char *scratch, const char *output,
                         struct error *error) {
    const struct user_program *program = task->problem->bench->program;
    const int threads = threads_of(task);
    int cores = threads;
    topology_stay_near(task->device);
    if (task->device->is_host_cpu && !topology_confine(threads, &cores, error))
        return NULL;
    char **environment = g_environ_unsetenv(g_get_environ(), TURNS_VARIABLE);
    set(&environment, "PWD", program->folder);
    set(&environment, "ARCHBENCH_DEVICE",
        program->device == PROGRAM_ON_NODE ? "node" : task->device->handle);
    set(&environment, "ARCHBENCH_THREADS", text_exact(threads));
    set(&environment, "ARCHBENCH_CORES", text_exact(cores));
    set(&environment, "ARCHBENCH_MEMORY",
        text_fixed((double)(task->device->is_host_cpu ? host_memory_available()
                                                      : task->device->memory_bytes),
                   0));
    set(&environment, "ARCHBENCH_SIZE", size_names[task->problem->size]);
    set(&environment, "ARCHBENCH_SCRATCH", scratch);
    set(&environment, "ARCHBENCH_OUTPUT", output);
    /* A launcher starts many processes, which would each take every thread. */
    set(&environment, "OMP_NUM_THREADS",
        starts_with_launcher(program->command) ? "1" : text_exact(threads));
    if (!task->device->is_host_cpu)
        show_only(&environment, task->terms.inventory, task->device);
    return environment;
}
