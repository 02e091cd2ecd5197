#include "suite/mpi/rows.h"

#include "base/hash.h"
#include "base/list.h"
#include "benchmarks/rtm/noise.h"
#include "benchmarks/rtm/stencil.h"
#include "suite/mpi/halo.h"

#include <string.h>

enum { USUAL_SHOTS_A_RANK = 4 };

struct request mpi_row_request(const struct mpi_row *row, const struct run_request *run,
                               struct mpi_settings *settings) {
    struct request request = {row->bench, row->size_class, run->input_path, settings->items};
    bool tells_shots = false;
    for (size_t i = 0; i < run->setting_count; i++) {
        settings->items[request.setting_count++] = run->settings[i];
        tells_shots |= text_starts_with(run->settings[i], "shots=") ||
                       text_starts_with(run->settings[i], "records=");
    }
    if (row->bench->survey && !tells_shots)
        settings->items[request.setting_count++] =
            text_format("shots=%d", USUAL_SHOTS_A_RANK * row->ranks);
    for (int axis = X; row->sweep && text_equal(row->sweep, "weak") && axis <= Z; axis++)
        settings->items[request.setting_count++] =
            text_format("n%c=%zu", 'x' + axis, row->size[axis]);
    return request;
}

/* Strong scaling keeps the grid, and weak scaling each rank's part of it. */
static void add_fewer_ranks(struct mpi_rows *rows, struct mpi_row whole) {
    for (int ranks = 1; ranks < whole.ranks; ranks *= 2) {
        struct mpi_row row = whole;
        row.ranks = ranks;
        row.split = split_choose(whole.size, ranks);
        row.sweep = "strong";
        if (!split_check(row.split, row.size, &(struct error){""}))
            continue;
        *LIST_ADD(*rows) = row;
        for (int axis = X; axis <= Z; axis++)
            row.size[axis] = whole.size[axis] / whole.split.parts[axis] * row.split.parts[axis];
        row.sweep = "weak";
        *LIST_ADD(*rows) = row;
    }
}

static bool size_row(struct mpi_rows *rows, struct mpi_row *row, const struct mpi_options *options,
                     const struct team *job, struct error *error) {
    const struct run_request *run = &options->run.request;
    struct mpi_settings settings;
    struct request request = mpi_row_request(row, run, &settings);
    const bool emulated = !team_all(job, !device_emulates(row->device));
    if (emulated && !run->size_given && !request_overrides_size(&request))
        request.size = row->size_class = SIZE_SMALL;
    struct problem problem;
    if (!problem_define(&request, &problem, error))
        return false;
    const char *identity = text_format("%s %s %s %s %s %s %d %d", rows->hash, row->bench->name,
                                       problem.parameters, problem.input_name, row->device->handle,
                                       row->device->name, row->device->units, row->ranks);
    rows->hash = hash_text(identity, strlen(identity));
    rows->surveys |= problem_is_survey(&problem);
    rows->understood = problem.understood ? problem.understood : rows->understood;
    row->variant = problem.variants;
    const bool is_piped = problem.input_path && !problem.input.mapped;
    if (!row->bench->survey)
        noise_size(&problem, row->size);
    problem_release(&problem);
    if (row->bench->survey)
        return !is_piped ||
               FAIL(error, "%s is a pipe, and every rank must read it; save it to a file",
                    run->input_path);
    row->split = split_choose(row->size, row->ranks);
    return (!options->split || split_read(options->split, row->ranks, &row->split, error)) &&
           split_check(row->split, row->size, error);
}

bool mpi_rows_plan(struct mpi_rows *rows, const struct mpi_options *options,
                   const struct placement *placement, const struct team *job, struct error *error) {
    const struct run_request *run = &options->run.request;
    rows->hash = "";
    bool can_go_direct = false;
    for (size_t i = 0; i < placement->count; i++)
        can_go_direct |= halo_can_go_direct(placement->devices[i]);
    if (!team_all(job, can_go_direct || !text_equal(options->halos, "direct")))
        return FAIL(
            error,
            "--halos direct needs a CUDA device, and an MPI whose support of CUDA is turned on");
    for (size_t i = 0; i < run->case_count * placement->count; i++) {
        struct mpi_row row = {run->cases[i / placement->count],
                              .device = placement->devices[i % placement->count],
                              .size_class = run->size, .ranks = job->size, .split = {{1, 1, 1}}};
        const bool is_sized = size_row(rows, &row, options, job, error);
        if (!team_succeeded(job, is_sized, error) || !is_sized)
            return false;
        for (; row.variant->name; row.variant++) {
            if (stencil_is_fused(row.variant) ||
                (!text_equal(run->variant, "all") && !text_equal(run->variant, row.variant->name)))
                continue;
            if (!shape_is_known(row.bench, row.variant, row.device, options->run.options.shape,
                                error))
                return false;
            if (options->sweeps && !row.bench->survey)
                add_fewer_ranks(rows, row);
            *LIST_ADD(*rows) = row;
        }
    }
    return rows->count > 0 ||
           FAIL(error, "no case runs over MPI with the variant '%s'; see `archbench list cases`",
                run->variant);
}
