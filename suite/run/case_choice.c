#include "suite/run/case_choice.h"

#include "base/list.h"
#include "harness/programs/case_file.h"
#include "harness/record/run.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_programs(const struct case_choice *choice, struct programs *own,
                          struct error *error) {
    if (choice->name && !choice->command)
        return FAIL(error, "--name is for the command after --; leave it out");
    if (choice->command && choice->files->count > 0)
        return FAIL(error, "give --cases or a command after --, not both");
    if (choice->command) {
        struct user_program *program = program_of_words(choice->command, choice->name, error);
        if (program)
            *LIST_ADD(*own) = program;
        return program != NULL;
    }
    FOR_EACH (path, *choice->files) {
        if (!case_file_read(*path, own, error))
            return false;
    }
    return true;
}

/* All of the user's programs run, unless some are named. */
static bool add_named(const struct words *names, const struct programs *own,
                      struct run_request *request, struct error *error) {
    bool known =
        names->count > 0 || own->count > 0 || request_add_cases(request, NULL, NULL, error);
    for (size_t i = 0; known && i < names->count; i++)
        known = text_equal(names->items[i], CEILINGS_ALONE) ||
                request_add_cases(request, names->items[i], own, error);
    bool names_any = false;
    for (size_t i = 0; i < own->count * request->case_count; i++)
        names_any |= request->cases[i / own->count] == &own->items[i % own->count]->bench;
    for (size_t i = 0; known && !names_any && i < own->count; i++)
        known = request_add_case(request, &own->items[i]->bench, error);
    return known;
}

/* A case that kept its command would be measured against itself. */
static bool replace_builds(const struct words *replacements, const struct run_request *request,
                           struct error *error) {
    for (size_t i = 0; replacements->count > 0 && i < request->case_count; i++) {
        struct user_program *program = request->cases[i]->program;
        const char *words = "";
        bool replaced = false;
        for (size_t j = 0; !replaced && j < replacements->count; j++) {
            const char *text = replacements->items[j];
            const char *equals = strchr(text, '=');
            if (!equals)
                return FAIL(error, "--replace %s: write it as WORD=FILE", text);
            if (access(equals + 1, X_OK) != 0)
                return FAIL(error, "cannot run %s: %s", equals + 1, strerror(errno));
            const char *word = text_format("%.*s", (int)(equals - text), text);
            g_autofree char *here = g_get_current_dir();
            replaced = program &&
                       program_replace(program, word,
                                       equals[1] == '/' ? equals + 1 : path_join(here, equals + 1));
            text_add(&words, " or ", "'%s'", word);
        }
        if (!replaced)
            return FAIL(error, "%s has no word %s in its command; name the cases that have",
                        request->cases[i]->name, words);
    }
    return true;
}

bool choose_cases(const struct case_choice *choice, struct run_request *request,
                  struct error *error) {
    struct programs own = {0};
    const bool chosen =
        read_programs(choice, &own, error) &&
        (choice->names->count + own.count > 0 || !request->input_path ||
         FAIL(error, "--input needs its case; name it, as in `archbench run cmp --input FILE`")) &&
        add_named(choice->names, &own, request, error) &&
        replace_builds(choice->replacements, request, error);
    free(own.items);
    return chosen;
}
