/* A command's options are the typed rows of one table, from which parsing and help come. */
#pragma once

#include "base/error.h"

#include <math.h>
#include <stddef.h>

enum option_type {
    OPTION_TEXT, /* or a switch, if it has no `value` */
    OPTION_NUMBER,
    OPTION_WHOLE,
    OPTION_PERCENT,  /* a number that may have its sign */
    OPTION_MONEY,    /* "500k" */
    OPTION_POWER,    /* "40kW" */
    OPTION_DURATION, /* "2h", in seconds */
    OPTION_CHOICE    /* its number is the word's index */
};

struct option {
    const char *name;  /* without its dashes */
    const char *value; /* what help calls its value; NULL for a switch */
    const char *help;
    enum option_type type;
    double usual; /* its number where it is not given */
    double least, most;
    const char *const *choices; /* ending with NULL */
    const char *noun;           /* for one of those, if the name is none */
};

#define CHOICES(...)                                                                               \
    OPTION_CHOICE, .choices = (const char *const[]) {                                              \
        __VA_ARGS__, NULL                                                                          \
    }
#define CHART_FORMAT_OPTION                                                                        \
    { "format", "TYPE", "also draw each chart as png or pdf", CHOICES("svg", "png", "pdf") }

enum { MAX_OPTIONS = 40, MAX_WORDS = 256 };

struct words {
    size_t count;
    const char *items[MAX_WORDS];
};

struct arguments {
    struct words operands;
    struct words options[MAX_OPTIONS]; /* every value given, in the order of the table */
    struct words passed_on;            /* the options of `others`, as they were written */
    double numbers[MAX_OPTIONS];
    bool wants_help;
    char **command;      /* what follows --; or NULL */
    char **command_line; /* all of it, ending with NULL */
};

/* Takes --name VALUE and --name=VALUE, and checks each value. No abbreviations: a new option would
 * break them. Both tables end with {0}; `others` has options to pass on, or is NULL. */
bool arguments_parse(const char *command, const struct option *own, const struct option *others,
                     char **words, struct arguments *arguments, struct error *error);

/* The last value given; "" for a switch that is on; NULL if it is absent. */
const char *option_value(const struct arguments *arguments, int option);

static inline bool option_is_given(const struct arguments *arguments, int option) {
    return arguments->options[option].count > 0;
}

static inline double option_number(const struct arguments *arguments, int option) {
    return arguments->numbers[option];
}

/* For files that spell a value as an option does. */
bool option_read(const struct option *option, const char *text, double *number,
                 struct error *error);
