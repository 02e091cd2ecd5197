/* Formatting and strict parsing.
 *
 * Text that is made here is never cut, changed or freed: it is interned, and lasts as long as the
 * program. So it is for names and messages, and not for bulk data. NULL counts as "". */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <time.h>

__attribute__((format(printf, 1, 2), returns_nonnull)) const char *text_format(const char *format,
                                                                               ...);
__attribute__((format(printf, 1, 0), returns_nonnull)) const char *text_vformat(const char *format,
                                                                                va_list arguments);

const char *text_copy(const char *text);

/* The separator comes only after existing text. */
__attribute__((format(printf, 3, 4))) void text_add(const char **text, const char *separator,
                                                    const char *format, ...);

/* In a child process: from now on, text is made in memory that the parent shares. `*used` counts
 * its bytes. */
void text_share(char *memory, size_t bytes, size_t *used);

/* With spaces for line breaks and other control characters. */
const char *text_flat(const char *text);
const char *text_trimmed(const char *text);

/* Quoted, unless a shell would read it as it is. */
const char *text_shell_word(const char *word);

static inline const char *text_or_empty(const char *text) {
    return text ? text : "";
}

static inline bool text_is_set(const char *text) {
    return text && *text;
}

bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);

/* Whether a list of words, with a space between them, has this one. */
bool text_has_word(const char *words, const char *word);

/* As text of HTML or XML, also within quotes. What is not valid there becomes U+FFFD. */
void text_write_markup(FILE *file, const char *text);

/* True only if all of the text is one finite number. */
bool text_to_number(const char *text, double *value);

/* The reverse of text_utc, in seconds since 1970, also as a spreadsheet may spell it; NaN for other
 * text. */
double text_to_moment(const char *text);

/* Seconds from "90", "90s", "15m", "2h" or "1d". */
bool text_to_duration(const char *text, double *seconds);

/* Writes what text_exact gives, and keeps nothing. */
void text_write_exact(FILE *file, double value);

/* For a slow rate in a `unit` that ends with "/s": changes that to the hour or the day, and returns
 * its seconds. Otherwise 1. */
double rate_period(double rate, const char **unit);

const char *text_exact(double value);                /* reads back as the same double */
const char *text_fixed(double value, int decimals);  /* "-" for NaN */
const char *text_si(double value, const char *unit); /* "3.41 Gcells/s" */
const char *text_bytes(double bytes);                /* "1.5 GiB" */
const char *text_duration(double seconds);           /* "1.5 h" */
const char *text_utc(time_t moment);                 /* "2030-01-31T23:59:00Z" */
