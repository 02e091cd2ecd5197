#include "backends/cuda/api.h"
#include "benchmarks/workload.h"
#include "tests/support/shell.h"

#include <stdlib.h>

TestSuite(compile_pass, IN_SCRATCH_FOLDER);

/* The stand-in runs no kernel, so the rows are invalid. */
static size_t kernels_compiled(const char *tuning_seconds) {
    expect_reply(
        text_format("rm -rf cache run; LD_LIBRARY_PATH=$STAND_INS/cuda archbench run heat heat-f64 "
                    "acoustics --size tiny --device cuda0 --threads 2 --no-ceilings --no-report "
                    "--out run --tune-time %s",
                    tuning_seconds),
        1, "invalid");
    return strtoul(succeed("ls cache/archbench/kernels | wc -l"), NULL, 10);
}

/* In a microsecond the tuner meets only its first shapes. One that it sought under other constants
 * would be one more. */
Test(compile_pass, the_tuner_finds_every_shape_compiled_and_a_run_without_it_compiles_its_own) {
    struct error error;
    if (!nvrtc_load(15, &error))
        cr_skip_test("NVRTC is not installed");
    size_t shapes = 0;
    for (const char *const *name = (const char *[]){"heat", "heat-f64", "acoustics", NULL}; *name;
         name++) {
        size_t count = 0;
        variant_shapes(variant_named(case_named(*name), "tuned"), &(struct device_info){0}, &count);
        shapes += count;
    }
    cr_expect_eq(kernels_compiled("1e-6"), shapes);
    cr_expect_eq(kernels_compiled("0"), 3);
}
