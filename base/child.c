#include "base/child.h"

#include "base/clock.h"
#include "base/sizes.h"
#include "base/text.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* For the text that a child makes. Only what it uses of that stays. */
#define TEXT_BYTES (4 * MIB)

struct mailbox {
    char *text;
    size_t text_bytes;
    struct activity activity;
    bool completed;
    _Alignas(max_align_t) char result[];
};

static _Noreturn void work_and_exit(const struct child *child, struct mailbox *mailbox,
                                    pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    dup2(STDERR_FILENO, STDOUT_FILENO); /* drivers chatter, and standard output is for tables */
    text_share(mailbox->text, TEXT_BYTES, &mailbox->text_bytes);
    activity_adopt(&mailbox->activity);
    child->body(child->input, mailbox->result, &mailbox->activity);
    mailbox->completed = true;
    _exit(0);
}

struct running {
    const struct child *child;
    struct mailbox *mailbox;
    pid_t pid; /* 0 once it has ended */
    unsigned long beats;
    double last_beat, killed;
    struct error *error;
};

static void explain_end(const struct running *running, int status) {
    const char *phase = running->mailbox->activity.phase;
    if (running->mailbox->completed)
        running->error->message = "";
    else if (running->killed > 0)
        error_set(running->error,
                  "hung while %s, and was stopped after %g s; --timeout allows more", phase,
                  running->child->silence_seconds);
    else if (!WIFSIGNALED(status))
        error_set(running->error, "exited with status %d while %s", WEXITSTATUS(status), phase);
    else if (WTERMSIG(status) == SIGKILL)
        error_set(running->error, "was killed while %s, perhaps for lack of memory", phase);
    else
        error_set(running->error, "crashed while %s: %s", phase, strsignal(WTERMSIG(status)));
}

static void supervise(struct running *running) {
    const double now = clock_seconds();
    const double grace = 5; /* one stuck in a driver may never end */
    int status = 0;
    if (waitpid(running->pid, &status, WNOHANG) != 0 ||
        (running->killed > 0 && now > running->killed + grace)) {
        explain_end(running, status);
        running->pid = 0;
        return;
    }
    if (running->mailbox->activity.beats != running->beats) {
        running->beats = running->mailbox->activity.beats;
        running->last_beat = now;
    }
    const double limit = running->child->silence_seconds;
    if (limit > 0 && now - running->last_beat > limit && running->killed == 0) {
        kill(running->pid, SIGKILL);
        running->killed = now;
    }
}

static size_t mailbox_bytes(const struct child *child) {
    return sizeof(struct mailbox) + child->result_bytes;
}

static struct running start(const struct child *child, const sigset_t *usual_signals,
                            struct error *error) {
    struct running running = {child, .last_beat = clock_seconds(), .error = error};
    char *text = mmap(NULL, TEXT_BYTES + mailbox_bytes(child), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (text != MAP_FAILED) {
        struct mailbox *mailbox = running.mailbox = (struct mailbox *)(text + TEXT_BYTES);
        mailbox->text = text;
        mailbox->activity.phase = "starting";
        memcpy(mailbox->result, child->result, child->result_bytes);
        const pid_t parent = getpid();
        running.pid = fork();
        if (running.pid == 0) {
            sigprocmask(SIG_SETMASK, usual_signals, NULL);
            work_and_exit(child, mailbox, parent);
        }
    }
    if (running.pid <= 0) {
        error_set(error, "cannot start a process: %s", strerror(errno));
        running.pid = 0;
    }
    return running;
}

/* False once all have ended. */
static bool supervise_all(struct running *all, size_t count) {
    const struct running *first_alive = NULL;
    for (size_t i = count; i-- > 0;) {
        if (all[i].pid > 0)
            supervise(&all[i]);
        if (all[i].pid > 0)
            first_alive = &all[i];
        else if (all[i].child->gone)
            *all[i].child->gone = true;
    }
    if (first_alive && all->child->waiting)
        all->child->waiting(all->child->context, &first_alive->mailbox->activity);
    return first_alive != NULL;
}

void child_run_together(const struct child *children, size_t count, struct error *errors) {
    sigset_t signals;
    sigset_t before;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    signal(SIGCHLD, SIG_DFL); /* a launcher that ignores it would hide how the child ended */
    sigprocmask(SIG_BLOCK, &signals, &before);
    fflush(NULL);
    struct running all[MAX_CHILDREN];
    for (size_t i = 0; i < count; i++)
        all[i] = start(&children[i], &before, &errors[i]);
    /* SIGCHLD is blocked, so this wakes as a child ends and otherwise leaves their cores alone. */
    while (supervise_all(all, count))
        sigtimedwait(&signals, NULL, &(struct timespec){.tv_nsec = 200000000});
    sigprocmask(SIG_SETMASK, &before, NULL);
    for (size_t i = 0; i < count; i++) {
        const struct mailbox *mailbox = all[i].mailbox;
        if (!mailbox)
            continue;
        memcpy(children[i].result, mailbox->result, children[i].result_bytes);
        const size_t kept =
            size_round_up(size_min(mailbox->text_bytes, TEXT_BYTES), (size_t)getpagesize());
        munmap(mailbox->text + kept, TEXT_BYTES - kept + mailbox_bytes(&children[i]));
    }
}

bool child_run(const struct child *child, struct error *error) {
    struct error death = {""};
    child_run_together(child, 1, &death);
    return !text_is_set(death.message) || FAIL(error, "%s", death.message);
}
