#include "suite/resume.h"

#include "base/sizes.h"
#include "harness/identity.h"
#include "harness/resumed.h"

#include <stdlib.h>
#include <string.h>

/* The reverse of how a run quotes its command. Nothing is expanded. */
static void split_words(char *text, char **words, size_t most) {
    char *out = text;
    bool quoted = false;
    words[0] = out;
    for (size_t count = 1; *text && count < most; text++) {
        if (*text == '\'') {
            quoted = !quoted;
        } else if (*text == ' ' && !quoted) {
            *out++ = '\0';
            words[count++] = out;
        } else {
            text += *text == '\\' && !quoted && text[1];
            *out++ = *text;
        }
    }
    *out = '\0';
}

bool resumption_read(const char *folder, struct resumption *resumption, struct error *error) {
    if (!stored_runs_add(&resumption->runs, folder, NULL, error))
        return false;
    const struct stored_run *first = resumption->runs.items[0];
    const bool ruled = *stored_fact(first, "rules_batch");
    if (ruled ? !stored_same_folder(first->path, path_join(folder, "run-1").text)
              : !stored_same_folder(first->path, folder))
        return FAIL(error, "%s is not the folder of one `archbench run`; name %s", folder,
                    ruled ? "the one that holds run-1" : first->path);
    resumption->text = strdup(stored_fact(first, "repeat"));
    if (!resumption->text || !text_starts_with(resumption->text, "archbench run"))
        return FAIL(error, "%s was not made by `archbench run`; start it again", folder);
    split_words(resumption->text, resumption->words, COUNT_OF(resumption->words) - 1);
    resumption->arguments.command_line = resumption->words;
    return arguments_parse(&run_command, resumption->words + 2, &resumption->arguments, error);
}

void resumption_free(struct resumption *resumption) {
    stored_runs_free(&resumption->runs);
    free(resumption->text);
}

bool resumption_fits(const struct resumption *resumption, const struct run *run,
                     struct error *error) {
    const struct stored_run *first = resumption->runs.items[0];
    if (!text_equal(stored_fact(first, "program_hash"), program_hash(NULL).text))
        return FAIL(error, "%s was begun by another build of archbench; use that, or start again",
                    first->path);
    return text_equal(stored_fact(first, "schedule_hash"),
                      schedule_hash(run->schedule, run->request, run->inventory).text) ||
           FAIL(error,
                "the devices, threads or input files are not those that %s was begun with; "
                "restore them, or start again",
                first->path);
}

const struct stored_run *resumption_run_in(const struct resumption *resumption,
                                           const char *folder) {
    for (size_t i = 0; resumption && i < resumption->runs.count; i++) {
        if (stored_same_folder(resumption->runs.items[i]->path, folder))
            return resumption->runs.items[i];
    }
    return NULL;
}
