#include "base/text.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct {
    char *memory;
    size_t bytes, *used;
} shared;

void text_share(char *memory, size_t bytes, size_t *used) {
    shared.memory = memory;
    shared.bytes = bytes;
    shared.used = used;
}

/* Takes text from GLib's allocator. GLib's own interning leaks each table that it outgrows. */
static const char *intern(char *made) {
    static GMutex lock;
    static GHashTable *texts;
    g_mutex_lock(&lock);
    texts = texts ? texts : g_hash_table_new(g_str_hash, g_str_equal);
    char *kept = g_hash_table_lookup(texts, made);
    if (!kept) {
        const size_t bytes = strlen(made) + 1;
        if (shared.memory && (*shared.used += bytes) > shared.bytes)
            g_error("out of memory for text");
        kept = shared.memory ? memcpy(shared.memory + *shared.used - bytes, made, bytes) : made;
        g_hash_table_add(texts, kept);
    }
    g_mutex_unlock(&lock);
    if (kept != made)
        g_free(made);
    return kept;
}

const char *text_copy(const char *text) {
    return intern(g_strdup(text_or_empty(text)));
}

const char *text_vformat(const char *format, va_list arguments) {
    return intern(g_strdup_vprintf(format, arguments));
}

const char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_vformat(format, arguments);
    va_end(arguments);
    return text;
}

void text_add(const char **text, const char *separator, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *more = text_vformat(format, arguments);
    va_end(arguments);
    *text = text_is_set(*text) ? text_format("%s%s%s", *text, separator, more) : more;
}

const char *text_flat(const char *text) {
    char *flat = g_strdup(text_or_empty(text));
    for (char *next = flat; *next; next++) {
        if (g_ascii_iscntrl(*next))
            *next = ' ';
    }
    return intern(flat);
}

const char *text_trimmed(const char *text) {
    return intern(g_strstrip(g_strdup(text_or_empty(text))));
}

bool text_equal(const char *a, const char *b) {
    return strcmp(text_or_empty(a), text_or_empty(b)) == 0;
}

bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text_or_empty(text), prefix, strlen(prefix)) == 0;
}

bool text_has_word(const char *words, const char *word) {
    const size_t length = words && word ? strlen(word) : 0;
    for (const char *at = length ? strstr(words, word) : NULL; at; at = strstr(at + 1, word)) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    }
    return false;
}

bool text_to_number(const char *text, double *value) {
    char *end = NULL;
    *value = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*value);
}

static const char *spell_exactly(double value, char digits[G_ASCII_DTOSTR_BUF_SIZE]) {
    for (int count = 15; count <= 17; count++) {
        snprintf(digits, G_ASCII_DTOSTR_BUF_SIZE, "%.*g", count, value);
        if (strtod(digits, NULL) == value)
            break;
    }
    return digits;
}

void text_write_exact(FILE *file, double value) {
    fputs(spell_exactly(value, (char[G_ASCII_DTOSTR_BUF_SIZE]){0}), file);
}

const char *text_exact(double value) {
    return text_copy(spell_exactly(value, (char[G_ASCII_DTOSTR_BUF_SIZE]){0}));
}

const char *text_fixed(double value, int decimals) {
    return isnan(value) ? "-" : text_format("%.*f", decimals, value);
}

double rate_period(double rate, const char **unit) {
    if (!(rate > 0 && rate < 0.9995) || !g_str_has_suffix(*unit, "/s"))
        return 1;
    /* Molecular dynamics is quoted in simulated time a day. */
    const bool by_day = rate < 1.0 / 3600 || text_has_word("ps/s ns/s us/s", *unit);
    *unit = text_format("%.*s/%s", (int)strlen(*unit) - 2, *unit, by_day ? "day" : "h");
    return by_day ? 86400 : 3600;
}

const char *text_si(double value, const char *unit) {
    const double period = rate_period(value, &unit);
    if (period > 1)
        return text_format("%.*g %s", value * period < 999.5 ? 3 : 5, value * period, unit);
    static const char *const prefixes[] = {"n", "u", "m", "", "k", "M", "G", "T", "P"};
    int prefix = 3;
    for (; fabs(value) >= 999.5 && prefix < 8; prefix++)
        value /= 1000;
    for (; value != 0 && fabs(value) < 0.9995 && prefix > 0; prefix--)
        value *= 1000;
    const int decimals = fabs(value) >= 99.95 ? 0 : fabs(value) >= 9.995 ? 1 : 2;
    return text_format("%.*f %s%s", decimals, value, prefixes[prefix], unit);
}

const char *text_bytes(double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    int unit = 0;
    for (; bytes >= 1024 && unit < 6; unit++)
        bytes /= 1024;
    return text_format("%.*f %s", unit > 0, bytes, units[unit]);
}

const char *text_duration(double seconds) {
    const double unit = seconds >= 3600 ? 3600 : seconds >= 120 ? 60 : 1;
    return text_format("%.3g %s", seconds / unit, unit == 1 ? "s" : unit == 60 ? "min" : "h");
}

const char *text_utc(time_t moment) {
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(moment);
    return time ? intern(g_date_time_format(time, "%Y-%m-%dT%H:%M:%SZ")) : "";
}

void text_write_markup(FILE *file, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text_or_empty(text), -1);
    for (const char *next = valid; *next; next = g_utf8_next_char(next)) {
        static const char special[] = "&<>\"'";
        static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
        const gunichar code = g_utf8_get_char(next);
        if ((code < ' ' && code != '\n' && code != '\t') || code == 0xFFFD || (code | 1) == 0xFFFF)
            fputs("&#xFFFD;", file);
        else if (strchr(special, *next))
            fputs(entities[strchr(special, *next) - special], file);
        else
            fwrite(next, 1, (size_t)(g_utf8_next_char(next) - next), file);
    }
}

double text_to_moment(const char *text) {
    /* With slashes and the year last, the day cannot be told from the month. */
    static const char *const dates[] = {"%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y"};
    for (size_t i = 0; i < sizeof dates / sizeof *dates; i++) {
        struct tm parts = {0};
        const char *rest = strptime(text, dates[i], &parts);
        if (!rest || parts.tm_year < 70)
            continue;
        rest = *rest ? strptime(rest + 1, "%H:%M", &parts) : rest;
        rest = rest && *rest == ':' ? strptime(rest, ":%S", &parts) : rest;
        if (rest && (!*rest || text_has_word("Z +00:00", rest)))
            return (double)timegm(&parts);
    }
    return NAN;
}

bool text_to_duration(const char *text, double *seconds) {
    char *unit = NULL;
    *seconds = strtod(text, &unit);
    const bool has_number = unit != text;
    unit += strspn(unit, " ");
    *seconds *= text_has_word("d day days", unit)                   ? 86400
                : text_has_word("h hour hours", unit)               ? 3600
                : text_has_word("m min minute minutes", unit)       ? 60
                : !*unit || text_has_word("s second seconds", unit) ? 1
                                                                    : NAN;
    return has_number && isfinite(*seconds);
}

const char *text_shell_word(const char *word) {
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./=,:%+";
    g_autofree char *quoted = g_shell_quote(word);
    return text_copy(*word && !word[strspn(word, plain)] ? word : quoted);
}
