/* The first rank has the ledger. A thread of its own serves the others, while it migrates too. */
#include "suite/mpi/survey.h"

#include "base/sizes.h"
#include "harness/run/survey_rows.h"
#include "harness/run/survey_worker.h"
#include "suite/mpi/watchdog.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { TAG_REQUEST = 1, TAG_REPLY, TAG_LOAD };

struct request_to_dealer {
    enum { TAKE, GIVE, GIVE_UP, LEAVE } kind;
    size_t number; /* of the shot that is given, or of the reason's bytes */
    struct effort effort;
};

struct post {
    const struct ranks *ranks;
    struct ledger *ledger;
    struct activity *activity;
    size_t image_bytes;
    pthread_t server;
    bool is_serving;
};

static void send_load(const struct post *post, const void *data, size_t bytes) {
    for (size_t first = 0; first < bytes; first += GIB)
        MPI_Send((const char *)data + first, (int)size_min(bytes - first, GIB), MPI_BYTE, 0,
                 TAG_LOAD, post->ranks->all);
}

/* The caller frees it. It ends with a zero. */
static void *receive_load(const struct post *post, int rank, size_t bytes) {
    char *data = list_of(bytes, 1);
    for (size_t first = 0; first < bytes; first += GIB)
        MPI_Recv(data + first, (int)size_min(bytes - first, GIB), MPI_BYTE, rank, TAG_LOAD,
                 post->ranks->all, MPI_STATUS_IGNORE);
    return data;
}

static void ask(const struct post *post, struct request_to_dealer request) {
    MPI_Send(&request, sizeof request, MPI_BYTE, 0, TAG_REQUEST, post->ranks->all);
}

static size_t take(struct dealer *dealer) {
    const struct post *post = dealer->context;
    size_t shot = NO_SHOT;
    activity_note(dealer->activity, "migrating the shots");
    ask(post, (struct request_to_dealer){TAKE});
    MPI_Recv(&shot, sizeof shot, MPI_BYTE, 0, TAG_REPLY, post->ranks->all, MPI_STATUS_IGNORE);
    return shot;
}

static void give(struct dealer *dealer, size_t shot, const float *image, struct effort effort) {
    const struct post *post = dealer->context;
    ask(post, (struct request_to_dealer){GIVE, shot, effort});
    send_load(post, image, post->image_bytes);
}

static void give_up(struct dealer *dealer, const char *reason) {
    ask(dealer->context, (struct request_to_dealer){GIVE_UP, strlen(reason)});
    send_load(dealer->context, reason, strlen(reason));
}

static void answer(const struct post *post, int rank, struct request_to_dealer request) {
    if (request.kind == TAKE) {
        const size_t shot = ledger_take(post->ledger, (size_t)rank);
        MPI_Send(&shot, sizeof shot, MPI_BYTE, rank, TAG_REPLY, post->ranks->all);
        return;
    }
    void *load =
        receive_load(post, rank, request.kind == GIVE ? post->image_bytes : request.number);
    if (request.kind == GIVE)
        ledger_give(post->ledger, (size_t)rank, request.number, load, request.effort);
    else
        ledger_give_up(post->ledger, text_copy(load));
    free(load);
}

/* It sleeps between looks, as MPI's own waiting would take a core from the shots. */
static void *serve(void *context) {
    const struct post *post = context;
    for (int others = post->ranks->team.size - 1; others > 0;) {
        MPI_Status status;
        int has_come = 0;
        MPI_Iprobe(MPI_ANY_SOURCE, TAG_REQUEST, post->ranks->all, &has_come, &status);
        if (!has_come) {
            clock_sleep(0.001);
            continue;
        }
        struct request_to_dealer request;
        MPI_Recv(&request, sizeof request, MPI_BYTE, status.MPI_SOURCE, TAG_REQUEST,
                 post->ranks->all, MPI_STATUS_IGNORE);
        others -= request.kind == LEAVE;
        if (request.kind != LEAVE)
            answer(post, status.MPI_SOURCE, request);
    }
    return NULL;
}

static void gather(struct dealer *dealer, bool is_fit) {
    struct post *post = dealer->context;
    (void)is_fit;
    ranks_gather_quietly(dealer->activity);
    post->is_serving = post->ledger && pthread_create(&post->server, NULL, serve, post) == 0;
    if (post->ledger && !post->is_serving)
        serve(post);
}

/* A rank that hangs is ended by its own watchdog. */
static void wait_for_server(struct post *post) {
    while (post->is_serving && pthread_tryjoin_np(post->server, NULL) != 0) {
        activity_advance(0);
        clock_sleep(0.001);
    }
}

static void run_round(struct post *post, const struct task *task, struct outcome *outcome) {
    const struct team *team = &post->ranks->team;
    struct dealer dealer = team_leads(team)
                               ? dealer_of(post->ledger, 0, post->activity)
                               : (struct dealer){NULL, take, give, give_up, post->activity};
    dealer.gather = gather;
    dealer.context = post;
    if (outcome->status == STATUS_OK)
        survey_work(task, &dealer, outcome);
    else
        gather(&dealer, false);
    if (!team_leads(team))
        ask(post, (struct request_to_dealer){LEAVE});
    wait_for_server(post);
    ranks_gather_quietly(post->activity);
}

static void collect_failures(const struct ranks *ranks, const struct outcome *own,
                             struct survey_share *shares) {
    const char **reasons =
        ranks_gather_text(ranks->all, own->status == STATUS_OK ? "" : own->reason);
    const bool has_spilled = !team_all(&ranks->team, !flags_have(own->flags, FLAG_SPILLED));
    for (int rank = 0; rank < ranks->team.size; rank++) {
        shares[rank].alone.has_spilled |= has_spilled;
        shares[rank].status = *reasons[rank] ? STATUS_ERROR : STATUS_OK;
        shares[rank].reason = *reasons[rank] ? text_format("rank %d: %s", rank, reasons[rank]) : "";
    }
    free(reasons);
}

bool mpi_survey_run(struct mpi_run *run, const struct mpi_survey *survey, struct error *error) {
    const struct team *team = &run->job->team;
    const struct problem *problem = survey->task.problem;
    const size_t count = (size_t)team->size;
    struct post post = {
        run->job,
        team_leads(team) ? ledger_open(problem, run->run.folder->path, count, error) : NULL,
        run->activity, problem->bench->survey->size(problem).image_floats * sizeof(float)};
    if (!team_succeeded(team, post.ledger || !team_leads(team), error))
        return false;
    struct survey_share *shares = list_of(count, sizeof *shares);
    for (size_t i = 0; i < count; i++) {
        shares[i] = (struct survey_share){survey->task.device, .alone = survey->alone};
        shares[i].alone.watts /= team->size;
    }
    struct outcome outcome;
    outcome_start(&outcome);
    watchdog_report(&run->run.listener, "the survey");
    while (!team_all(team, !post.ledger || !survey_goes_on(post.ledger, shares, count))) {
        run_round(&post, &survey->task, &outcome);
        collect_failures(run->job, &outcome, shares);
    }
    watchdog_report(NULL, NULL);
    struct task model = survey->task;
    model.team = team;
    const bool written = !post.ledger || survey_conclude(&run->run, post.ledger, &model, shares,
                                                         count, survey->folders, error);
    ranks_gather_quietly(run->activity);
    free(shares);
    ledger_close(post.ledger);
    return written;
}
