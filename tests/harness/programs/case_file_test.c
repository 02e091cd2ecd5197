/* Files of cases as people write them, and those that are shipped. */
#include "base/sizes.h"
#include "base/text.h"
#include "tests/support/shell.h"

#include <string.h>

TestSuite(case_file, IN_SCRATCH_FOLDER);

#define OPTIONS " --device cpu --counters none --size tiny --out run" BRIEFLY

static const char *identity_of(const char *path) {
    succeed("rm -rf run; archbench run --cases %s" OPTIONS, path);
    const struct csv_table results = read_csv("run/results.csv");
    return text_format("%s %s %s", csv_cell(&results, 0, "case"),
                       csv_cell(&results, 0, "parameters"), csv_cell(&results, 0, "input"));
}

Test(case_file, another_spelling_is_the_same_case_and_another_input_is_not) {
    write_text("in put", "5 µs");
    write_text(
        "clean.ini",
        "[water]\ncommand = cat 'in put'\nrate = (\\d+) µs\nunit = steps\ninputs = 'in put'\n");
    write_text(
        "typed.ini",
        "Our cases: 2031\n\n; the first\n [ Water ]  # wet\n\tCOMMAND: cat \\\n  'in put'\n\n"
        "Rate=\"(\\d+) µs\"\nunit = steps / s  # as printed\nInputs = \"in put\",\nabout = wet");
    succeed("sed 's/$/\\r/' typed.ini | iconv -t UTF-16 >notepad.ini");
    const char *clean = identity_of("clean.ini");
    cr_expect_str_eq(identity_of("typed.ini"), clean);
    cr_expect_str_eq(identity_of("notepad.ini"), clean);
    succeed("sed 's/cat /cat -u /' clean.ini >other.ini");
    cr_expect_str_neq(identity_of("other.ini"), clean);
    write_text("in put", "6 µs");
    cr_expect_str_neq(identity_of("clean.ini"), clean);
}

Test(case_file, names_choose_among_its_cases) {
    write_text(
        "site.ini",
        "[a-1]\ncommand = true\n[a-2]\ncommand = true\n[b]\ncommand = true\ninputs = absent\n");
    succeed("archbench run --cases site.ini A-2 heat a" OPTIONS);
    cr_expect_str_eq(machine_fact("run", "cases"), "a-2 heat a-1");
}

Test(case_file, mistakes_are_named_with_their_line) {
    static const char *const mistakes[][2] = {
        {"# nothing", "site.ini holds no case"},
        {"command = true", "site.ini: line 1: command belongs to no case"},
        {"[a]\nabout = x\n[b]\ncommand = true", "line 1: [a] has no command"},
        {"[a b]\ncommand = true", "'a b' is no name of a case"},
        {"[../a]\ncommand = true", "is no name of a case"},
        {"[rtm]\ncommand = true", "the name of a built-in case"},
        {"[a]\ncommand = true\n[A]", "line 3: site.ini has a case [a] already"},
        {"[a]\n\ncomand = true", "line 3: a case has no key 'comand'; near it: 'command'"},
        {"[a]\ncommand = true\ncommand = false", "line 3: command is given on line 2 already"},
        {"[a]\ncommand = echo\n  more", "end a line with \\ to continue it"},
        {"[a]\ncommand =", "command has no value"},
        {"[a]\ncommand = true\nrate = \\d+\nunit = x", "needs one pair of brackets"},
        {"[a]\ncommand = true\nexpect = (", "line 3: Error while compiling"},
        {"[a]\ncommand = true\nrate = (.)", "needs a unit"},
        {"[a]\ncommand = true\nrate = (.)\nunit = seconds", "line 4: 'seconds' is a time"},
        {"[a]\ncommand = true\nrate = (.)\nunit = ms/step", "is no unit of work"},
        {"[a]\ncommand = true\nrate = (.)\nwork = 1\nunit = x", "leave out work"},
        {"[a]\ncommand = true\nwork = 1,5", "work is '1,5'"},
        {"[a]\ncommand = true\nnumber = (.)", "all of number, equals and within"},
        {"[a]\ncommand = true\nnumber = (.)\nequals = 0\nwithin = 1 %", "a share of 0"},
        {"[a]\ncommand = true\ndevice = cuda0", "write cpu, gpu or node"},
        {"[a]\ncommand = true\ninputs = absent.dat", "absent.dat"},
        {"[a]\ncommand = true\ninputs = site.ini:0123456789abcdef", "asks for 0123456789abcdef"},
        {"[a]\ncommand = true\nneeds = absent\ninstall = apt install it",
         "a needs the program 'absent'; install it with: apt install it"}};
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        write_text("site.ini", mistakes[i][0]);
        expect_refusal("run --device cpu --cases site.ini", mistakes[i][1]);
    }
    expect_refusal("run site.ini", "write --cases before");
    expect_refusal("run --cases absent.ini", "absent.ini");
    expect_refusal("run --device cpu -- ./absent", "there is no program './absent'");
    expect_refusal("run -- cmp a b", "choose another with --name");
    expect_refusal("run --sweep size -- true", "cannot size true");
    expect_refusal("run heat --name a", "--name is for the command");
    expect_refusal("list -- true", "list runs no command");
}

Test(case_file, no_shipped_program_runs_by_default_and_each_says_how_to_install_it) {
    const struct csv_table shipped = csv_from(0, "archbench list programs --csv");
    cr_assert_eq(shipped.row_count, 8);
    for (size_t row = 0; row < shipped.row_count; row++) {
        const char *name = csv_cell(&shipped, row, "case");
        expect_reply(
            text_format("own=$(command -v archbench); PATH=/absent $own run %s" OPTIONS, name), 2,
            "install it with: apt install ");
        cr_expect_null(strstr(succeed("archbench list cases"), text_format("\n%s ", name)));
    }
}

static void expect_a_checked_rate(const char *command) {
    succeed("%s" OPTIONS, command);
    const struct csv_table results = read_csv("run/results.csv");
    cr_expect_gt(csv_cell_number(&results, 0, "rate"), 0);
    cr_expect(!text_has_word(csv_cell(&results, 0, "flags"), "unchecked"));
}

Test(case_file, fio_writes_and_its_check_finds_a_changed_byte) {
    need_program("fio");
    if (strstr(succeed("stat -f -c %%T /var/tmp"), "tmpfs"))
        cr_skip_test("/var/tmp is in memory");
    expect_a_checked_rate("TMPDIR=/var/tmp archbench run disk-write");
    succeed("cp -r \"$SOURCE/cases\" own && sed -i 's|fio.sh write$|&; printf other \\| dd bs=1 "
            "seek=70000 "
            "conv=notrunc of=$ARCHBENCH_SCRATCH/archbench.2.0|' own/fio.ini");
    expect_reply("rm -r run; TMPDIR=/var/tmp archbench run --cases own/fio.ini disk-write" OPTIONS,
                 1, "invalid: its `check`");
}

Test(case_file, the_network_needs_two_hosts) {
    need_program("NPopenmpi");
    expect_reply("SLURM_JOB_NODELIST= archbench run network-latency" OPTIONS, 1,
                 "ARCHBENCH_HOSTS=node1,node2");
    expect_a_checked_rate(
        "rm -r run; ARCHBENCH_HOSTS=localhost,localhost archbench run network-bandwidth");
}
