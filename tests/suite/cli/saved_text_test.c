/* Every text format, saved in each way that spreadsheets and editors have, gives one result. */
#include "base/sizes.h"
#include "tests/support/made_runs.h"
#include "tests/support/shell.h"

#include <string.h>

TestSuite(saved_text, IN_SCRATCH_FOLDER);

#define SEMICOLONS "sed -E 's/,/;/g; s/([0-9])\\.([0-9])/\\1,\\2/g'"
#define TITLE "{ printf 'Exported in März\\n\\n'; cat; }"

/* Filters of a comma-separated file in UTF-8. Those with a title come last. */
static const char *const savings[] = {
    SEMICOLONS,
    "tr , '\\t'",
    "sed 's/$/\\r/'",
    "tr '\\n' '\\r'",
    "head -c -1",
    "sed '1s/^/\\xEF\\xBB\\xBF/'",
    "tr , '\\t' | sed 's/$/\\r/' | iconv -f UTF-8 -t UTF-16",
    "{ printf '\\xFE\\xFF'; iconv -f UTF-8 -t UTF-16BE; }",
    "sed -E 's/[^,]+/\"&\"/g'",
    "sed '${p; s/[^,]//g; p}'",
    TITLE,
    ("{ echo 'sep=;'; " SEMICOLONS "; }"),
    (SEMICOLONS " | " TITLE " | sed 's/$/\\r/' | iconv -f UTF-8 -t CP1252"),
};
enum { WITH_TITLE = 3 };

/* The command reads `file`, which starts as `plain`, and its output must have `part`. */
static void expect_one_result(size_t ways, const char *command, const char *part) {
    const struct reply plain = shell("cp plain file && %s", command);
    cr_assert(strstr(plain.out, part), "%s\n%s%s", command, plain.out, plain.err);
    for (size_t i = 0; i < ways; i++) {
        const struct reply reply = shell("(%s) <plain >file && %s", savings[i], command);
        cr_expect(reply.status == plain.status && strcmp(reply.out, plain.out) == 0, "%s\n%s\n%s%s",
                  command, savings[i], reply.out, reply.err);
    }
}

static void expect_table(const char *text, const char *command, const char *part) {
    write_text("plain", text);
    expect_one_result(COUNT_OF(savings), command, part);
}

Test(saved_text, prices_mixes_expectations_and_machines) {
    MAKE_RUN("alpha", {{"heat", 10e9, .watts = 100}, {"cmp", 8e9, .watts = 200}});
    MAKE_RUN("beta", {{"heat", 40e9, .watts = 300}, {"cmp", 4e9, .watts = 400}});
    expect_table("name,price,watts\nalpha,1250.75,300\nbeta,900.5,412.5\n",
                 "archbench rank alpha beta --csv --prices file", "1250.75");
    expect_table("case,weight\nheat,0.25\ncmp,0.75\n", "archbench rank alpha beta --csv --mix file",
                 "beta");
    expect_table("item,device,expected\nheat,cpu,9.5 Gcells/s\ncmp,cpu,9.5 Ginterpolations/s\n",
                 "archbench check alpha --expect file", "9.50 Gcells/s");
    expect_table("name,bandwidth (GB/s),flops (GFLOP/s),watts\nNew,150.5,900.5,300\n",
                 "archbench project --csv --machines file", "New");
}

#define SAVED(arguments, output)                                                                   \
    "rm -rf run && archbench run " arguments                                                       \
    " --device cpu --threads 1 --size tiny --counters none --save "                                \
    "--out run" BRIEFLY ">/dev/null && find run -name " output " -exec md5sum {} +"

Test(saved_text, captures_and_velocity_models) {
    succeed("{ echo time_ns,volts; LC_ALL=C awk 'BEGIN { for (i = 0; i < 3000; i++) "
            "printf \"%%.1f,%%.4f\\n\", i / 2, sin(i / 2.1) }'; } >plain");
    expect_one_result(COUNT_OF(savings), SAVED("jitter --input file", "tie.npy"), "tie.npy");
    succeed(
        "for x in {1..9}; do echo 1500.5,1600,1700.25,1800,2${x}00,2500.5,2600,2700; done >plain");
    expect_one_result(
        COUNT_OF(savings),
        SAVED("rtm-shot --input file --set nx=9 --set nz=8 --set steps=150 --set border=8",
              "image.npy"),
        "image.npy");
}

Test(saved_text, rules) {
    expect_table(
        "size,tiny\ncases,mandelbrot,heat\nruns,1\n",
        "rm -rf run && archbench run --rules file --device cpu --counters none --out run" BRIEFLY
        ">/dev/null 2>&1 && grep ^rules, run/run-1/machine.csv",
        "rules");
}

Test(saved_text, rooms_in_which_a_title_is_a_comment) {
    write_text("plain", "size,3.5,3,2.5\nmaterial,foam,0.5\nwalls,foam\nbox,desk,2,2,0,3,2.5,1\n"
                        "source,a,1,1,1.5\nlistener,b,2.5,1,1\n");
#define ROOM "acoustics --set room=file --set rate=2000 --set seconds=0.02"
    expect_one_result(COUNT_OF(savings) - WITH_TITLE, SAVED(ROOM, "slice.npy"), "slice.npy");
    succeed("%s <plain >file", TITLE);
    expect_refusal("run " ROOM, "start other lines with #");
}

Test(saved_text, host_lists) {
    MAKE_RUN("nodes/a", {{"heat", 10}});
    write_text("plain", "host,rack\nfirst,1\nsecond,2\n");
    expect_one_result(COUNT_OF(savings), "archbench fleet nodes --hosts ./file", "second");
}

Test(saved_text, results) {
    MAKE_RUN("alpha", {{"heat", 10.5}, {"cmp", 8.25}});
    MAKE_RUN("beta", {{"heat", 40.5}, {"cmp", 4.25}});
    succeed("cp beta/results.csv plain");
    expect_one_result(COUNT_OF(savings),
                      "cp file beta/results.csv && archbench rank alpha beta --csv", "beta");
}
