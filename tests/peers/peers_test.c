#include "tests/support/shell.h"

TestSuite(peers, IN_SCRATCH_FOLDER);

static void use_stand_in_program(void) {
    write_text("archbench",
               "#!/bin/bash\nmkdir \"${@: -1}\"\n"
               "printf 'label,case,rate\\n\"a, b\",heat,6e9\\n' >\"${@: -1}/results.csv\"\n");
    write_text("python", "#!/bin/sh\nsed -n 1p rates; sed -i 1d rates\n");
    succeed("chmod +x archbench python");
}

#define HEAT " ARCHBENCH_BUILD=$PWD \"$SOURCE/tests/peers/side_by_side.sh\" 3 cpu/heat"

Test(peers, the_ratio_is_the_median_of_the_rounds) {
    use_stand_in_program();
    write_text("rates", "3e9\n1e9\n2e9\n");
    expect_reply("PYTHON=$PWD/python" HEAT, 0, "6          2    3.00  2.00 to 6.00");
}

Test(peers, a_peer_that_is_missing_is_told_from_one_that_fails) {
    use_stand_in_program();
    expect_reply("PYTHON=absent" HEAT, 0, "the peer is missing");
    expect_reply("PYTHON=false" HEAT, 1, "failed");
}

Test(peers, their_array_expressions_give_the_outputs_of_the_cases) {
    if (shell("${PYTHON:-python3} -c 'import numpy'").status != 0)
        cr_skip_test("numpy is not installed");
    succeed("${PYTHON:-python3} -B \"$SOURCE/tests/peers/same_work.py\" archbench");
}
