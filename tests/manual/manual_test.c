/* The manual is true: its commands work, and its figures are those of the reference runs. */
#include "tests/support/shell.h"

TestSuite(manual, IN_SCRATCH_FOLDER);

Test(manual, its_figures_are_those_of_the_reference_runs) {
    need_program("python3");
    succeed("python3 \"$SOURCE/tests/manual/figures.py\" >&2");
}

Test(manual, its_commands_work_and_print_what_it_shows) {
    need_data();
    need_program("python3");
    need_program("ffmpeg");
    need_program("archbench-mpi");
    shrink_the_machine();
    limit_resources(5e8, 0); /* a card's driver needs its part */
    succeed("failed=0; for page in \"$SOURCE\"/README.md \"$SOURCE\"/docs/*.md; do "
            "(mkdir \"${page##*/}\" && cd \"${page##*/}\" && ln -s ../data . && "
            "python3 \"$SOURCE/tests/manual/commands.py\" \"$page\" >&2) || failed=1; done; exit "
            "$failed");
}
