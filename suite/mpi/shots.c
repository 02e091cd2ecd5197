#include "suite/mpi/shots.h"

#include "base/sizes.h"

/* All have the same image. */
static bool save_in_first(struct job *job, const char *folder, struct error *error) {
    const struct team *team = &((const struct share *)job->problem)->ranks->team;
    const struct bench_case *bench = case_named(job->problem->bench->name);
    return team_succeeded(team, !team_leads(team) || bench->save(job, folder, error), error);
}

bool shots_define(struct share *share, struct request request, struct error *error) {
    const int sharers = ranks_alike_on_host(share->ranks, "").count;
    share->bench = *request.bench;
    share->bench.save = save_in_first;
    request.bench = &share->bench;
    request.part.split = "";
    const bool defined = problem_define(&request, &share->problem, error);
    share->problem.sharers = (size_t)sharers;
    return defined;
}

bool shots_solve(struct problem *problem, const struct ranks *ranks, struct activity *activity,
                 struct error *error) {
    const struct team *team = &ranks->team;
    const bool solved = problem_share(problem, error) &&
                        (!team_leads(team) || problem->bench->solve(problem, error));
    ranks_gather_quietly(activity);
    if (!team_succeeded(team, solved, error)) {
        problem_unshare(problem);
        return false;
    }
    for (size_t first = 0; first < problem->shared_bytes; first += GIB)
        MPI_Bcast((char *)problem->shared + first,
                  (int)size_min(problem->shared_bytes - first, GIB), MPI_BYTE, 0, ranks->all);
    return true;
}
