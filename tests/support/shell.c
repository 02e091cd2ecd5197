#include "tests/support/shell.h"

#include "base/files.h"
#include "base/library.h"
#include "base/sizes.h"
#include "base/text.h"

#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *scratch;
static char data_folder[PATH_MAX];

/* Tests run side by side, and threads that spin would starve each other. The variable is read when
 * a program starts, and Criterion starts one for each test. */
__attribute__((constructor)) static void share_the_processors(void) {
    setenv("OMP_WAIT_POLICY", "passive", 0);
}

void *keep(void *memory) {
    static void *volatile kept[8192];
    static size_t count;
    cr_assert(memory && count < COUNT_OF(kept));
    kept[count++] = memory;
    return memory;
}

void enter_scratch_folder(void) {
    const char *data = getenv("ARCHBENCH_DATA");
    if (data && *data)
        cr_assert(realpath(data, data_folder), "ARCHBENCH_DATA names no folder: %s", data);
    scratch = folder_create_temporary("archbench-test", &(struct error){""});
    cr_assert(scratch && chdir(scratch) == 0);

    const char *search = text_format("%s:%s", program_folder(), getenv("PATH"));
    setenv("PATH", search, 1);
    setenv("SOURCE", SOURCE_FOLDER, 1);
    setenv("STAND_INS", path_join(program_folder(), "stand-ins"), 1);
    setenv("ARCHBENCH_SYSFS", path_join(scratch, "sys"), 1);
    setenv("ARCHBENCH_PROC", path_join(scratch, "proc"), 1);
    setenv("ARCHBENCH_SITE", "/dev/null", 1);
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (cache || home)
        setenv("USUAL_CACHE", cache ? cache : path_join(home, ".cache"), 1);
    setenv("XDG_CACHE_HOME", path_join(scratch, "cache"), 1);
    setenv("POCL_CACHE_DIR", path_join(program_folder(), "pocl-cache"), 0);
    unsetenv("ARCHBENCH_RESULTS");
    unsetenv("ARCHBENCH_BUILD");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

void leave_scratch_folder(void) {
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

/* In the layouts of both versions, as the kernel decides which one is read. */
void limit_resources(double bytes, double processors) {
    succeed("mkdir -p group/{memory,cpu,'cpu,cpuacct'} && cd group && "
            "echo %.0f | tee memory.max memory/memory.limit_in_bytes",
            bytes);
    if (processors > 0)
        succeed("cd group && echo '%.0f 100000' >cpu.max && echo %.0f | tee "
                "cpu{,',cpuacct'}/cpu.cfs_quota_us && "
                "echo 100000 | tee cpu{,',cpuacct'}/cpu.cfs_period_us",
                1e5 * processors, 1e5 * processors);
    setenv("ARCHBENCH_CGROUP", path_join(scratch, "group"), 1);
}

void shrink_the_machine(void) {
    limit_resources(1.3e8, 0);
    setenv("HWLOC_SYNTHETIC", "l3:1(size=2MB) l2:2(size=128KB) l1d:1(size=32KB) core:1 pu:1", 1);
}

void need_data(void) {
    if (!data_folder[0])
        cr_skip_test("ARCHBENCH_DATA is not set");
    cr_assert(symlink(data_folder, "data") == 0);
}

void need_program(const char *name) {
    if (shell("command -v %s", name).status != 0)
        cr_skip_test("%s is not installed", name);
}

static const char *text_of(FILE *file) {
    fseek(file, 0, SEEK_END);
    const size_t length = (size_t)ftell(file);
    char *text = keep(calloc(length + 1, 1));
    fseek(file, 0, SEEK_SET);
    cr_assert(fread(text, 1, length, file) == length);
    fclose(file);
    return text;
}

static struct reply run_command(char *command) {
    FILE *out = tmpfile();
    FILE *err = tmpfile();
    cr_assert(out && err);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", 0, 0);
    posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(err), STDERR_FILENO);
    char *words[] = {"bash", "-c", command, NULL};
    signal(SIGINT, SIG_DFL); /* a background shell ignores it, and its children inherit that */
    pid_t child = 0;
    int status = 0;
    cr_assert(posix_spawnp(&child, "bash", &actions, NULL, words, environ) == 0);
    cr_assert(waitpid(child, &status, 0) == child);
    posix_spawn_file_actions_destroy(&actions);
    const struct reply reply = {WIFEXITED(status) ? WEXITSTATUS(status) : -1, text_of(out),
                                text_of(err)};
    cr_expect(!strstr(reply.out, "(null)") && !strstr(reply.err, "(null)"),
              "%s printed text that was never set:\n%s%s", command, reply.out, reply.err);
    return reply;
}

__attribute__((format(printf, 1, 0))) static char *command_of(const char *format, va_list values) {
    char *command = NULL;
    cr_assert(vasprintf(&command, format, values) >= 0);
    return keep(command);
}

struct reply shell(const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *command = command_of(format, values);
    va_end(values);
    return run_command(command);
}

const char *succeed(const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *command = command_of(format, values);
    va_end(values);
    const struct reply reply = run_command(command);
    cr_assert_eq(reply.status, 0, "%s\nexited with %d:\n%s%s", command, reply.status, reply.out,
                 reply.err);
    return reply.out;
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    cr_expect(strstr(text, part), "%s:%d: no '%s' in:\n%s", file, line, part, text);
}

void expect_refusal(const char *arguments, const char *cause) {
    const struct reply reply = shell("archbench %s", arguments);
    const char *line_end = strchr(reply.err, '\n');
    cr_expect(reply.status == 2 && !*reply.out && line_end && !line_end[1] &&
                  strstr(reply.err, cause),
              "archbench %s\nshould say '%s', but exited with %d:\n%s%s", arguments, cause,
              reply.status, reply.out, reply.err);
    cr_expect(access("results", F_OK) != 0, "archbench %s made a run folder", arguments);
}

struct csv_table read_csv(const char *path) {
    struct csv_table table;
    struct error error;
    struct file_view view;
    cr_assert(file_view_open(path, &view, &error), "%s", error.message);
    cr_assert(csv_parse((const char *)view.data, view.size, ',', false, &table, &error), "%s: %s",
              path, error.message);
    file_view_close(&view);
    keep(table.cells);
    keep(table.storage);
    keep(table.lines);
    keep(table.widths);
    return table;
}

size_t row_with(const struct csv_table *table, const char *column, const char *text) {
    for (size_t row = 0; row < table->row_count; row++) {
        if (text_equal(csv_cell(table, row, column), text))
            return row;
    }
    cr_assert_fail("no row has %s '%s'", column, text);
    return 0;
}

struct csv_table csv_from(int status, const char *command) {
    const struct reply reply = shell("%s", command);
    cr_assert_eq(reply.status, status, "%s\nexited with %d:\n%s%s", command, reply.status,
                 reply.out, reply.err);
    write_text("reply.csv", reply.out);
    return read_csv("reply.csv");
}

void expect_reply(const char *command, int status, const char *part) {
    const struct reply reply = shell("%s", command);
    cr_expect(reply.status == status && (strstr(reply.out, part) || strstr(reply.err, part)),
              "%s\nshould exit with %d and say '%s', but exited with %d:\n%s%s", command, status,
              part, reply.status, reply.out, reply.err);
}

void expect_cell(const struct csv_table *table, const char *text, const char *column,
                 double value) {
    const double found = csv_cell_number(table, row_with(table, table->cells[0], text), column);
    cr_expect(fabs(found - value) <= 1e-9 * fabs(value), "%s of %s is %.12g, not %.12g", column,
              text, found, value);
}

void write_text(const char *path, const char *text) {
    struct error error;
    cr_assert(file_replace(path, text, &error), "%s", error.message);
}

const char *machine_fact(const char *run_folder, const char *key) {
    const struct csv_table facts = read_csv(path_join(run_folder, "machine.csv"));
    for (size_t row = 0; row < facts.row_count; row++) {
        if (text_equal(csv_cell(&facts, row, "key"), key))
            return csv_cell(&facts, row, "value");
    }
    cr_assert_fail("machine.csv has no key '%s'", key);
    return "";
}
