#include "backends/kernels.h"

#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *instruction_set_name(enum instruction_set set) {
    static const char *const names[ISA_COUNT] = {"baseline", "avx2", "avx512"};
    return names[set];
}

/* MAX_CONSTANTS if there is none of that name. */
static size_t key_named(const struct kernel_source *source, const char *name) {
    size_t key = 0;
    while (key < MAX_CONSTANTS && !(source->keys[key] && text_equal(source->keys[key], name)))
        key++;
    return key;
}

bool constants_parse(struct constants *constants, const struct kernel_source *source,
                     const char *shape, struct error *error) {
    for (const char *next = shape + strspn(shape, " "); *next; next += strspn(next, " ")) {
        const size_t length = strcspn(next, "= ");
        const char *name = text_format("%.*s", (int)length, next);
        const size_t key = key_named(source, name);
        if (key == MAX_CONSTANTS)
            return FAIL(error, "the shape '%s' sets %s, which %s/keys.h does not declare", shape,
                        name, source->name);
        if (next[length] != '=' || !isdigit((unsigned char)next[length + 1]))
            return FAIL(error, "the shape '%s' gives %s no number", shape, name);
        char *end = NULL;
        constants->values[key] = (int)strtol(next + length + 1, &end, 10);
        next = end;
    }
    return true;
}

int constants_registers(const struct constants *constants, const struct kernel_source *source) {
    const size_t key = key_named(source, "REGISTERS");
    return key < MAX_CONSTANTS ? constants->values[key] : 0;
}

char *kernels_assemble(const struct kernel_source *source, const struct constants *constants,
                       const char *dialect) {
    const char *macros = "";
    for (size_t key = 0; key < MAX_CONSTANTS; key++) {
        if (source->keys[key])
            text_add(&macros, "\n", "#define %s %d", source->keys[key], constants->values[key]);
    }
    char *text = NULL;
    return asprintf(&text, "%s\n%s\n%s", macros, dialect, source->gpu_text) < 0 ? NULL : text;
}

const char *kernels_first_error(const char *log) {
    const char *error = strstr(log, "error");
    if (!error)
        return log;
    while (error > log && error[-1] != '\n')
        error--;
    return error;
}
