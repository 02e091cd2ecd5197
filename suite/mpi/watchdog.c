#include "suite/mpi/watchdog.h"

#include "base/clock.h"
#include "suite/terminal/command.h"

#include <pthread.h>
#include <unistd.h>

static struct watchdog {
    struct activity activity;
    int rank;
    double silence_seconds;
    pthread_mutex_t lock; /* of these two */
    const struct run_listener *listener;
    const char *subject;
} watchdog = {.lock = PTHREAD_MUTEX_INITIALIZER};

void watchdog_report(const struct run_listener *listener, const char *subject) {
    pthread_mutex_lock(&watchdog.lock);
    watchdog.listener = listener && listener->progress ? listener : NULL;
    watchdog.subject = subject;
    pthread_mutex_unlock(&watchdog.lock);
}

static void report(void) {
    const struct activity *activity = &watchdog.activity;
    pthread_mutex_lock(&watchdog.lock);
    if (watchdog.listener && activity->share_done > 0)
        watchdog.listener->progress(watchdog.listener->context, watchdog.subject,
                                    activity_text(activity),
                                    fmax(activity->ends_at - clock_seconds(), 1));
    pthread_mutex_unlock(&watchdog.lock);
}

/* A launcher ends the job when a rank exits without MPI_Finalize. */
static void *watch(void *unused) {
    (void)unused;
    unsigned long beats = 0;
    for (double last_beat = clock_seconds();
         clock_seconds() - last_beat < watchdog.silence_seconds;) {
        usleep(200000);
        const unsigned long now = watchdog.activity.beats;
        if (now != beats)
            last_beat = clock_seconds();
        beats = now;
        report();
    }
    struct error error;
    error_set(&error,
              "rank %d got nowhere for %g s while %s, so it or another has hung or died; --timeout "
              "allows more",
              watchdog.rank, watchdog.silence_seconds, watchdog.activity.phase);
    _exit(complain(EXIT_BAD_RESULT, &error));
}

struct activity *watchdog_start(int rank, double silence_seconds) {
    watchdog.activity.phase = "starting";
    activity_adopt(&watchdog.activity);
    watchdog.rank = rank;
    watchdog.silence_seconds = silence_seconds;
    pthread_t thread;
    if (pthread_create(&thread, NULL, watch, NULL) == 0)
        pthread_detach(thread);
    return &watchdog.activity;
}
