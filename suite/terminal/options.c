#include "suite/terminal/options.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static bool read_choice(const struct option *option, const char *text, double *index,
                        struct error *error) {
    const char *known = "";
    for (size_t i = 0; option->choices[i]; i++) {
        *index = (double)i;
        if (text_equal(text, option->choices[i]))
            return true;
        text_add(&known, option->choices[i + 1] ? ", " : " or ", "%s", option->choices[i]);
    }
    return FAIL(error, "unknown %s '%s'; use %s", option->noun ? option->noun : option->name, text,
                known);
}

static bool read_amount(const struct option *option, const char *text, double *amount,
                        struct error *error) {
    const bool power = option->type == OPTION_POWER;
    char *unit = NULL;
    *amount = strtod(text, &unit);
    unit += strspn(unit, " ");
    *amount *= *unit == 'k' ? 1e3 : *unit == 'M' ? 1e6 : 1;
    unit += *unit == 'k' || *unit == 'M';
    return (*amount > 0 && isfinite(*amount) && (!*unit || (power && text_equal(unit, "W")))) ||
           FAIL(error, "--%s %s: give a number such as %s", option->name, text,
                power ? "40000 or 40kW" : "250000 or 1.5M");
}

static bool read_number(const struct option *option, const char *text, double *number,
                        struct error *error) {
    const bool whole = option->type == OPTION_WHOLE;
    char *end = NULL;
    *number = strtod(text, &end);
    return (end != text && text_equal(end, option->type == OPTION_PERCENT && *end ? "%" : "") &&
            *number >= option->least && *number <= option->most &&
            (!whole || *number == floor(*number))) ||
           FAIL(error, "--%s %s: give a %snumber from %.15g to %.15g", option->name, text,
                whole ? "whole " : "", option->least, option->most);
}

bool option_read(const struct option *option, const char *text, double *number,
                 struct error *error) {
    switch (option->type) {
    case OPTION_TEXT:
        return true;
    case OPTION_CHOICE:
        return read_choice(option, text, number, error);
    case OPTION_MONEY:
    case OPTION_POWER:
        return read_amount(option, text, number, error);
    case OPTION_DURATION:
        return (text_to_duration(text, number) && *number > 0 && *number <= 90 * 86400) ||
               FAIL(error, "'%s' is no duration; write it as 90s, 15m, 2h or 1d", text);
    default:
        return read_number(option, text, number, error);
    }
}

static bool add_word(struct words *words, const char *word, struct error *error) {
    if (words->count == MAX_WORDS)
        return FAIL(error, "more than %d arguments of one kind; give fewer", MAX_WORDS);
    words->items[words->count++] = word;
    return true;
}

/* NULL if the table, which may be NULL, has none of that name. */
static const struct option *find_option(const struct option *option, const char *word, int length) {
    for (; option && option->name; option++) {
        if (text_starts_with(word, "--") && (int)strlen(option->name) == length - 2 &&
            text_starts_with(word + 2, option->name))
            return option;
    }
    return NULL;
}

/* Moves `next` past the option and its value. */
static bool take_option(const char *command, const struct option *table,
                        const struct option *others, char ***next, struct arguments *arguments,
                        struct error *error) {
    const char *word = *(*next)++;
    const int length = (int)strcspn(word, "=");
    const char *value = word[length] ? word + length + 1 : NULL;
    const struct option *own = find_option(table, word, length);
    const struct option *option = own ? own : find_option(others, word, length);
    if (!option)
        return FAIL(error, "unknown option '%.*s'; see `archbench %s --help`", length, word,
                    command);
    if (!option->value && value)
        return FAIL(error, "--%s takes no value; leave it out", option->name);
    if (option->value && !value && **next && !text_starts_with(**next, "--"))
        value = *(*next)++;
    if (option->value && (!value || !*value))
        return FAIL(error, "--%s needs a value; write --%s %s", option->name, option->name,
                    option->value);
    if (!option_read(option, value, own ? &arguments->numbers[own - table] : &(double){0}, error))
        return false;
    if (!own)
        return add_word(&arguments->passed_on, word, error) &&
               (!value || word[length] || add_word(&arguments->passed_on, value, error));
    return add_word(&arguments->options[option - table], value ? value : "", error);
}

bool arguments_parse(const char *command, const struct option *own, const struct option *others,
                     char **words, struct arguments *arguments, struct error *error) {
    for (size_t i = 0; own[i].name; i++)
        arguments->numbers[i] = own[i].usual;
    bool parsed = true;
    while (parsed && *words) {
        if (text_equal(*words, "--")) {
            arguments->command = words + 1;
            return words[1] || FAIL(error, "-- needs a command after it");
        }
        if (text_equal(*words, "--help") || text_equal(*words, "-h")) {
            arguments->wants_help = true;
            return true;
        }
        parsed = **words == '-' ? take_option(command, own, others, &words, arguments, error)
                                : add_word(&arguments->operands, *words++, error);
    }
    return parsed;
}

const char *option_value(const struct arguments *arguments, int option) {
    const struct words *values = &arguments->options[option];
    return values->count > 0 ? values->items[values->count - 1] : NULL;
}
