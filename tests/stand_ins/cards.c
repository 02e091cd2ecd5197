/* A backend of two cards, for archbench-cards. They run the CPU's kernels on one thread, and then
 * wait.
 *
 * $CARD0 and $CARD1 hold the wait after each launch in ms, and may go on with "fades", "breaks" or
 * "dies" and a file name: once that file has five lines on the card, it is ten times slower, or
 * computes nothing, or crashes. With "collapses", it waits 0.1 s more from the first such line.
 *
 * With $CARD_ECC_OFF they have no ECC, and with $CARD_STUCK_BIT one bit of their memory is always
 * set. They crash in the kernel that $CARD_DIES_AT names. */
#include "backends/backend.h"

#include "base/clock.h"
#include "base/host_limits.h"
#include "base/text.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const struct backend cpu_backend;

struct backend card_backend;

static bool list(const struct device_options *options, struct device_list *found,
                 struct error *error) {
    if (!cpu_backend.list(&(struct device_options){1, options->instruction_set}, found, error))
        return false;
    found->count = 2;
    for (size_t i = found->count; i-- > 0;) {
        struct device_info *card = &found->devices[i];
        *card = found->devices[0];
        card->is_host_cpu = card->uses_host_memory = false;
        card->memory_bytes = host_memory_available();
        card->facts.count = card->domain_count = 0;
        card->name = "Stand-in card";
        card->id = text_format("GPU-%zu", i);
        card->pci_address = text_format("0000:0%zu:00.0", i);
        facts_add(&card->facts, "ecc", getenv("CARD_ECC_OFF") ? "off" : "on");
    }
    return true;
}

static size_t lines_with(const char *path, const char *word) {
    size_t count = 0;
    FILE *file = fopen(path, "re");
    for (char line[512]; file && fgets(line, sizeof line, file);)
        count += strstr(line, word) != NULL;
    if (file)
        fclose(file);
    return count;
}

static bool launch(struct device *device, const struct program *program, void *kernel,
                   const struct launch *what) {
    enum { SOUND_LINES = 5 };
    const char *script = getenv(device->info->index ? "CARD1" : "CARD0");
    char *fate = "";
    const double wait = script ? strtod(script, &fate) : 0;
    const size_t lines = *fate ? lines_with(strrchr(fate, ' ') + 1, device->info->handle) : 0;
    const bool late = lines >= SOUND_LINES;
    if ((late && strstr(fate, "dies")) ||
        text_equal(text_or_empty(getenv("CARD_DIES_AT")), what->kernel))
        raise(SIGKILL);
    if (wait > 0)
        clock_sleep(1e-3 * wait * (late && strstr(fate, "fades") ? 10 : 1));
    if (lines > 0 && strstr(fate, "collapses"))
        clock_sleep(0.1);
    if (getenv("CARD_STUCK_BIT") && text_equal(what->kernel, "pattern_check"))
        ((unsigned char *)what->buffers[0]->handle)[12345] |= 4;
    return (late && strstr(fate, "breaks")) || cpu_backend.launch(device, program, kernel, what);
}

__attribute__((constructor)) static void borrow_from_cpu(void) {
    card_backend = cpu_backend;
    card_backend.name = "card";
    card_backend.single_device = false;
    card_backend.list = list;
    card_backend.launch = launch;
}
