#include "harness/programs/process.h"

#include "base/activity.h"
#include "base/clock.h"
#include "base/list.h"
#include "base/sizes.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A launcher needs this long to end its ranks on other hosts. */
#define GRACE_SECONDS 3

#define MOST_OUTPUT GIB

static sigset_t awaited;

void processes_adopt(void) {
    static const int from_terminal[] = {SIGINT, SIGQUIT, SIGHUP};
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    for (size_t i = 0; i < COUNT_OF(from_terminal); i++) {
        struct sigaction action;
        /* As under nohup. */
        if (sigaction(from_terminal[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&awaited, from_terminal[i]);
    }
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

struct tree {
    size_t count;
    struct member {
        pid_t pid, parent;
        double bytes;
    } * items;
};

static bool read_member(const char *name, struct member *member) {
    enum { RESIDENT_FIELD = 21 }; /* after its name */
    g_autofree char *path = g_build_filename("/proc", name, "stat", NULL);
    g_autofree char *line = NULL;
    if (!g_ascii_isdigit(*name) || !g_file_get_contents(path, &line, NULL, NULL) ||
        !strrchr(line, ')'))
        return false;
    char *next = strrchr(line, ')') + strlen(") S");
    *member = (struct member){(pid_t)strtol(name, NULL, 10), (pid_t)strtol(next, &next, 10)};
    for (int field = 2; field <= RESIDENT_FIELD; field++)
        member->bytes = strtod(next, &next) * getpagesize();
    return true;
}

/* The caller frees `items`. */
static struct tree descendants(void) {
    struct tree tree = {0};
    g_autoptr(GDir) all = g_dir_open("/proc", 0, NULL);
    struct member member;
    for (const char *name; all && (name = g_dir_read_name(all));) {
        if (read_member(name, &member))
            *LIST_ADD(tree) = member;
    }
    size_t found = 0;
    for (size_t done = 0; tree.items && done <= found; done++) {
        const pid_t parent = done > 0 ? tree.items[done - 1].pid : getpid();
        for (size_t i = found; i < tree.count; i++) {
            member = tree.items[i];
            if (member.parent == parent) {
                tree.items[i] = tree.items[found];
                tree.items[found++] = member;
            }
        }
    }
    tree.count = found;
    return tree;
}

static double resident_bytes(void) {
    const struct tree tree = descendants();
    double bytes = 0;
    FOR_EACH (member, tree)
        bytes += member->bytes;
    free(tree.items);
    return bytes;
}

static bool any_is_left(void) {
    pid_t ended = 1;
    while (ended > 0)
        ended = waitpid(-1, NULL, WNOHANG);
    return ended == 0;
}

static void signal_all(int number) {
    const struct tree tree = descendants();
    FOR_EACH (member, tree)
        kill(member->pid, number);
    free(tree.items);
}

/* One that is stuck in a driver may never end. */
void processes_end(void) {
    const double start = clock_seconds();
    if (any_is_left())
        signal_all(SIGTERM);
    while (any_is_left() && clock_seconds() < start + 3 * GRACE_SECONDS) {
        activity_advance(0);
        if (clock_seconds() > start + GRACE_SECONDS)
            signal_all(SIGKILL);
        clock_sleep(0.01);
    }
}

/* NULL where it takes a shell: a shell's start would add half a millisecond. */
static char **plain_words(const struct process *process) {
    char **words = NULL;
    if ((!process->is_plain && strpbrk(process->command, "|&;<>()$`\\*?[]#~{}!\n")) ||
        !g_shell_parse_argv(process->command, NULL, &words, NULL))
        return NULL;
    return words;
}

/* In a session of its own, so that it cannot signal archbench, or wait for the terminal. */
static int start(const struct process *process, int output, pid_t *pid, double *started) {
    g_auto(GStrv) words = plain_words(process);
    g_autofree char *file = words ? g_find_program_in_path(words[0]) : NULL;
    char *const in_shell[] = {"sh", "-c", (char *)process->command, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    *started = clock_seconds();
    /* The shell also runs its built-in commands, and scripts that have no #!. */
    int failure =
        file ? posix_spawn(pid, file, &actions, &attributes, words, process->environment) : ENOEXEC;
    if (failure == ENOEXEC)
        failure =
            posix_spawn(pid, "/bin/sh", &actions, &attributes, in_shell, process->environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* The kernel's peak is that of the largest process, and starts from this process's own. */
static bool note_exit(struct process *process, int status, const struct rusage *usage,
                      struct error *error) {
    struct rusage own;
    getrusage(RUSAGE_SELF, &own);
    if (usage->ru_maxrss > own.ru_maxrss + 1024)
        process->peak_bytes = fmax(process->peak_bytes, 1024.0 * (double)usage->ru_maxrss);
    if (WIFSIGNALED(status))
        return FAIL(error, "ended on a signal (%s)", strsignal(WTERMSIG(status)));
    process->status = WEXITSTATUS(status);
    return process->status == 0 || FAIL(error, "exited with status %d", process->status);
}

static bool await(struct process *process, pid_t pid, int output, double started,
                  struct error *error) {
    for (double pause = process->watches_memory ? 0.002 : 0.2;; pause = fmin(2 * pause, 0.2)) {
        if (process->watches_memory)
            process->peak_bytes = fmax(process->peak_bytes, resident_bytes());
        const int received =
            sigtimedwait(&awaited, NULL, &(struct timespec){0, (long)(1e9 * pause)});
        int status = 0;
        struct rusage usage;
        const bool has_ended = wait4(pid, &status, WNOHANG, &usage) == pid;
        process->seconds = clock_seconds() - started;
        struct stat printed = {0};
        fstat(output, &printed);
        if (received > 0 && received != SIGCHLD)
            error_set(error, "was interrupted");
        else if ((size_t)printed.st_size > MOST_OUTPUT)
            error_set(error, "printed over 1 GiB, which belongs in a file");
        else if (process->seconds > process->time_limit)
            error_set(error, "was stopped at its time limit of %g s; --timeout allows more",
                      process->time_limit);
        else if (has_ended)
            return note_exit(process, status, &usage, error);
        else {
            activity_advance(0);
            continue;
        }
        processes_end();
        return false;
    }
}

bool process_run(struct process *process, struct error *error) {
    process->status = -1;
    const int output =
        open(process->output, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    pid_t pid = 0;
    double started = 0;
    const int failure = output < 0 ? errno : start(process, output, &pid, &started);
    const bool succeeded = failure ? FAIL(error, "cannot be started: %s", strerror(failure))
                                   : await(process, pid, output, started, error);
    /* What it left in the background would slow the next run. */
    if (pid > 0 && !process->may_linger)
        kill(-pid, SIGKILL);
    any_is_left();
    if (output >= 0)
        close(output);
    return succeeded;
}
