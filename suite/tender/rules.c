#include "suite/tender/rules.h"

#include "base/hash.h"
#include "base/list.h"
#include "base/near.h"
#include "base/sheet.h"
#include "base/text.h"
#include "harness/programs/case_file.h"
#include "harness/run/request.h"
#include "suite/terminal/options.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { CASES, SIZE, RUNS, TOGETHER, DURATION, SET, PROGRAM, KEYS };

static const char *keys[KEYS] = {"cases", "size", "runs", "together", "duration", "set", "program"};

static bool read_size(const char *word, enum size *size, struct error *error) {
    double index = 0;
    const bool known =
        option_read(&(struct option){"size", .type = OPTION_CHOICE, .choices = size_names}, word,
                    &index, error);
    *size = (enum size)index;
    return known;
}

static bool read_word(struct rules *rules, int key, const char *word, struct error *error) {
    struct run_request *request = &rules->request;
    double runs = 0;
    switch (key) {
    case CASES:
        return request_add_cases(request, text_equal(word, "all") ? NULL : word, &rules->programs,
                                 error);
    case SIZE:
        return read_size(word, &request->size, error);
    case RUNS:
        rules->runs = text_to_number(word, &runs) && runs >= 1 && runs <= 100 && runs == floor(runs)
                          ? (size_t)runs
                          : 0;
        return rules->runs > 0 ||
               FAIL(error, "runs is '%s'; give a whole number from 1 to 100", word);
    case TOGETHER:
        rules->together = text_has_word("yes true on 1", word);
        return rules->together || text_has_word("no false off 0", word) ||
               FAIL(error, "together is '%s'; write yes or no", word);
    case DURATION:
        return option_read(&(struct option){.type = OPTION_DURATION}, word,
                           &rules->duration_seconds, error);
    case SET:
        if (request->setting_count == MAX_RULE_SETTINGS)
            return FAIL(error, "more than %d settings; give fewer", MAX_RULE_SETTINGS);
        rules->setting_texts[request->setting_count] = text_copy(word);
        rules->settings[request->setting_count] = rules->setting_texts[request->setting_count];
        request->setting_count++;
        return true;
    default:
        rules->program = text_copy(word);
        return (strlen(word) == 16 && strspn(word, "0123456789abcdef") == 16) ||
               FAIL(error, "program is '%s'; give the hash that `archbench --version` prints",
                    word);
    }
}

struct reading {
    struct rules *rules;
    unsigned seen;
    struct error unknown; /* the first line that is no rule */
};

static bool read_values(struct reading *reading, int key, const struct names *values,
                        struct error *error) {
    for (size_t i = 0; i < values->count; i++) {
        if (reading->seen & 1U << key && key != CASES && key != SET)
            return FAIL(error, "%s has more than one value; give one", keys[key]);
        reading->seen |= 1U << key;
        if (!read_word(reading->rules, key, values->items[i], error))
            return false;
    }
    return values->count > 0 || FAIL(error, "%s has no value", keys[key]);
}

/* What stands above a header is a title, and so is a first line that looks like no rule, or
 * is Excel's `sep=;`. */
static bool read_line(const struct sheet_line *line, void *context, struct error *error) {
    struct reading *reading = context;
    const char *first = line->words.items[0];
    const char *name = text_format("%.*s", (int)strcspn(first, "=:"), first);
    struct names values = {0};
    for (size_t i = 0; i < line->words.count; i++) {
        const char *word = line->words.items[i] + (i == 0 ? strlen(name) : 0);
        word += values.count == 0 ? strspn(word, "=:") : 0;
        if (*word)
            *LIST_ADD(values) = word;
    }
    int key = 0;
    while (key < KEYS && !text_equal(name, keys[key]) &&
           !(key == CASES && text_equal(name, "case")))
        key++;
    const char *near = suggest(name, &(struct names){KEYS, keys});
    if (!reading->seen && text_has_word("key rule setting name", name) && values.count > 0 &&
        text_starts_with(values.items[0], "value"))
        reading->unknown.message = "";
    else if (key == KEYS && *name && !text_is_set(reading->unknown.message) &&
             (line->number > 1 || (text_starts_with(near, "near") && !text_equal(name, "sep"))))
        error_set(&reading->unknown, "line %zu: there is no rule '%s'; %s", line->number, name,
                  near);
    const bool read = key == KEYS || read_values(reading, key, &values, error);
    free(values.items);
    return read;
}

static bool read_lines(const char *path, const char *text, struct rules *rules,
                       struct error *error) {
    struct reading reading = {rules};
    if (!sheet_each_line(text, read_line, &reading, error))
        return FAIL(error, "%s: %s", path, error->message);
    if (text_is_set(reading.unknown.message))
        return FAIL(error, "%s: %s", path, reading.unknown.message);
    return reading.seen || rules->programs.count > 0 ||
           FAIL(error,
                "%s holds no rule; write lines such as `cases = heat, rtm` and `size = standard`",
                path);
}

/* The built-in cases in their own order, then the programs by name. */
static int by_place(const void *a, const void *b) {
    const struct bench_case *const cases[] = {*(const struct bench_case *const *)a,
                                              *(const struct bench_case *const *)b};
    for (size_t i = 0; cases[0] != cases[1] && case_at(i); i++) {
        if (case_at(i) == cases[0] || case_at(i) == cases[1])
            return case_at(i) == cases[0] ? -1 : 1;
    }
    return strcmp(cases[0]->name, cases[1]->name);
}

static bool spell_out(struct rules *rules, struct error *error) {
    struct run_request *request = &rules->request;
    FOR_EACH (program, rules->programs) {
        if (!request_add_case(request, &(*program)->bench, error))
            return false;
    }
    if (request->case_count == 0)
        request_add_cases(request, NULL, NULL, error);
    qsort(request->cases, request->case_count, sizeof(struct bench_case *), by_place);
    rules->meaning = "cases=";
    for (size_t i = 0; i < request->case_count; i++) {
        const struct user_program *program = request->cases[i]->program;
        text_add(&rules->meaning, i > 0 ? "," : "", "%s", request->cases[i]->name);
        if (program)
            text_add(&rules->meaning, "", "(%s; %s)", program->parameters, program->input_name);
    }
    rules->together |= rules->duration_seconds > 0;
    text_add(&rules->meaning, " ", "size=%s runs=%zu together=%s duration=%g",
             size_names[request->size], rules->runs, rules->together ? "yes" : "no",
             rules->duration_seconds);
    for (size_t i = 0; i < request->setting_count; i++) {
        text_add(&rules->meaning, " ", "%s", request->settings[i]);
        if (!request_check_setting(request, request->settings[i], error))
            return false;
    }
    return true;
}

bool rules_read(const char *path, struct rules *rules, struct error *error) {
    *rules = (struct rules){{.variant = "tuned",
                             .size = SIZE_STANDARD,
                             .size_given = true,
                             .settings = rules->settings},
                            .runs = 3};
    size_t size = 0;
    char *text = sheet_text(path, &size, error);
    if (!text)
        return false;
    const size_t start = case_file_start(text);
    bool read = !text[start] || case_file_parse(path, text, start, &rules->programs, error);
    text[start] = '\0';
    for (size_t i = 0; i < start; i++)
        text[i] = (char)tolower((unsigned char)text[i]);
    read = read && read_lines(path, text, rules, error);
    if (read && !spell_out(rules, error))
        read = text_starts_with(error->message, path) ? false
                                                      : FAIL(error, "%s: %s", path, error->message);
    free(text);
    free(rules->programs.items);
    rules->programs = (struct programs){0};
    return read;
}

const char *rules_hash(const struct rules *rules) {
    return hash_text(rules->meaning, strlen(rules->meaning));
}
