#include "harness/measure/turns.h"

#include "base/clock.h"

#include <omp.h>
#include <poll.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/socket.h>

bool turns_are_taken(void) {
    return getenv(TURNS_VARIABLE) != NULL;
}

/* The byte that ends a turn is passed on to the other program. */
enum { MAY_SPIN, ASLEEP };

void turn_pass(struct activity *activity) {
    const char *descriptor = getenv(TURNS_VARIABLE);
    struct pollfd socket = {descriptor ? (int)strtol(descriptor, NULL, 10) : -1, POLLIN};
    char byte = ASLEEP;
    if (send(socket.fd, &byte, 1, MSG_NOSIGNAL) != 1)
        return;
    do
        activity_note(activity, "waiting for its turn");
    while (poll(&socket, 1, 100) == 0);
    if (recv(socket.fd, &byte, 1, 0) == 1 && byte == MAY_SPIN)
        clock_sleep(0.01);
    activity_note(activity, "sampling");
}

void turn_pass_with_threads(struct activity *activity) {
    sem_t woken;
    sem_init(&woken, 0, 0);
#pragma omp parallel
    if (omp_get_thread_num() == 0) {
        turn_pass(activity);
        for (int i = 1; i < omp_get_num_threads(); i++)
            sem_post(&woken);
    } else {
        while (sem_wait(&woken) != 0) {
        }
    }
    sem_destroy(&woken);
}
