#include "suite/run/run_arguments.h"

#include "base/list.h"
#include "base/sizes.h"
#include "base/text.h"
#include "suite/regressions/criteria.h"
#include "suite/run/case_choice.h"

#include <string.h>

enum {
    DEVICE,
    SIZE,
    QUICK,
    VARIANT,
    INPUT,
    SET,
    SWEEP,
    TOGETHER,
    DURATION,
    CASES,
    NAME,
    REPLACE,
    RULES,
    RESUME,
    SAVE,
    TRACE,
    COUNTERS,
    WATTS,
    THREADS,
    ISA,
    LABEL,
    OUT,
    LONG,
    NO_REPORT,
    FORMAT,
    JSON,
    NO_CEILINGS,
    SAMPLE_TIME,
    TUNE_TIME,
    RETUNE,
    TUNING_FROM,
    SHAPE,
    TIMEOUT,
    AGAINST,
    AGAINST_THRESHOLD,
    AGAINST_METRIC,
    ROUNDS,
    BUDGET,
    JUNIT,
};

const struct option run_option_table[] = {
    [DEVICE] = {"device", "LIST", "such as cpu,cuda0; opencl means every OpenCL device"},
    [SIZE] = {"size", "SIZE", "tiny, small, standard (the default) or large", OPTION_CHOICE,
              SIZE_STANDARD, .choices = size_names},
    [QUICK] = {"quick", NULL, "the same as --size small"},
    [VARIANT] = {"variant", "NAME", "tuned (the default), naive, another of the case's, or all"},
    [INPUT] = {"input", "FILE", "your own data in place of the synthetic input"},
    [SET] = {"set", "KEY=VALUE", "change a parameter; see `archbench list settings`"},
    [SAVE] = {"save", NULL, "keep the checked outputs in the run folder"},
    [SWEEP] = {"sweep", "WHAT", "size or threads: also measure smaller sizes, or fewer threads",
               CHOICES("size", "threads")},
    [TOGETHER] = {"together", NULL, "also load all devices at once"},
    [DURATION] = {"duration", "TIME", "keep that load up as a burn-in, such as 2h",
                  OPTION_DURATION},
    [CASES] = {"cases", "FILE", "your own programs, as a file of cases"},
    [NAME] = {"name", "NAME", "for the command after --; by default its program's"},
    [REPLACE] = {"replace", "WORD=FILE", "run another build in place of a word of the commands"},
    [RULES] = {"rules", "FILE", "run what a tender's rules ask for"},
    [RESUME] = {"resume", "DIR", "finish a run that was interrupted, with its own options"},
    [TRACE] = {"trace", NULL, "write each row's timeline for Perfetto"},
    [COUNTERS] = {"counters", "LIST",
                  "PAPI's events or CUPTI's metrics, usual (which adds a card's), or none"},
    [WATTS] = {"watts", "IDLE,LOAD",
               "the power of a device with no sensor; for one of several, cpu=90,350"},
    [THREADS] = {"threads", "N", "for the cpu device; by default all that it may use", OPTION_WHOLE,
                 0, 1, 1e6},
    [ISA] = {"isa", "NAME", "baseline, avx2 or avx512; by default the CPU's best"},
    [LABEL] = {"label", "TEXT", "a name for the run"},
    [OUT] = {"out", "DIR", "the run folder, %h being the host; by default results/%h/TIME"},
    [LONG] = {"long", NULL, "print every row, with its interval, roof, energy and flags"},
    [NO_REPORT] = {"no-report", NULL, "make no page and no charts"},
    [FORMAT] = CHART_FORMAT_OPTION,
    [JSON] = {"json", "FILE", "also write the results as Google Benchmark's JSON"},
    [NO_CEILINGS] = {"no-ceilings", NULL, "measure no ceilings, so rows have no roof"},
    [SAMPLE_TIME] = {"sample-time", "SECONDS",
                     "the budget for one row's samples; 0 for a few brief ones", OPTION_NUMBER, NAN,
                     0, 1e6},
    [TUNE_TIME] = {"tune-time", "SECONDS", "the budget for tuning one row; 0 for no tuning",
                   OPTION_NUMBER, NAN, 0, 1e6},
    [RETUNE] = {"retune", NULL, "ignore the tuner's earlier picks"},
    [TUNING_FROM] = {"tuning-from", "RUN", "use an earlier run's picks, where it has them"},
    [SHAPE] = {"shape", "TEXT", "one launch shape, as in the tuning column"},
    [TIMEOUT] = {"timeout", "SECONDS",
                 "give up after this long without progress, or in a program (600)", OPTION_NUMBER,
                 600, 0.1, 1e6},
    [AGAINST] = {"against", "BASELINE",
                 "compare with a run or a folder of them, and measure again what is undecided"},
    [AGAINST_THRESHOLD] =
        THRESHOLD_OPTION("for that, the least change that counts (5; on a card, 1)"),
    [AGAINST_METRIC] = METRIC_OPTION,
    [ROUNDS] = {"rounds", "N", "for that, the most times that a row is measured (64)", OPTION_WHOLE,
                64, 1, 1000},
    [BUDGET] = {"budget", "TIME", "for that, how long rows are measured again (15m)",
                OPTION_DURATION, 900},
    [JUNIT] = {"junit", "FILE", "for that, also write the verdicts as JUnit XML"},
    {0},
};

static bool read_rules(const struct arguments *arguments, struct run_arguments *run,
                       struct error *error) {
    static const int ruled[] = {SIZE,     QUICK,    VARIANT, INPUT, SET,    SWEEP,
                                TOGETHER, DURATION, CASES,   NAME,  REPLACE};
    if (arguments->operands.count > 0 || arguments->command)
        return FAIL(error, "the rules choose the cases; leave out '%s'",
                    arguments->command ? *arguments->command : arguments->operands.items[0]);
    for (size_t i = 0; i < COUNT_OF(ruled); i++) {
        if (option_value(arguments, ruled[i]))
            return FAIL(error, "the rules decide what is run; leave out --%s",
                        run_option_table[ruled[i]].name);
    }
    if (!rules_read(run->rules_path, &run->rules, error))
        return false;
    run->request = run->rules.request;
    run->options.together = run->rules.together;
    run->options.duration_seconds = run->rules.duration_seconds;
    return true;
}

static bool read_sweeps(const struct words *sweeps, struct run_request *request,
                        struct error *error) {
    for (size_t i = 0; i < sweeps->count; i++)
        *(text_equal(sweeps->items[i], "size") ? &request->sweeps_size : &request->sweeps_threads) =
            true;
    return !request->sweeps_size || request->size > SIZE_TINY ||
           FAIL(error, "--sweep size goes from tiny up to --size; choose a larger one");
}

static bool read_model(const char *text, struct power_model *watts, struct error *error) {
    const size_t comma = strcspn(text, ",");
    const char *idle = text_format("%.*s", (int)comma, text);
    return (text[comma] && text_to_number(idle, &watts->idle_watts) &&
            text_to_number(text + comma + 1, &watts->load_watts) && watts->idle_watts >= 0 &&
            watts->load_watts >= watts->idle_watts && watts->load_watts > 0) ||
           FAIL(error,
                "--watts %s: give the idle power, then the higher one under load, as in 90,350",
                text);
}

static bool read_watts(const struct words *words, struct run_options *options,
                       struct error *error) {
    bool read =
        words->count < COUNT_OF(options->watts) || FAIL(error, "--watts is given too often");
    for (size_t i = 0; read && i < words->count; i++) {
        const char *equals = strchr(words->items[i], '=');
        options->watts[i].device =
            text_format("%.*s", equals ? (int)(equals - words->items[i]) : 0, words->items[i]);
        read = read_model(equals ? equals + 1 : words->items[i], &options->watts[i].model, error);
    }
    return read;
}

static bool suits_ceilings_alone(const struct arguments *arguments, struct error *error) {
    static const int of_cases[] = {VARIANT,  INPUT, SET,   SWEEP, TOGETHER,
                                   DURATION, SAVE,  TRACE, SHAPE, NO_CEILINGS};
    for (size_t i = 0; i < COUNT_OF(of_cases); i++) {
        if (option_is_given(arguments, of_cases[i]))
            return FAIL(error, "--%s needs a case; name one, or leave it out",
                        run_option_table[of_cases[i]].name);
    }
    return true;
}

static bool read_request(const struct arguments *arguments, struct run_request *request,
                         struct error *error) {
    const char *variant = option_value(arguments, VARIANT);
    *request = (struct run_request){.variant = variant ? variant : "tuned",
                                    .size = option_is_given(arguments, QUICK) &&
                                                    !option_is_given(arguments, SIZE)
                                                ? SIZE_SMALL
                                                : (enum size)option_number(arguments, SIZE),
                                    .size_given = option_is_given(arguments, SIZE),
                                    .input_path = option_value(arguments, INPUT),
                                    .settings = arguments->options[SET].items,
                                    .setting_count = arguments->options[SET].count};
    if (arguments->options[INPUT].count > 1)
        return FAIL(error, "--input is given twice; make a run for each file");
    const struct case_choice choice = {&arguments->operands, &arguments->options[CASES],
                                       &arguments->options[REPLACE], arguments->command,
                                       option_value(arguments, NAME)};
    bool valid = choose_cases(&choice, request, error) &&
                 read_sweeps(&arguments->options[SWEEP], request, error) &&
                 (request->case_count > 0 ? request_check_variant(request, error)
                                          : suits_ceilings_alone(arguments, error));
    for (size_t i = 0; valid && i < request->setting_count; i++)
        valid = request_check_setting(request, request->settings[i], error);
    return valid;
}

static bool read_against(const struct arguments *arguments, struct against *against,
                         struct error *error) {
    *against = (struct against){option_value(arguments, AGAINST),
                                {(enum metric)option_number(arguments, AGAINST_METRIC),
                                 option_number(arguments, AGAINST_THRESHOLD) / 100},
                                (size_t)option_number(arguments, ROUNDS),
                                option_number(arguments, BUDGET),
                                option_value(arguments, JUNIT)};
    for (int i = AGAINST_THRESHOLD; !against->baseline && i <= JUNIT; i++) {
        if (option_is_given(arguments, i))
            return FAIL(error, "--%s is only for --against; name a baseline, or leave it out",
                        run_option_table[i].name);
    }
    return !against->baseline || !option_is_given(arguments, RULES) ||
           FAIL(error, "--rules makes several runs, and --against judges one; leave out either");
}

bool run_arguments_resume(const struct arguments *arguments, const char **folder,
                          struct error *error) {
    *folder = option_value(arguments, RESUME);
    size_t words = arguments->operands.count + (arguments->command != NULL);
    for (size_t i = 0; i < MAX_OPTIONS; i++)
        words += arguments->options[i].count;
    return !*folder || words == 1 ||
           FAIL(error,
                "--resume takes the cases and options of the run itself; leave out the rest");
}

static bool words_are_same(const struct words *a, const struct words *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = text_equal(a->items[i], b->items[i]);
    return same;
}

bool run_arguments_are_same(const struct arguments *a, const struct arguments *b) {
    bool same = words_are_same(&a->operands, &b->operands) && !a->command == !b->command;
    for (size_t i = 0; i < MAX_OPTIONS; i++)
        same &= i == OUT || i == RESUME || words_are_same(&a->options[i], &b->options[i]);
    for (size_t i = 0; same && a->command && b->command && (a->command[i] || b->command[i]); i++)
        same = a->command[i] && b->command[i] && text_equal(a->command[i], b->command[i]);
    return same;
}

/* Programs have no roof. */
static bool needs_ceilings(const struct arguments *arguments, const struct run_arguments *run) {
    bool named = false;
    FOR_EACH (name, arguments->operands)
        named |= text_equal(*name, CEILINGS_ALONE);
    return named || run->rules_path || request_programs(&run->request) < run->request.case_count;
}

bool run_arguments_read(const struct arguments *arguments, struct run_arguments *run,
                        struct error *error) {

    *run = (struct run_arguments){
        .options = {.ceilings = !option_value(arguments, NO_CEILINGS),
                    .save = option_is_given(arguments, SAVE),
                    .retune = option_is_given(arguments, RETUNE),
                    .trace = option_is_given(arguments, TRACE),
                    .together = option_is_given(arguments, DURATION) ||
                                option_is_given(arguments, TOGETHER),
                    .duration_seconds = option_number(arguments, DURATION),
                    .pictures = !option_value(arguments, NO_REPORT),
                    .tuning_seconds = option_number(arguments, TUNE_TIME),
                    .sampling_seconds = option_number(arguments, SAMPLE_TIME),
                    .shape = option_value(arguments, SHAPE),
                    .silence_seconds = option_number(arguments, TIMEOUT),
                    .timeout_is_given = option_is_given(arguments, TIMEOUT)},
        .device_options = {(int)option_number(arguments, THREADS), option_value(arguments, ISA)},
        .label = option_value(arguments, LABEL),
        .out = option_value(arguments, OUT),
        .json = option_value(arguments, JSON),
        .tuning_from = option_value(arguments, TUNING_FROM),
        .rules_path = option_value(arguments, RULES),
        .prints_every_row = option_is_given(arguments, LONG),
        .charts = !option_value(arguments, NO_REPORT),
        .chart_format = option_value(arguments, FORMAT),
    };
    for (size_t i = 0; i < arguments->options[DEVICE].count; i++)
        text_add(&run->devices, ",", "%s", arguments->options[DEVICE].items[i]);
    if (run->tuning_from && (run->options.shape || run->options.retune))
        return FAIL(error,
                    "--tuning-from chooses the launch shapes; leave out --shape and --retune");
    if (!(run->rules_path ? read_rules(arguments, run, error)
                          : read_request(arguments, &run->request, error)))
        return false;
    run->options.ceilings &= needs_ceilings(arguments, run);
    return read_against(arguments, &run->against, error) &&
           counters_choose(&run->options.counters, option_value(arguments, COUNTERS), error) &&
           read_watts(&arguments->options[WATTS], &run->options, error);
}
