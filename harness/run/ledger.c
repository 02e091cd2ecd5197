#include "harness/run/ledger.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/sizes.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Writing takes a twentieth of the time at most, so brief shots are written several at once. */
#define WRITING_SHARE 0.05

/* A worker that is no faster than this gains nothing by being left a shot. */
#define CLEARLY_FASTER 1.5

enum { HASH_BYTES = 16 };

struct ledger {
    pthread_mutex_t lock;
    size_t mapped_bytes, workers, floats, shots;
    const char *path;
    const char *failure; /* or NULL. Only the parent can read every child's text */
    size_t next, done, dealt;
    double last_event, write_due;
    double *paces;

    /* These follow each other, and are the file, but for their hash at its end. */
    size_t file_bytes;
    double *seconds;
    struct account *accounts;
    float *stack;
    bool *is_done;
};

/* A file that is cut, or of another number of workers, is passed over. */
static void read_file(struct ledger *ledger) {
    struct file_view view;
    if (!file_view_open(ledger->path, &view, &(struct error){""}))
        return;
    if (view.size == ledger->file_bytes + HASH_BYTES &&
        memcmp(hash_text(view.data, ledger->file_bytes), view.data + ledger->file_bytes,
               HASH_BYTES) == 0)
        memcpy(ledger->seconds, view.data, ledger->file_bytes);
    file_view_close(&view);
    for (size_t shot = 0; shot < ledger->shots; shot++)
        ledger->done += ledger->is_done[shot];
}

/* On a full disk the file before it stays, and the survey goes on. */
static void write_file(struct ledger *ledger) {
    const double start = clock_seconds();
    const char *draft = text_format("%s.part", ledger->path);
    struct error ignored;
    FILE *file = file_create(draft, &ignored);
    if (file) {
        fwrite(ledger->seconds, 1, ledger->file_bytes, file);
        fputs(hash_text(ledger->seconds, ledger->file_bytes), file);
        if (!file_close(file, draft, &ignored) || rename(draft, ledger->path) != 0)
            unlink(draft);
    }
    ledger->write_due = start + (clock_seconds() - start) / WRITING_SHARE;
}

struct ledger *ledger_open(const struct problem *problem, const char *folder, size_t workers,
                           struct error *error) {
    const struct survey_size size = problem->bench->survey->size(problem);
    const size_t file_bytes = sizeof(double) + workers * sizeof(struct account) +
                              size.image_floats * sizeof(float) + size.shots;
    const size_t bytes = sizeof(struct ledger) + workers * sizeof(double) + file_bytes;
    struct ledger *ledger =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (ledger == MAP_FAILED) {
        error_set(error, "cannot map %s for the stack", text_bytes((double)bytes));
        return NULL;
    }
    const char *identity =
        text_format("%s %s %s", problem->bench->name, problem->parameters, problem->input_name);
    *ledger = (struct ledger){
        .mapped_bytes = bytes,
        workers,
        size.image_floats,
        size.shots,
        text_format("%s/survey-%s.ledger", folder, hash_text(identity, strlen(identity))),
        .paces = (double *)(ledger + 1),
        .file_bytes = file_bytes};
    ledger->seconds = ledger->paces + workers;
    ledger->accounts = (struct account *)(ledger->seconds + 1);
    ledger->stack = (float *)(ledger->accounts + workers);
    ledger->is_done = (bool *)(ledger->stack + ledger->floats);
    pthread_mutexattr_t kind;
    pthread_mutexattr_init(&kind);
    pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&ledger->lock, &kind);
    pthread_mutexattr_destroy(&kind);
    read_file(ledger);
    return ledger;
}

void ledger_close(struct ledger *ledger) {
    if (ledger)
        munmap(ledger, ledger->mapped_bytes);
}

void ledger_discard_file(const struct ledger *ledger) {
    unlink(ledger->path);
    unlink(text_format("%s.part", ledger->path));
}

static void lock(struct ledger *ledger) {
    if (pthread_mutex_lock(&ledger->lock) != EOWNERDEAD)
        return;
    pthread_mutex_consistent(&ledger->lock);
    ledger->failure = "a process died while it added to the stack";
}

void ledger_begin_round(struct ledger *ledger, const double *paces) {
    memcpy(ledger->paces, paces, ledger->workers * sizeof *paces);
    ledger->next = 0;
    ledger->dealt = ledger->done;
    ledger->last_event = NAN;
}

/* The faster ones each have a shot in hand too. */
static bool would_end_last(const struct ledger *ledger, size_t worker) {
    double shots = (double)(ledger->shots - ledger->dealt);
    double rate = 0;
    for (size_t i = 0; i < ledger->workers; i++) {
        const bool is_faster =
            ledger->paces[i] > 0 && ledger->paces[i] * CLEARLY_FASTER < ledger->paces[worker];
        shots += is_faster ? 0.5 : 0;
        rate += is_faster ? 1 / ledger->paces[i] : 0;
    }
    return ledger->paces[worker] * rate > shots;
}

size_t ledger_take(struct ledger *ledger, size_t worker) {
    lock(ledger);
    if (isnan(ledger->last_event))
        ledger->last_event = clock_seconds();
    while (ledger->next < ledger->shots && ledger->is_done[ledger->next])
        ledger->next++;
    const bool deals =
        ledger->next < ledger->shots && !ledger->failure && !would_end_last(ledger, worker);
    const size_t shot = deals ? ledger->next++ : NO_SHOT;
    ledger->dealt += deals;
    pthread_mutex_unlock(&ledger->lock);
    return shot;
}

void ledger_give(struct ledger *ledger, size_t worker, size_t shot, const float *image,
                 struct effort effort) {
    lock(ledger);
    float *stack = ledger->stack;
    for (size_t i = 0, count = ledger->floats; i < count; i++)
        stack[i] += image[i];
    struct account *account = &ledger->accounts[worker];
    account->shots++;
    account->effort.modelling += effort.modelling;
    account->effort.migrating += effort.migrating;
    ledger->is_done[shot] = true;
    ledger->done++;
    const double now = clock_seconds();
    *ledger->seconds += now - ledger->last_event;
    ledger->last_event = now;
    if (now >= ledger->write_due && !ledger->failure)
        write_file(ledger);
    pthread_mutex_unlock(&ledger->lock);
}

void ledger_give_up(struct ledger *ledger, const char *reason) {
    lock(ledger);
    if (!ledger->failure)
        ledger->failure = reason;
    pthread_mutex_unlock(&ledger->lock);
}

/* Each worker goes by its own pace so far, or else by that of a shot alone. */
struct ledger_state ledger_state(struct ledger *ledger) {
    lock(ledger);
    double rate = 0;
    for (size_t i = 0; i < ledger->workers; i++) {
        const struct account *account = &ledger->accounts[i];
        if (ledger->paces[i] > 0)
            rate += account->shots > 0
                        ? account->shots / (account->effort.modelling + account->effort.migrating)
                        : 1 / ledger->paces[i];
    }
    const struct ledger_state state = {
        ledger->shots,    ledger->done,
        *ledger->seconds, (double)(ledger->shots - ledger->done) / rate,
        ledger->failure,  ledger->accounts,
        ledger->stack};
    pthread_mutex_unlock(&ledger->lock);
    return state;
}
