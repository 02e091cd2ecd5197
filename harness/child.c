#include "harness/child.h"

#include "base/clock.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct mailbox {
    struct activity activity;
    bool completed;
    _Alignas(max_align_t) char result[];
};

void activity_note(struct activity *activity, const char *phase) {
    if (activity) {
        activity->phase = phase;
        activity->beats++;
    }
}

static _Noreturn void work_and_exit(const struct child *child, struct mailbox *mailbox,
                                    pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    dup2(STDERR_FILENO, STDOUT_FILENO); /* drivers chatter, and standard output is for tables */
    child->work(child->input, mailbox->result, &mailbox->activity);
    mailbox->completed = true;
    _exit(0);
}

/* SIGCHLD is blocked, so this wakes as the child ends and otherwise leaves its cores alone. */
static bool ended_within(pid_t pid, int ticks, const sigset_t *signals, int *status) {
    const struct timespec tick = {.tv_nsec = 200000000};
    for (int i = 0; i < ticks; i++) {
        sigtimedwait(signals, NULL, &tick);
        if (waitpid(pid, status, WNOHANG) != 0)
            return true;
    }
    return false;
}

static bool supervise(const struct child *child, pid_t pid, const sigset_t *signals,
                      struct mailbox *mailbox, struct error *error) {
    const struct activity *activity = &mailbox->activity;
    unsigned long beats = 0;
    double last_beat = clock_seconds();
    int status = 0;
    while (!ended_within(pid, 1, signals, &status)) {
        if (activity->beats != beats) {
            beats = activity->beats;
            last_beat = clock_seconds();
        }
        if (child->silence_seconds > 0 && clock_seconds() - last_beat > child->silence_seconds) {
            kill(pid, SIGKILL);
            ended_within(pid, 25, signals, &status); /* one stuck in a driver may never end */
            return FAIL(error, "hung while %s, and was stopped after %g s; --timeout allows more",
                        activity->phase, child->silence_seconds);
        }
        if (child->waiting)
            child->waiting(child->context, activity->phase);
    }
    if (mailbox->completed)
        return true;
    if (!WIFSIGNALED(status))
        return FAIL(error, "exited with status %d while %s", WEXITSTATUS(status), activity->phase);
    if (WTERMSIG(status) == SIGKILL)
        return FAIL(error, "was killed while %s, perhaps for lack of memory", activity->phase);
    return FAIL(error, "crashed while %s: %s", activity->phase, strsignal(WTERMSIG(status)));
}

bool child_run(const struct child *child, struct error *error) {
    const size_t bytes = sizeof(struct mailbox) + child->result_bytes;
    struct mailbox *mailbox =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (mailbox == MAP_FAILED)
        return FAIL(error, "cannot start a process: %s", strerror(errno));
    mailbox->activity.phase = "starting";
    memcpy(mailbox->result, child->result, child->result_bytes);

    sigset_t signals;
    sigset_t before;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    signal(SIGCHLD, SIG_DFL); /* a launcher that ignores it would hide how the child ended */
    sigprocmask(SIG_BLOCK, &signals, &before);
    fflush(NULL);
    const pid_t parent = getpid();
    const pid_t pid = fork();
    if (pid == 0) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        work_and_exit(child, mailbox, parent);
    }
    const bool completed = pid > 0 ? supervise(child, pid, &signals, mailbox, error)
                                   : FAIL(error, "cannot start a process: %s", strerror(errno));
    sigprocmask(SIG_SETMASK, &before, NULL);
    memcpy(child->result, mailbox->result, child->result_bytes);
    munmap(mailbox, bytes);
    return completed;
}
