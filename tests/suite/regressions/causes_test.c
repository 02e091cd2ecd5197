/* From a slower row to its kernel, its machine's change and its commit. */
#include "base/text.h"
#include "tests/support/made_runs.h"
#include "tests/support/shell.h"

#include <string.h>

TestSuite(causes, IN_SCRATCH_FOLDER);

static void write_profile(const char *run, double scan, double points, double misses) {
    write_text(text_format("%s/kernels.csv", run),
               text_format("case,size,device,variant,kernel,calls,seconds,share,phase,row\n"
                           "surf,standard,cpu,tuned,scan,1,%g,,job,1\n"
                           "surf,standard,cpu,tuned,points,1,%g,,job,1\n"
                           "surf,standard,cpu,tuned,upload,1,%g,,input,1\n",
                           scan, points, 9 * points));
    write_text(text_format("%s/counters.csv", run),
               text_format("case,size,device,variant,event,value,row\n"
                           "surf,standard,cpu,tuned,PAPI_L3_TCM,%g,1\n",
                           misses));
}

Test(causes, the_kernel_and_the_counter_that_grew_are_named) {
    MAKE_RUN("old", {{"surf", 100}});
    MAKE_RUN("new", {{"surf", 50}}, .day = 1);
    write_profile("old", 8, 2, 1e6);
    write_profile("new", 9, 11, 3e6);
    expect_reply(
        "archbench compare old new", 1,
        "points took 90 % of the extra time (2.00 s -> 11.0 s); PAPI_L3_TCM counted 3.00 times");
    write_profile("new", 8, 3, 1.1e6);
    const char *said = shell("archbench compare old new").out;
    cr_expect(!strstr(said, "extra time") && !strstr(said, "PAPI"), "%s", said);
    write_profile("new", 8, 40, 1.1e6);
    cr_expect_null(strstr(shell("archbench compare old new").out, "extra time"));
}

static void run_after_boot(const char *folder, const char *arguments, const char *guard) {
    succeed("mkdir -p proc sys/devices/system/cpu/vulnerabilities && echo '%s' >$_/retbleed",
            guard);
    write_text("proc/cmdline", arguments);
    succeed("ARCHBENCH_PROC=proc archbench run --device cpu --out %s" BRIEFLY "-- true", folder);
}

Test(causes, the_kernels_arguments_are_compared_and_its_secrets_left_out) {
    run_after_boot("old", "root=UUID=1 mitigations=off rd.iscsi.password=x iommu=pt -- mem=1",
                   "Vulnerable");
    run_after_boot("new", "root=UUID=2 ds=nocloud;s=http://token iommu=pt", "Mitigation: IBRS");
    cr_expect_str_eq(machine_fact("old", "kernel_arguments"), "mitigations=off iommu=pt");
    const char *said = shell("archbench compare old new").out;
    expect_contains(said, "kernel_arguments: mitigations=off iommu=pt -> iommu=pt\n");
    expect_contains(said, "mitigation.retbleed: Vulnerable -> Mitigation: IBRS\n");
}

Test(causes, git_is_told_good_only_on_evidence_and_stops_at_a_mistake) {
    MAKE_RUN("old", {{"heat", 100}, {"cmp", 100}});
    MAKE_RUN("slow", {{"heat", 100}, {"cmp", 50}}, .day = 1);
    MAKE_RUN("same", {{"heat", 100}, {"cmp", 101}}, .day = 1);
    MAKE_RUN("close", {{"heat", 100}, {"cmp", 95.5}}, .day = 1);
    MAKE_RUN("broken", {{"heat", 100}, {"cmp", .status = "invalid"}}, .day = 1);
    expect_reply("archbench compare old slow --bisect", 1, "slower");
    expect_reply("archbench compare old same --bisect", 0, "No regression");
    expect_reply("archbench compare old close --bisect", 125, "inconclusive");
    expect_reply("archbench compare old broken --bisect", 125, "invalid");
    expect_reply("archbench compare old absent --bisect", 128, "absent");
    expect_reply("archbench compare old same --treshold 3 --bisect", 128, "unknown option");
}

/* The program counts its own steps, so no clock decides. The fourth commit does not build. */
Test(causes, a_history_is_bisected_to_its_loss) {
    need_program("git");
    write_text("site.ini",
               "[sum]\ncommand = app\nrate = (\\S+) sums/s\nunit = sums\nexpect = ^4950$\n");
    write_text("app.c", "#include <stdio.h>\nint main(void) {\n    int sum = 0, steps = 0;\n"
                        "    for (int i = 0; i < 100 * (PASSES); i++, steps++)\n"
                        "        sum += i < 100 ? i : 0;\n"
                        "    return printf(\"%d\\n%g sums/s\\n\", sum, 1e6 / steps) < 0;\n}\n");
    write_text("history.sh",
               "mkdir good && cc -DPASSES=1 app.c -o good/app && git init -q work && cd work\n"
               "git config user.name test && git config user.email test@example.org\n"
               "for passes in 1 1+0 1+0+0 1+ +1 2 +2; do\n"
               "  sed s/PASSES/$passes/ ../app.c >app.c\n"
               "  git add app.c && git commit -qm \"passes $passes\"\n"
               "done\n");
    const char *said = succeed("sh history.sh && cd work && git bisect start HEAD HEAD~6 && "
                               "TMPDIR=$PWD/.. git bisect run sh -c 'rm -f app; cc app.c -o app; "
                               "archbench compare --bisect --paired ../good/app app --cases "
                               "../site.ini --device cpu --rounds 2' && git bisect log");
    expect_contains(said, "# skip: ");
    expect_contains(strstr(said, "# first bad commit: "), "] passes 2\n");
}
