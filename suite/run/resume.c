#include "suite/run/resume.h"

#include "harness/machine/identity.h"
#include "harness/record/progress_file.h"
#include "harness/record/runs.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

/* A fact that was cut off contradicts nothing. */
static bool agrees(const struct resumption *resumption, const char *key, const char *value) {
    const char *recorded = progress_file_fact(resumption->first, key);
    return !recorded || text_equal(recorded, value);
}

bool resumption_read(const char *folder, bool is_over_mpi, struct resumption *resumption,
                     struct error *error) {
    if (access(folder, F_OK) != 0)
        return FAIL(error, "cannot open %s: %s", folder, strerror(errno));
    const bool ruled = !stored_is_run(folder);
    resumption->first = text_format("%s%s", folder, ruled ? "/run-1" : "");
    if (!stored_is_run(resumption->first))
        return FAIL(error,
                    "%s is not the folder of one `archbench run`; name the one that holds "
                    "results.csv, or run-1",
                    folder);
    if (!ruled && !agrees(resumption, "rules_batch", ""))
        return FAIL(error,
                    "%s is not the folder of one `archbench run`; name the one that holds run-1",
                    folder);
    const char *text = progress_file_fact(resumption->first, "repeat");
    if (!text)
        return FAIL(error, "%s does not say how it was started; start it again in a new folder",
                    folder);
    enum { LAUNCHER_WORDS = 3 };
    const bool was_over_mpi = g_str_has_prefix(text, "mpirun -n ");
    const int first = was_over_mpi ? LAUNCHER_WORDS : 0;
    int count = 0;
    if (!g_shell_parse_argv(text, &count, &resumption->words, NULL) || count < first + 2 ||
        !text_equal(resumption->words[first + 1], "run"))
        return FAIL(error, "%s was not made by `archbench run`; start it again", folder);
    resumption->command_line = resumption->words + first;
    return was_over_mpi == is_over_mpi ||
           FAIL(error, "%s was made by %s; resume it with that", folder, *resumption->command_line);
}

bool resumption_fits(const struct resumption *resumption, const struct active_run *run,
                     struct error *error) {
    if (!agrees(resumption, "program_hash", program_hash(NULL)))
        return FAIL(error, "%s was begun by another build of archbench; use that, or start again",
                    resumption->first);
    return agrees(resumption, "schedule_hash", run->schedule_hash) ||
           FAIL(error,
                "the devices, threads, ranks or input files are not those that %s was begun with; "
                "restore them, or start again",
                resumption->first);
}
