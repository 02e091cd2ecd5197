#include "suite/command.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

static bool add_word(struct words *words, const char *word, struct error *error) {
    if (words->count == MAX_WORDS)
        return FAIL(error, "more than %d arguments of one kind; give fewer", MAX_WORDS);
    words->items[words->count++] = word;
    return true;
}

/* Moves `next` past the option and its value. */
static bool take_option(const struct command *command, char ***next, struct arguments *arguments,
                        struct error *error) {
    const char *word = *(*next)++;
    const int length = (int)strcspn(word, "=");
    const char *value = word[length] ? word + length + 1 : NULL;
    const struct option *option = command->options;
    while (option->name &&
           !(text_starts_with(word, "--") && (int)strlen(option->name) == length - 2 &&
             text_starts_with(word + 2, option->name)))
        option++;
    if (!option->name)
        return FAIL(error, "unknown option '%.*s'; see `archbench %s --help`", length, word,
                    command->name);
    if (!option->value && value)
        return FAIL(error, "--%s takes no value; leave it out", option->name);
    if (option->value && !value && **next && !text_starts_with(**next, "--"))
        value = *(*next)++;
    if (option->value && (!value || !*value))
        return FAIL(error, "--%s needs a value; write --%s %s", option->name, option->name,
                    option->value);
    return add_word(&arguments->options[option - command->options], value ? value : "", error);
}

bool arguments_parse(const struct command *command, char **words, struct arguments *arguments,
                     struct error *error) {
    bool parsed = true;
    while (parsed && *words) {
        if (text_equal(*words, "--help") || text_equal(*words, "-h")) {
            arguments->wants_help = true;
            return true;
        }
        parsed = **words == '-' ? take_option(command, &words, arguments, error)
                                : add_word(&arguments->operands, *words++, error);
    }
    return parsed;
}

const char *option_value(const struct arguments *arguments, int option) {
    const struct words *values = &arguments->options[option];
    return values->count > 0 ? values->items[values->count - 1] : NULL;
}

void command_print_help(const struct command *command) {
    printf("Usage: archbench %s%s%s\n\n%s.\n", command->name, command->operands,
           command->options->name ? " [OPTION]..." : "", command->summary);
    if (command->options->name)
        printf("\nOptions:\n");
    for (const struct option *option = command->options; option->name; option++) {
        char usage[64];
        TEXT_SET(usage, "--%s %s", option->name, option->value ? option->value : "");
        printf("  %-22s%s\n", usage, option->help);
    }
    printf("\nExamples:\n%s", command->examples);
}

enum exit_status complain(enum exit_status status, const struct error *error) {
    fprintf(stderr, "archbench: %s\n", error->message);
    return status;
}
