#include "harness/programs/case_file.h"

#include "base/library.h"
#include "base/list.h"
#include "base/sheet.h"
#include "base/sizes.h"
#include "harness/programs/output.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* Commands, then patterns, then words. */
enum key {
    COMMAND,
    PREPARE,
    CHECK,
    VERSION,
    INSTALL,
    RATE,
    SECONDS,
    NUMBER,
    EXPECT,
    REJECT,
    ABOUT,
    INPUTS,
    NEEDS,
    WORK,
    UNIT,
    EQUALS,
    WITHIN,
    DEVICE,
    TIMEOUT,
    KEY_COUNT
};

static const char *keys[KEY_COUNT] = {"command", "prepare", "check",  "version", "install",
                                      "rate",    "seconds", "number", "expect",  "reject",
                                      "about",   "inputs",  "needs",  "work",    "unit",
                                      "equals",  "within",  "device", "timeout"};

struct reading {
    const char *path;
    struct programs *programs;
    size_t line; /* to blame */

    struct user_program *program; /* NULL above the first case */
    size_t header_line;
    size_t lines[KEY_COUNT]; /* 0 for a key that it lacks */
    const char *unit;
};

/* A command is the shell's to read, and # may be part of a pattern. */
static const char *bare_value(enum key key, const char *value) {
    const char *comment = key > ABOUT ? strstr(value, " #") : NULL;
    value = comment ? text_trimmed(text_format("%.*s", (int)(comment - value), value)) : value;
    const size_t length = strlen(value);
    const bool is_quoted = key > VERSION && key != INPUTS && length > 1 && strchr("\"'", *value) &&
                           strchr(value + 1, *value) == value + length - 1;
    return is_quoted ? text_format("%.*s", (int)length - 2, value + 1) : value;
}

static bool read_names(const char *value, struct names *names, struct error *error) {
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(value, NULL, &words, NULL))
        return FAIL(error, "'%s' has a quote that is not closed", value);
    for (char **word = words; *word; word++) {
        for (char *rest = *word, *name; (name = strsep(&rest, ",;"));) {
            if (*name)
                names_add(names, text_copy(name));
        }
    }
    return true;
}

static bool read_tolerance(struct user_program *program, const char *value, struct error *error) {
    double *tolerance = &program->bench.tolerance;
    program->is_relative = g_str_has_suffix(value, "%");
    const char *digits = text_format("%.*s", (int)strlen(value) - program->is_relative, value);
    if (!text_to_number(text_trimmed(digits), tolerance) || *tolerance < 0)
        return FAIL(error, "within is '%s'; write it as 0.001 or 0.1 %%", value);
    *tolerance /= program->is_relative ? 100 : 1;
    return true;
}

static bool read_device(struct user_program *program, const char *value, struct error *error) {
    static const char *words[] = {"cpu", "gpu", "node"};
    const size_t index = names_index(&(struct names){COUNT_OF(words), words}, value);
    program->device = (enum program_device)index;
    return index < COUNT_OF(words) || FAIL(error, "device is '%s'; write cpu, gpu or node", value);
}

static bool read_value(struct reading *reading, enum key key, const char *value,
                       struct error *error) {
    struct user_program *program = reading->program;
    const char **const texts[KEY_COUNT] = {
        [COMMAND] = &program->command,    [PREPARE] = &program->prepare, [CHECK] = &program->check,
        [VERSION] = &program->version,    [INSTALL] = &program->install, [RATE] = &program->rate,
        [SECONDS] = &program->seconds,    [NUMBER] = &program->number,   [UNIT] = &reading->unit,
        [ABOUT] = &program->bench.summary};
    if (key >= RATE && key <= REJECT && !pattern_is_valid(value, key <= NUMBER, error))
        return false;
    switch (key) {
    case EXPECT:
    case REJECT:
        names_add(key == EXPECT ? &program->expect : &program->reject, value);
        return true;
    case INPUTS:
    case NEEDS:
        return read_names(value, key == INPUTS ? &program->inputs : &program->needs, error);
    case WORK:
        return (text_to_number(value, &program->work) && program->work > 0) ||
               FAIL(error, "work is '%s'; give a number above 0, as 5000 or 2.5e9", value);
    case EQUALS:
        return text_to_number(value, &program->equals) ||
               FAIL(error, "equals is '%s'; give a number, with a point for its decimals", value);
    case WITHIN:
        return read_tolerance(program, value, error);
    case DEVICE:
        return read_device(program, value, error);
    case TIMEOUT:
        return (text_to_duration(value, &program->timeout) && program->timeout > 0) ||
               FAIL(error, "timeout is '%s'; write it as 90s, 15m or 2h", value);
    default:
        *texts[key] = value;
        return true;
    }
}

/* NULL if its keys go together. */
static const char *conflict_in(const struct reading *reading) {
    const size_t *has = reading->lines;
    if (!has[COMMAND])
        return "has no command";
    if (has[RATE] && (has[WORK] || has[SECONDS]))
        return "has a rate; leave out work and seconds";
    if (!has[UNIT] != !(has[RATE] || has[WORK]))
        return has[UNIT] ? "has a unit, and needs a rate or work in it"
                         : "needs a unit, such as steps";
    if (!has[NUMBER] != !has[EQUALS] || !has[NUMBER] != !has[WITHIN])
        return "needs all of number, equals and within, or none";
    return reading->program->is_relative && reading->program->equals == 0
               ? "has a tolerance that is a share of 0; leave out the %"
               : NULL;
}

static bool finish_case(struct reading *reading, struct error *error) {
    if (!reading->program)
        return true;
    const char *conflict = conflict_in(reading);
    reading->line = conflict ? reading->header_line : reading->lines[UNIT];
    if (conflict)
        return FAIL(error, "[%s] %s", reading->program->bench.name, conflict);
    return !reading->unit || program_set_unit(reading->program, reading->unit, error);
}

static bool start_case(struct reading *reading, const char *header, struct error *error) {
    const size_t line = reading->line;
    if (!finish_case(reading, error))
        return false;
    *reading = (struct reading){reading->path, reading->programs, line, .header_line = line};
    const size_t length = strcspn(header, "]");
    if (!header[length])
        return FAIL(error, "'%s' lacks its ]", header);
    struct user_program *program =
        program_new(text_trimmed(text_format("%.*s", (int)length - 1, header + 1)), error);
    if (!program)
        return false;
    FOR_EACH (other, *reading->programs) {
        if (text_equal((*other)->bench.name, program->bench.name))
            return FAIL(error, "%s has a case [%s] already", (*other)->file, program->bench.name);
    }
    g_autofree char *folder = g_path_get_dirname(reading->path);
    program->file = reading->path;
    program->folder = path_resolved(folder);
    *LIST_ADD(*reading->programs) = reading->program = program;
    return true;
}

static bool read_line(struct reading *reading, const char *line, struct error *error) {
    const struct names known = {KEY_COUNT, keys};
    if (!*line || *line == '#' || *line == ';')
        return true;
    if (*line == '[')
        return start_case(reading, line, error);
    const size_t length = strcspn(line, "=:");
    const char *name = text_trimmed(text_format("%.*s", (int)length, line));
    const enum key key = (enum key)names_index(&known, name);
    /* Other text above the first case is a title. */
    if (!reading->program)
        return key == KEY_COUNT ||
               FAIL(error, "%s belongs to no case; put [a-name] above it", name);
    if (!line[length])
        return FAIL(error, "'%s' is no `key = value`; end a line with \\ to continue it", line);
    if (key == KEY_COUNT)
        return FAIL(error, "a case has no key '%s'; %s", name, suggest(name, &known));
    if (reading->lines[key] && key != EXPECT && key != REJECT && key != INPUTS && key != NEEDS)
        return FAIL(error, "%s is given on line %zu already", keys[key], reading->lines[key]);
    reading->lines[key] = reading->line;
    const char *value = bare_value(key, text_trimmed(line + length + 1));
    return *value ? read_value(reading, key, value, error)
                  : FAIL(error, "%s has no value", keys[key]);
}

bool case_file_parse(const char *path, const char *text, size_t start, struct programs *programs,
                     struct error *error) {
    struct reading reading = {text_copy(path), programs};
    size_t number = 1;
    for (size_t i = 0; i < start; i++)
        number += text[i] == '\n';
    g_auto(GStrv) lines = g_regex_split_simple("\r\n?|\n", text + start, 0, 0);
    bool read = true;
    const char *joined = "";
    for (char **line = lines; read && line && *line; line++, number++) {
        reading.line = *joined ? reading.line : number;
        text_add(&joined, " ", "%s", g_strstrip(*line));
        if (g_str_has_suffix(joined, "\\") && *joined != '#' && line[1]) {
            joined = text_trimmed(text_format("%.*s", (int)strlen(joined) - 1, joined));
            continue;
        }
        read = read_line(&reading, joined, error);
        joined = "";
    }
    if (!read || !finish_case(&reading, error))
        return FAIL(error, "%s: line %zu: %s", path, reading.line, error->message);
    return reading.program ||
           FAIL(error, "%s holds no case; write [a-name], and below it `command = ...`", path);
}

bool case_file_read(const char *path, struct programs *programs, struct error *error) {
    size_t size = 0;
    g_autofree char *text = sheet_text(path, &size, error);
    return text && case_file_parse(path, text, 0, programs, error);
}

size_t case_file_start(const char *text) {
    g_autoptr(GRegex) header =
        g_regex_new("^[ \t]*\\[.*\\R((?![ \t]*\\[).*\\R)*?\\s*command\\s*[=:]",
                    G_REGEX_MULTILINE | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    return g_regex_match(header, text, 0, &match) && g_match_info_fetch_pos(match, 0, &start, NULL)
               ? (size_t)start
               : strlen(text);
}

static int by_name(const void *a, const void *b) {
    return strcmp((*(struct user_program *const *)a)->bench.name,
                  (*(struct user_program *const *)b)->bench.name);
}

const struct programs *shipped_programs(struct error *error) {
    static struct programs shipped;
    const char *folder = shipped.count > 0 ? NULL : shipped_folder("cases");
    g_autoptr(GDir) files = folder ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; files && (name = g_dir_read_name(files));) {
        if (g_str_has_suffix(name, ".ini") &&
            !case_file_read(path_join(folder, name), &shipped, error))
            return NULL;
    }
    if (files && shipped.count > 0)
        qsort(shipped.items, shipped.count, sizeof(struct user_program *), by_name);
    return &shipped;
}
