#include "suite/mpi/options.h"

#include "suite/mpi/share.h"

enum { SPLIT, NO_OVERLAP, HALOS, SWEEP };

const struct command mpi_run_command = {
    .name = "run",
    .operands = " [CASE]...",
    .summary = "Measure rtm-iso, rtm-vti and rtm-tti with the grid split over MPI ranks, or deal "
               "them the shots of\nrtm-shot. It also takes the options of `archbench run`, but for "
               "--counters, --together, --duration,\n--rules, --against and programs",
    .options =
        (const struct option[]){
            [SPLIT] = {"split", "XxYxZ", "the parts along each axis; by default the least halo"},
            [NO_OVERLAP] = {"no-overlap", NULL, "compute nothing while the halos travel"},
            [HALOS] =
                {"halos", "WAY",
                 "direct or staged; by default direct where MPI can, and cards are not shared",
                 CHOICES("direct", "staged")},
            [SWEEP] = {"sweep", "ranks", "also measure fewer ranks, for strong and weak scaling",
                       CHOICES("ranks")},
            {0}},

    .examples = "  mpirun -n 4 archbench-mpi run rtm-iso --device cpu --sweep ranks\n"
                "  srun --mpi=pmix --kill-on-bad-exit archbench-mpi run rtm --device cuda\n"
                "  mpirun -n 4 archbench-mpi run rtm-shot --input model.npy --set "
                "records=shots.sgy --save\n",
};

/* A survey is long, so it runs only where it is named. */
static bool keep_cases(const struct words *names, struct run_request *request,
                       struct error *error) {
    const char *refused = NULL;
    bool names_survey = false;
    for (size_t i = 0; i < names->count; i++) {
        const struct bench_case *bench = case_named(names->items[i]);
        refused = bench && !case_can_be_shared(bench) && !bench->survey ? bench->name : refused;
        names_survey |= bench && bench->survey;
    }
    for (size_t i = 0; i < request->case_count; i++)
        refused = request->cases[i]->program ? request->cases[i]->name : refused;
    size_t kept = 0;
    for (size_t i = 0; i < request->case_count; i++) {
        if (case_can_be_shared(request->cases[i]) || (names_survey && request->cases[i]->survey))
            request->cases[kept++] = request->cases[i];
    }
    request->case_count = kept;
    refused = refused || kept > 0 ? refused : names->items[0];
    if (refused)
        return FAIL(error,
                    "%s does not run over MPI; choose from rtm-iso, rtm-vti, rtm-tti and rtm-shot",
                    refused);
    bool known = true;
    for (size_t i = 0; known && i < request->setting_count; i++)
        known = request_check_setting(request, request->settings[i], error);
    return known;
}

static bool refuse_the_rest(const struct arguments *arguments, struct error *error) {
    for (int i = 0; run_option_table[i].name; i++) {
        const char *name = run_option_table[i].name;
        const char *value = option_value(arguments, i);
        if (value &&
            text_has_word("against counters together duration rules cases name replace", name) &&
            !(text_equal(name, "counters") && text_equal(value, "none")))
            return FAIL(error, "--%s does not apply over MPI; use it with `archbench run`", name);
    }
    return true;
}

static bool check_splitting(const struct mpi_options *options, struct error *error) {
    const struct run_request *request = &options->run.request;
    return request->case_count > 1 || !request->cases[0]->survey ||
           (!options->split && !options->sweeps && options->overlaps && !options->halos) ||
           FAIL(error,
                "each rank migrates whole shots of %s; leave out --split, --sweep, --halos and "
                "--no-overlap",
                request->cases[0]->name);
}

static bool read_words(char **words, struct mpi_options *options, struct error *error) {
    if (!arguments_parse("run", mpi_run_command.options, run_option_table, words, &options->own,
                         error))
        return false;
    if (options->own.wants_help)
        return true;
    if (options->own.command)
        return FAIL(error,
                    "a command does not apply over MPI; write `archbench run -- mpirun ...`");
    options->sweeps = option_is_given(&options->own, SWEEP);
    options->split = option_value(&options->own, SPLIT);
    options->halos = option_value(&options->own, HALOS);
    options->overlaps = !option_value(&options->own, NO_OVERLAP);
    char *passed_on[MAX_WORDS + 1] = {0};
    for (size_t i = 0; i < options->own.passed_on.count; i++)
        passed_on[i] = (char *)options->own.passed_on.items[i];
    options->passed_on.operands = options->own.operands;
    const char *folder = NULL;
    if (!arguments_parse("run", run_option_table, NULL, passed_on, &options->passed_on, error) ||
        !run_arguments_resume(&options->passed_on, &folder, error))
        return false;
    options->resumed = folder;
    return folder || (refuse_the_rest(&options->passed_on, error) &&
                      run_arguments_read(&options->passed_on, &options->run, error) &&
                      keep_cases(&options->own.operands, &options->run.request, error) &&
                      check_splitting(options, error));
}

bool mpi_options_read(char **words, struct mpi_options *options, struct error *error) {
    if (!read_words(words, options, error))
        return false;
    const char *folder = options->resumed;
    if (!folder)
        return true;
    *options = (struct mpi_options){0};
    struct resumption *resumption = &options->resumption;
    if (!resumption_read(folder, true, resumption, error) ||
        !read_words(resumption->command_line + 2, options, error))
        return false;
    options->run.resumption = resumption;
    options->run.out = folder;
    return true;
}
