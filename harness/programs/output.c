#include "harness/programs/output.h"

#include "base/list.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* As bytes, since a program's output need not be UTF-8. */
static GRegex *compiled(const char *pattern, GError **cause) {
    return g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, cause);
}

bool pattern_is_valid(const char *pattern, bool takes_number, struct error *error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GRegex) regex = compiled(pattern, &cause);
    if (!regex)
        return FAIL(error, "%s", cause->message);
    return !takes_number || g_regex_get_capture_count(regex) == 1 ||
           FAIL(error,
                "'%s' needs one pair of brackets, around the number; write others as (?:...)",
                pattern);
}

struct match {
    bool found;
    int start, end, group_start, group_end;
};

static struct match last_match(const char *pattern, const struct file_view *output) {
    g_autoptr(GRegex) regex = compiled(pattern, NULL);
    g_autoptr(GMatchInfo) info = NULL;
    struct match match = {0};
    g_regex_match_full(regex, output->data ? (const char *)output->data : "", (gssize)output->size,
                       0, 0, &info, NULL);
    for (; g_match_info_matches(info); g_match_info_next(info, NULL)) {
        match = (struct match){true};
        g_match_info_fetch_pos(info, 0, &match.start, &match.end);
        g_match_info_fetch_pos(info, 1, &match.group_start, &match.group_end);
    }
    return match;
}

static const char *text_between(const struct file_view *output, long start, long end) {
    enum { LONGEST = 160 };
    start = MAX(start, 0);
    end = MIN(MIN(end, start + LONGEST), (long)output->size);
    g_autofree char *valid =
        end > start ? g_utf8_make_valid((const char *)output->data + start, end - start) : NULL;
    return text_flat(valid);
}

/* `([0-9.]+) steps/s` would take 03 from "1.2e+03 steps/s", and 234 from "1,234 steps/s". */
static bool cuts_a_number(const struct file_view *output, struct match match) {
    const char *before = text_between(output, match.start - 3, match.start);
    const char *after = text_between(output, match.end, match.end + 3);
    return (match.group_start == match.start &&
            g_regex_match_simple("[0-9]([.,']|[eEdD][-+]?)?$", before, 0, 0)) ||
           (match.group_end == match.end &&
            g_regex_match_simple("^([.,']|[eEdD][-+]?)?[0-9]", after, 0, 0));
}

static bool read_number(const char *pattern, const struct file_view *output, double *value,
                        const char **reason) {
    const struct match match = last_match(pattern, output);
    /* Fortran writes its exponents with a D. */
    g_autofree char *digits = g_strdup(text_between(output, match.group_start, match.group_end));
    if (!match.found)
        *reason = text_format(NOTHING_LIKE " '%s'", pattern);
    else if (cuts_a_number(output, match))
        *reason = text_format("'%s' takes only a part of the number in '%s'", pattern,
                              text_trimmed(text_between(output, match.start - 8, match.end + 8)));
    else if (!text_to_number(g_strstrip(g_strdelimit(digits, "dD", 'e')), value))
        *reason = text_format("'%s' finds '%s', which is no number", pattern,
                              text_between(output, match.group_start, match.group_end));
    else
        return true;
    return false;
}

/* NULL if it is right. */
static const char *fault_in(const struct user_program *program, const struct file_view *output,
                            double *error) {
    FOR_EACH (pattern, program->reject) {
        const struct match match = last_match(*pattern, output);
        if (match.found)
            return text_format("it printed '%s'", text_between(output, match.start, match.end));
    }
    FOR_EACH (pattern, program->expect) {
        if (!last_match(*pattern, output).found)
            return text_format(NOTHING_LIKE " '%s'", *pattern);
    }
    const char *reason = NULL;
    double value = 0;
    if (!program->number || !read_number(program->number, output, &value, &reason))
        return reason;
    *error = fabs(value - program->equals) / (program->is_relative ? fabs(program->equals) : 1);
    return *error <= program->bench.tolerance
               ? NULL
               : text_format("it printed %s, where %s is right", text_exact(value),
                             text_exact(program->equals));
}

struct judged_output output_judge(const struct user_program *program,
                                  const struct file_view *output, double seconds) {
    struct judged_output judged = {STATUS_INVALID, .job_seconds = seconds};
    judged.reason = fault_in(program, output, &judged.error);
    if (judged.reason)
        return judged;
    const char *pattern = program->rate ? program->rate : program->seconds;
    double printed = 1;
    if (pattern && read_number(pattern, output, &printed, &judged.reason)) {
        if (printed <= 0)
            judged.reason = text_format("'%s' finds %g, which gives no rate", pattern, printed);
        else if (program->seconds && printed > 1.05 * seconds + 0.5)
            judged.reason = text_format("'%s' finds %g, and the whole run took only %.3g seconds",
                                        pattern, printed, seconds);
        judged.job_seconds = program->rate ? 1 / (printed * program->unit_scale) : printed;
    }
    judged.status = judged.reason ? STATUS_ERROR : STATUS_OK;
    return judged;
}

const char *output_line(const struct file_view *output, bool last) {
    const long size = (long)output->size;
    long start = last ? size - 1 : 0;
    while (start >= 0 && start < size && !g_ascii_isalnum(output->data[start]))
        start += last ? -1 : 1;
    if (start < 0 || start >= size)
        return "";
    long end = start;
    while (start > 0 && output->data[start - 1] != '\n')
        start--;
    while (end < size && output->data[end] != '\n')
        end++;
    return text_trimmed(text_between(output, start, end));
}
