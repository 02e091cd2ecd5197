#include "base/sizes.h"
#include "base/text.h"
#include "harness/machine/inventory.h"
#include "tests/support/shell.h"

#include <stdlib.h>

Test(inventory, only_the_first_of_alike_cards_keeps_its_second_api) {
    static const struct device_info devices[] = {
        {"cpu", "cpu", .name = "Xeon", "cpu", .is_host_cpu = true, .runs_cpu_kernels = true},
        {"cuda0", "cuda", .name = "A", "GPU-0"},
        {"cuda1", "cuda", .name = "A", "GPU-1"},
        {"cuda2", "cuda", .name = "B", "GPU-2"},
        {"opencl0", "opencl", .name = "A", "GPU-0"},
        {"opencl1", "opencl", .name = "A", "GPU-1"},
        {"opencl2", "opencl", .name = "B", "GPU-2"},
        {"opencl3", "opencl", .name = "C", "GPU-3"},
        {"opencl4", "opencl", .name = "C", "GPU-4"},
        {"opencl5", "opencl", .name = "Xeon", "cpu", .is_host_cpu = true}};
    struct inventory *inventory = keep(calloc(1, sizeof *inventory));
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        inventory->chosen[inventory->chosen_count++] = &devices[i];
    inventory_spare_repeats(inventory);
    const char *kept = "";
    for (size_t i = 0; i < inventory->chosen_count; i++)
        text_add(&kept, " ", "%s", inventory->chosen[i]->handle);
    cr_expect_str_eq(kept, "cpu cuda0 cuda1 cuda2 opencl0 opencl2 opencl3 opencl4");
}
