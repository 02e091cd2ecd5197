/* The two ways to take the program away from its checkout. */
#include "tests/support/shell.h"

TestSuite(bundle, IN_SCRATCH_FOLDER);

Test(bundle, the_bundle_and_the_installed_program_run_without_the_build) {
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("this test makes a build of its own, without the sanitizers");
#endif
    succeed("ARCHBENCH_BUILD=$PWD/build \"$SOURCE/run_all.sh\" --bundle --no-install && "
            "cmake --install build --prefix installed && mkdir 'else where' tools && "
            "tar -C 'else where' -xf build/archbench-bundle.tar.gz && rm -r build && "
            "ln -s \"$(command -v dirname)\" \"$(command -v readlink)\" tools");

    succeed("PATH=$PWD/tools 'else where/archbench-bundle/run_all.sh' --yes --size tiny --device "
            "cpu" BRIEFLY);
    succeed("grep -q ,ok, 'else where'/archbench-bundle/results/*/*/results.csv");
    const char *outside = succeed("ldd 'else where/archbench-bundle/bin/archbench' | grep '=>' | "
                                  "{ grep -vE 'else where|lib(c|m|dl|rt|pthread)\\.so' || true; }");
    cr_expect_str_empty(outside);

    expect_contains(succeed("installed/bin/archbench run heat --size tiny" BRIEFLY), "cells/s");
}
