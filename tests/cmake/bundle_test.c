/* The ways to take the program away from its checkout. */
#include "base/library.h"
#include "base/sizes.h"
#include "base/text.h"
#include "tests/support/shell.h"

#include <string.h>
#include <unistd.h>

TestSuite(bundle, IN_SCRATCH_FOLDER);

#define BUNDLE "'else where'/archbench-bundle"

/* The stand-in driver runs no kernel, so rows are invalid; but none may lack its PTX. */
static void expect_kernels_without_nvrtc(void) {
    if (shell("test -d " BUNDLE "/lib/ptx").status != 0)
        return;
#define ON_BARE_DRIVER                                                                             \
    "ARCHBENCH_NVRTC=none LD_LIBRARY_PATH=$STAND_INS/cuda " BUNDLE "/bin/archbench "
    shell(ON_BARE_DRIVER "run --size tiny --variant all --device cuda0 --out bare" BRIEFLY);
    expect_contains(machine_fact("bare", "cuda0.compiler"), "the bundle's PTX");
    succeed("grep -q ,invalid, bare/results.csv && ! grep 'has no CUDA kernels' bare/results.csv");
    static const char *const windows[] = {"1", "7 --set samples=8192", "63"};
    for (size_t i = 0; i < COUNT_OF(windows); i++) {
        shell("rm -rf cmp; " ON_BARE_DRIVER
              "run cmp --size tiny --device cuda0 --out cmp --set window=%s" BRIEFLY,
              windows[i]);
        succeed("grep -q ,invalid, cmp/results.csv");
    }
    expect_reply("STAND_IN_VERSION=11040 " ON_BARE_DRIVER "run --device cuda", 2,
                 "for CUDA 11.4, is too old");
}

static void expect_mpi_of_the_site(void) {
    expect_reply("MPICC=absent " BUNDLE "/make_mpi.sh", 2, "there is no absent");
    if (shell("command -v mpicc && command -v mpirun").status != 0)
        return;
    succeed(BUNDLE "/make_mpi.sh && OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
                   "mpirun --oversubscribe -n 2 " BUNDLE
                   "/bin/archbench-mpi run rtm-iso --size tiny --device cpu "
                   "--no-report --tune-time 0 --sample-time 0 --out ranks && grep -q ,ok, "
                   "ranks/results.csv && rm " BUNDLE "/bin/archbench-mpi");
    cr_expect_str_eq(machine_fact("ranks", "mpi.ranks"), "2");
}

Test(bundle, it_runs_alone_on_an_old_c_library_and_a_bare_driver) {
    /* In a copy, every path is the same each time as ccache sees it. */
    succeed("shopt -s extglob\nmkdir -p copy/results && cp -R \"$SOURCE\"/!(build|results) copy && "
            "cp -R \"$SOURCE/results/reference\" copy/results");
    const char *said = succeed(
        "CCACHE_BASEDIR=$PWD CCACHE_COMPILERCHECK=content ARCHBENCH_BUILD=$PWD/build "
        "XDG_CACHE_HOME=$USUAL_CACHE copy/run_all.sh --bundle 2>&1 && mkdir 'else where' tools && "
        "test $(stat -c %%s build/archbench-bundle.tar.gz) -lt 50000000 && "
        "tar -C 'else where' -xf build/archbench-bundle.tar.gz && rm -rf build copy && "
        "ln -s \"$(command -v dirname)\" \"$(command -v readlink)\" tools");
    succeed("PATH=$PWD/tools " BUNDLE "/run_all.sh --yes --size tiny --device cpu" BRIEFLY);
    succeed("grep -q ,ok, " BUNDLE "/results/*/*/results.csv");
    succeed("PATH=$PWD/tools " BUNDLE "/bin/archbench report " BUNDLE "/results/*/20*/ && "
            "grep -q image/svg " BUNDLE "/results/*/20*/report.html");
    const char *outside = succeed("ldd " BUNDLE "/bin/archbench | grep '=>' | "
                                  "{ grep -vE 'else where|lib(c|m|dl|rt|pthread)\\.so' || true; }");
    cr_expect_str_empty(outside);
    expect_contains(succeed("cat " BUNDLE "/results/*/*/machine.csv"),
                    "archbench-bundle/lib/libpapi.so");
    succeed("! command -v gnuplot || ls " BUNDLE "/licences | grep gnuplot");
    expect_kernels_without_nvrtc();
    expect_mpi_of_the_site();
    if (strstr(said, "this system's libraries"))
        cr_skip_test("it runs, but there is no toolchain to build it for glibc 2.28");
    cr_expect_str_eq(succeed("{ echo GLIBC_2.28; objdump -T " BUNDLE "/bin/* " BUNDLE
                             "/lib/{,fallback/}*.so* | "
                             "grep -oE 'GLIBC_[0-9.]+'; } | sort -V | tail -n 1"),
                     "GLIBC_2.28\n");
}

Test(bundle, the_installed_program_needs_no_checkout) {
    succeed("cmake --install '%s' --prefix installed", program_folder());
    expect_contains(succeed("installed/bin/archbench run heat --size tiny --device cpu" BRIEFLY),
                    "cells/s");
    expect_contains(succeed("installed/bin/archbench project"), "Green Wave");
    expect_contains(succeed("installed/bin/archbench rank --part L4 --part B200 --mix seismic"),
                    "B200 is the fastest");
}

Test(bundle, the_debian_package_has_the_program_its_manual_and_its_completion) {
    need_program("dpkg-shlibdeps");
    need_program("file");
    /* Told of Makefiles, it would first build the programs that other tests are running. */
    succeed("cpack -D CPACK_CMAKE_GENERATOR=Ninja --config '%s/CPackConfig.cmake' -B . && dpkg -x "
            "archbench_*.deb root",
            program_folder());
    expect_contains(succeed("dpkg -f archbench_*.deb Depends"), "libhwloc");
    expect_contains(succeed("root/usr/bin/archbench run heat --size tiny --device cpu" BRIEFLY),
                    "cells/s");
    expect_contains(succeed("cat root/usr/share/man/man1/archbench.1"), "\\-\\-resume DIR");
    static const char *const offers[][2] = {{"r", "run report rank"},
                                            {"run rtm-t", "rtm-tti"},
                                            {"run --size s", "small standard"},
                                            {"run --input h", ""},
                                            {"fleet --ho", "--hosts"}};
    for (size_t i = 0; i < COUNT_OF(offers); i++)
        cr_expect_str_eq(
            succeed(
                "source root/usr/share/bash-completion/completions/archbench; "
                "COMP_WORDS=(archbench %s); "
                "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _archbench; printf %%s \"${COMPREPLY[*]}\"",
                offers[i][0]),
            offers[i][1]);
}

Test(bundle, a_clone_that_cannot_be_written_to_builds_elsewhere_and_runs_when_it_is_gone) {
    need_program("git");
    if (geteuid() == 0)
        need_program("setpriv");
    if (shell("git clone \"file://$SOURCE\" 'my clone'").status != 0)
        cr_skip_test("the source is no git repository");
    succeed("mkdir -m 777 work && chmod a+rx . && chmod -R a-w 'my clone'");
    /* The other tests judge optimised code. */
    write_text("hastily", "#!/bin/sh\nexec ${CCACHE_DIR:+ccache} \"$@\" -O0\n");
    succeed("chmod a+rx hastily");
    const char *user = text_format(
        "export CMAKE_C_COMPILER_LAUNCHER=$PWD/hastily CCACHE_BASEDIR=$PWD && cd work && "
        "env -u XDG_CACHE_HOME HOME=/dev/null %s env",
        geteuid() == 0 ? "setpriv --bounding-set -dac_override --inh-caps -dac_override" : "");
    expect_contains(shell("%s '../my clone/run_all.sh'", user).err, "set ARCHBENCH_BUILD");
    const struct reply reply =
        shell("%s ARCHBENCH_BUILD=build '../my clone/run_all.sh' --size tiny "
              "--device cpu" BRIEFLY,
              user);
    succeed("chmod -R u+w 'my clone' && rm -rf 'my clone'");
    cr_assert_eq(reply.status, 0, "%s", reply.err);
    succeed("cd work && build/archbench run heat --size tiny --device cpu --no-ceilings && "
            "test $(ls results/*/*/results.csv | wc -l) = 2 && test -s results/*/*/report.html");
}
