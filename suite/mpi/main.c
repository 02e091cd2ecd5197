/* archbench-mpi: `run` for the RTM cases, over MPI. Only the first rank prints and writes. */
#include "backends/cpu/processors.h"
#include "harness/machine/launcher.h"
#include "harness/machine/machine.h"
#include "harness/machine/other_runs.h"
#include "suite/mpi/measuring.h"
#include "suite/mpi/watchdog.h"
#include "suite/run/earlier_picks.h"
#include "suite/run/run_path.h"

#include <stdlib.h>
#include <string.h>

static void record_ranks(const struct mpi_run *run, const struct ranks *job) {
    const char *own = text_format("host %s; processors %s", machine_folder_name(),
                                  facts_find(&run->placement->cpu.facts, "cpuset"));
    for (size_t i = 0; i < run->placement->count; i++) {
        if (!run->placement->devices[i]->is_host_cpu)
            text_add(&own, "; ", "%s %s", run->placement->devices[i]->handle,
                     run->placement->devices[i]->id);
    }
    const char **all = ranks_gather_text(job->all, own);
    const double hosts = ranks_sum(&job->team, ranks_alike_on_host(job, "").index == 0);
    char library[MPI_MAX_LIBRARY_VERSION_STRING];
    MPI_Get_library_version(library, &(int){0});
    library[strcspn(library, ",\n")] = '\0';
    const bool writes = team_leads(&job->team) &&
                        !(run->run.resumed && *stored_fact(run->run.resumed, "mpi.ranks"));
    if (writes) {
        run_folder_add_fact(run->run.folder, "mpi.library", library);
        run_folder_add_fact(run->run.folder, "mpi.hosts", text_exact(hosts));
        run_folder_add_fact(run->run.folder, "mpi.ranks", text_exact(job->team.size));
    }
    for (int rank = 0; writes && rank < job->team.size; rank++) {
        run_folder_add_fact(run->run.folder, text_format("mpi.rank%d", rank), all[rank]);
    }
    free(all);
}

/* Every rank makes the call, once it has the folder's path. */
static bool measure_rows(struct mpi_run *run, struct error *error) {
    const struct team *team = &run->job->team;
    run->has_begun = true;
    if (ranks_alike_on_host(run->job, "").index == 0)
        other_runs_announce();
    run->activity = watchdog_start(team->member, run->run.options.silence_seconds);
    record_ranks(run, run->job);
    bool written =
        team_succeeded(team, !team_leads(team) || run_folder_flush(run->run.folder, error), error);
    if (team_leads(team) && text_is_set(run->rows.understood))
        fprintf(stderr, "archbench: rtm-shot: %s\n", run->rows.understood);
    while (written && run->rows_done < run->rows.count)
        written = team_succeeded(team, mpi_measure_next(run, error), error);
    return written;
}

static bool call_others_and_measure(struct active_run *run, struct error *error) {
    struct mpi_run *whole = (struct mpi_run *)run;
    team_adopt_text(&whole->job->team, true, &run->folder->path);
    return measure_rows(whole, error);
}

/* The first rank takes the path of any run. The others wait for it to name its folder, or to give
 * up. They end well in any case: a launcher that sees a rank fail kills the rest, perhaps before
 * their words are out. */
static enum exit_status take_part(struct mpi_run *run, char *const *command_line) {
    const struct team *team = &run->job->team;
    enum exit_status status = EXIT_OK;
    struct run_folder folder = {0};
    if (team_leads(team))
        status =
            run_carry_out(&run->run, &run->options->run,
                          (struct front_end){text_format("mpirun -n %d archbench-mpi", team->size),
                                             command_line, call_others_and_measure});
    if (!run->has_begun && team_adopt_text(team, false, &folder.path)) {
        run->run.folder = &folder;
        measure_rows(run, &(struct error){""});
        run->run.folder = NULL;
    }
    return status;
}

/* `inventory` is NULL, and `error` says why, if this rank cannot take part. */
static enum exit_status run_job(struct mpi_options *options, const struct inventory *inventory,
                                char *const *command_line, struct error *error) {
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    struct ranks job = ranks_first(size);
    const struct team *team = &job.team;
    struct placement placement;
    struct stored_runs earlier = {0};
    struct mpi_run run = {{&options->run.request, NULL, inventory}, options, &placement, &job};
    bool ready =
        team_succeeded(team,
                       inventory && earlier_picks_load(&options->run, &earlier, error) &&
                           (!team_leads(team) || run_can_write(&options->run, error)),
                       error) &&
        placement_choose(&placement, &job, inventory, options->run.device_options, error) &&
        team_succeeded(team, mpi_rows_plan(&run.rows, options, &placement, team, error), error);
    run.run.options = options->run.options;
    run.run.options.pictures = false;
    run.run.surveys = run.rows.surveys;
    run.run.schedule_hash = run.rows.hash;
    const struct resumption *resumption = options->run.resumption;
    ready = ready && team_succeeded(team,
                                    !resumption || !team_leads(team) ||
                                        resumption_fits(resumption, &run.run, error),
                                    error);
    const enum exit_status status = ready              ? take_part(&run, command_line)
                                    : team_leads(team) ? complain(EXIT_BAD_INPUT, error)
                                                       : EXIT_OK;
    fflush(stdout);

    ranks_gather_quietly(run.activity);
    stored_runs_free(&earlier);
    free(run.rows.items);
    ranks_free(&job);
    return status;
}

static bool read_command(char **argv, struct mpi_options *options, struct error *error) {
    const char *word = argv[1] ? argv[1] : "";
    options->own.wants_help = text_has_word("--help -h help", word) && *word;
    return options->own.wants_help ||
           (text_equal(word, "run")
                ? mpi_options_read(argv + 2, options, error)
                : FAIL(error, "archbench-mpi has one command, run; see `archbench-mpi --help`"));
}

int main(int argc, char **argv) {
    static struct mpi_options options;
    prepare_process();
    struct error error;
    if (argc > 1 && text_equal(argv[1], "--version")) {
        print_version("archbench-mpi");
        return EXIT_OK;
    }
    const bool read = read_command(argv, &options, &error);
    if (options.own.wants_help) {
        command_print_help("archbench-mpi", &mpi_run_command);
        return EXIT_OK;
    }
    launcher_undo_default_binding(argv);
    /* The inventory forks, which some networks do not survive once MPI has started. */
    struct inventory *inventory =
        read && processors_take_all(&error)
            ? inventory_take(
                  options.run.devices,
                  &(struct device_options){0, options.run.device_options.instruction_set}, &error)
            : NULL;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &(int){0});
    const enum exit_status status =
        run_job(&options, inventory,
                options.run.resumption ? options.resumption.command_line : argv, &error);
    free(inventory);
    MPI_Finalize();
    return status;
}
