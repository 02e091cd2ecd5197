/* archbench report */
#include "base/files.h"
#include "suite/health/judge.h"
#include "suite/terminal/command.h"

enum { OUT, FORMAT };

static enum exit_status report(const struct arguments *arguments) {
    struct error error = {"name a run folder, as in `archbench report results/HOST/TIME`"};
    struct error warning = {""};
    struct stored_runs runs = {0};
    const char *format = option_value(arguments, FORMAT);
    bool sound = arguments->operands.count > 0;
    for (size_t i = 0; sound && i < arguments->operands.count; i++)
        sound = stored_runs_add(&runs, arguments->operands.items[i], NULL, &error);
    const char *folder = option_value(arguments, OUT);
    if (sound && !folder)
        folder = runs.count == 1                  ? runs.items[0]->path
                 : arguments->operands.count == 1 ? arguments->operands.items[0]
                                                  : "archbench-report";
    struct norms norms;
    norms_read(&norms); /* the page tells of any trouble */
    sound = sound && health_write_report(&runs, &norms, folder, format, &warning, &error);
    norms_free(&norms);
    if (sound) {
        warn(&warning);
        printf("%s\n", path_join(folder, "report.html"));
    }
    stored_runs_free(&runs);
    return sound ? EXIT_OK : complain(EXIT_BAD_INPUT, &error);
}

const struct command report_command = {
    .name = "report",
    .operands = " RUN...",
    .summary = "Make the page and charts of a stored run, or of several side by side",
    .options =
        (const struct option[]){
            [OUT] = {"out", "DIR", "by default the folder named, or archbench-report for several"},
            [FORMAT] = CHART_FORMAT_OPTION,
            {0}},
    .examples = "  archbench report results/node7/20300131T235900Z --format pdf\n"
                "  archbench report offer-a offer-b --out both\n",
    .run = report,
};
