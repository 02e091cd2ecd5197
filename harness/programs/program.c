#include "harness/programs/program.h"

#include "base/hash.h"
#include "base/list.h"
#include "base/sizes.h"
#include "harness/ceilings/cases.h"
#include "harness/record/run.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#define NAME_LETTERS G_CSET_a_2_z G_CSET_DIGITS "_.+-"

enum { HASH_DIGITS = 16 };

static struct programs all_programs;

static bool define(struct problem *problem, struct error *error) {
    (void)error;
    problem->parameters = problem->bench->program->parameters;
    problem->input_name = problem->bench->program->input_name;
    return true;
}

/* Where the program prints its rate, a job is one unit of work. */
static struct work count(const struct problem *problem, const struct variant *variant) {
    (void)variant;
    const struct user_program *program = problem->bench->program;
    return (struct work){program->work > 0 ? program->work * program->unit_scale : 1, NAN, NAN,
                         NAN};
}

static bool is_taken(const char *name) {
    bool taken = text_has_word("all " CEILINGS_ALONE, name);
    for (size_t i = 0; case_at(i); i++)
        taken |= text_equal(case_at(i)->name, name) ||
                 text_starts_with(case_at(i)->name, text_format("%s-", name));
    for (size_t i = 0; i < CEILING_COUNT; i++)
        taken |= text_equal(ceiling_cases[i].name, name);
    return taken;
}

struct user_program *program_new(const char *name, struct error *error) {
    static const struct parameter no_parameters[] = {{0}};
    static const struct variant one_variant[] = {{"tuned", {""}, {""}}, {0}};
    g_autofree char *small = g_ascii_strdown(name, -1);
    if (!g_ascii_isalnum(*small) || small[strspn(small, NAME_LETTERS)]) {
        error_set(error, "'%s' is no name of a case; use letters, digits and -", text_flat(name));
        return NULL;
    }
    if (is_taken(small)) {
        error_set(error, "'%s' is the name of a built-in case; choose another", name);
        return NULL;
    }
    struct user_program *program = list_of(1, sizeof *program);
    *program = (struct user_program){{text_copy(small), 1, .unit = "runs",
                                      .parameters = no_parameters, .variants = one_variant,
                                      .define = define, .count = count, .program = program},
                                     .folder = path_resolved("."),
                                     .unit_scale = 1};
    *LIST_ADD(all_programs) = program;
    return program;
}

struct user_program *program_of_words(char *const *words, const char *name, struct error *error) {
    g_autofree char *own = g_ascii_strdown(path_base_name(words[0]), -1);
    struct user_program *program =
        program_new(name ? name : g_strcanon(own, NAME_LETTERS, '-'), error);
    if (!program) {
        text_add(&error->message, "", "%s", name ? "" : " with --name");
        return NULL;
    }
    for (char *const *word = words; *word; word++)
        text_add(&program->command, " ", "%s", text_shell_word(*word));
    names_add(&program->needs, words[0]);
    return program;
}

/* Takes a prefix off the units that have one in every table. */
static double base_of(const char **unit) {
    static const char *const bases[][2] = {{"flop", "FLOP"}, {"flops", "FLOP"}, {"B", "B"}};
    static const char prefixes[] = "kMGTP";
    const char *prefix = strchr(prefixes, **unit == 'K' ? 'k' : **unit);
    const bool is_binary = prefix && (*unit)[1] == 'i';
    const char *rest = *unit + (prefix ? 1 + is_binary : 0);
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        /* A small b is a bit. */
        if (strcasecmp(rest, bases[i][0]) == 0 && *rest != 'b') {
            *unit = bases[i][1];
            return prefix ? pow(is_binary ? 1024 : 1000, (double)(prefix - prefixes + 1)) : 1;
        }
    }
    return 1;
}

bool program_set_unit(struct user_program *program, const char *written, struct error *error) {
    static const struct {
        const char *names;
        double seconds;
    } times[] = {{"s sec second", 1},
                 {"ms", 1e-3},
                 {"min minute", 60},
                 {"h hr hour", 3600},
                 {"d day", 86400}};
    const size_t slash = strcspn(written, "/");
    const char *unit = text_trimmed(text_format("%.*s", (int)slash, written));
    const char *per = written[slash] ? text_trimmed(written + slash + 1) : "s";
    double seconds = 0;
    for (size_t i = 0; i < COUNT_OF(times); i++)
        seconds = text_has_word(times[i].names, per) ? times[i].seconds : seconds;
    if (text_has_word("s sec secs second seconds ms us ns min", unit) && !written[slash])
        return FAIL(error,
                    "'%s' is a time, and the unit is that of the work; for a time that the "
                    "program prints, use the key `seconds`",
                    written);
    if (!*unit || seconds == 0)
        return FAIL(error, "'%s' is no unit of work; write it as steps, GFLOP/s or ns/day",
                    written);
    program->unit_scale = base_of(&unit) / (program->rate ? seconds : 1);
    program->bench.unit = unit;
    return true;
}

struct input {
    const char *name, *path;
    const char *hash; /* as it is given; or NULL */
};

static struct input input_of(const struct user_program *program, const char *word) {
    const char *colon = strrchr(word, ':');
    const bool has_hash = colon && strlen(colon + 1) == HASH_DIGITS &&
                          strspn(colon + 1, "0123456789abcdef") == HASH_DIGITS;
    const char *name = has_hash ? text_format("%.*s", (int)(colon - word), word) : word;
    return (struct input){name, *name == '/' ? name : path_join(program->folder, name),
                          has_hash ? colon + 1 : NULL};
}

static const char *hash_of(const struct user_program *program, struct input input,
                           struct error *error) {
    struct file_view view = {0};
    const char *hash =
        file_view_open(input.path, &view, error) ? hash_text(view.data, view.size) : NULL;
    file_view_close(&view);
    if (!hash)
        error_prefix(error, text_format("%s: an input of %s", program->file, program->bench.name));
    return hash;
}

/* Two builds of one program may lie in two folders. */
static const char *without_folder(const char *command) {
    const char *slash = memrchr(command, '/', strcspn(command, " "));
    return slash ? slash + 1 : command;
}

static const char *definition_of(const struct user_program *program) {
    const char *const texts[] = {program->file ? program->command
                                               : without_folder(program->command),
                                 program->prepare,
                                 program->check,
                                 program->rate,
                                 program->seconds,
                                 program->number,
                                 program->bench.unit};
    const char *text =
        text_format("%d %a %a %a %a %d", program->device, program->work, program->unit_scale,
                    program->equals, program->bench.tolerance, program->is_relative);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        text_add(&text, "\n", "%s", text_or_empty(texts[i]));
    FOR_EACH (pattern, program->expect)
        text_add(&text, "\n+", "%s", *pattern);
    FOR_EACH (pattern, program->reject)
        text_add(&text, "\n-", "%s", *pattern);
    return text;
}

bool program_identify(struct user_program *program, struct error *error) {
    const char *definition = definition_of(program);
    program->parameters = text_format(PROGRAM_KEY "=%s", hash_text(definition, strlen(definition)));
    program->input_name = program->inputs.count > 0 ? "" : "none";
    FOR_EACH (word, program->inputs) {
        const struct input input = input_of(program, *word);
        const char *hash = input.hash ? input.hash : hash_of(program, input, error);
        if (!hash)
            return false;
        text_add(&program->input_name, ", ", "%s %s", path_base_name(input.name), hash);
    }
    return true;
}

bool program_can_run(const struct user_program *program, struct error *error) {
    FOR_EACH (need, program->needs) {
        g_autofree char *found = g_find_program_in_path(
            strchr(*need, '/') && **need != '/' ? path_join(program->folder, *need) : *need);
        if (!found && !program->file)
            return FAIL(error, "there is no program '%s' that can be run", *need);
        if (!found)
            return FAIL(error, "%s needs the program '%s'; %s", program->bench.name, *need,
                        program->install ? text_format("install it with: %s", program->install)
                                         : "install it, or add its folder to the PATH");
    }
    FOR_EACH (word, program->inputs) {
        const struct input input = input_of(program, *word);
        const char *hash = input.hash ? hash_of(program, input, error) : "";
        if (!hash)
            return false;
        if (input.hash && !text_equal(hash, input.hash))
            return FAIL(error, "%s has the hash %s, and %s asks for %s; get the right file",
                        input.path, hash, program->file, input.hash);
    }
    return true;
}

bool program_replace(struct user_program *program, const char *word, const char *path) {
    static const char separators[] = " \t;|&()";
    for (const char *at = program->command; *at; at += strspn(at, separators)) {
        const size_t length = strcspn(at, separators);
        if (text_equal(path_base_name(text_format("%.*s", (int)length, at)), word)) {
            program->command = text_format("%.*s%s%s", (int)(at - program->command),
                                           program->command, text_shell_word(path), at + length);
            FOR_EACH (need, program->needs)
                *need = text_equal(path_base_name(*need), word) ? path : *need;
            return true;
        }
        at += length;
    }
    return false;
}
