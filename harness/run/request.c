#include "harness/run/request.h"

#include "base/list.h"
#include "harness/programs/case_file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool in_family(const struct bench_case *bench, const char *family) {
    return text_starts_with(bench->name, family) && bench->name[strlen(family)] == '-';
}

struct candidates {
    size_t count;
    const struct bench_case **items;
};

static void add_programs(struct candidates *candidates, const struct programs *programs) {
    for (size_t i = 0; programs && i < programs->count; i++)
        *LIST_ADD(*candidates) = &programs->items[i]->bench;
}

bool request_add_case(struct run_request *request, const struct bench_case *bench,
                      struct error *error) {
    for (size_t i = 0; i < request->case_count; i++) {
        if (text_equal(request->cases[i]->name, bench->name))
            return true;
    }
    if (request->case_count == MAX_CASES)
        return FAIL(error, "a run takes %d cases at most; name fewer", MAX_CASES);
    request->cases[request->case_count++] = bench;
    return !bench->program || program_identify(bench->program, error);
}

bool request_add_cases(struct run_request *request, const char *name, const struct programs *own,
                       struct error *error) {
    const struct programs *shipped =
        name && !case_named(name) ? shipped_programs(error) : &(struct programs){0};
    if (!shipped)
        return false;
    struct candidates all = {0};
    add_programs(&all, own);
    for (size_t i = 0; case_at(i); i++)
        *LIST_ADD(all) = case_at(i);
    add_programs(&all, shipped);
    bool is_exact = false;
    FOR_EACH (bench, all)
        is_exact |= name && strcasecmp((*bench)->name, name) == 0;
    const char *known = "";
    bool found = false;
    bool added = true;
    FOR_EACH (bench, all) {
        text_add(&known, ", ", "%s", (*bench)->name);
        if (!name || (is_exact ? strcasecmp((*bench)->name, name) == 0 : in_family(*bench, name))) {
            added = added && request_add_case(request, *bench, error);
            found = true;
        }
    }
    free(all.items);
    if (!found && name && strpbrk(name, "./") && access(name, R_OK) == 0)
        return FAIL(error,
                    "%s is a file; write --cases before a file of cases, or -- before a command",
                    name);
    return found ? added : FAIL(error, "unknown case '%s'; choose from %s", name, known);
}

size_t request_programs(const struct run_request *request) {
    size_t count = 0;
    for (size_t i = 0; i < request->case_count; i++)
        count += request->cases[i]->program != NULL;
    return count;
}

static void add_once(const char **list, const char *word) {
    const size_t length = strlen(word);
    for (const char *at = strstr(*list, word); at; at = strstr(at + 1, word)) {
        if ((at == *list || at[-1] == ' ') && (at[length] == ',' || at[length] == '\0'))
            return;
    }
    text_add(list, ", ", "%s", word);
}

bool request_check_variant(const struct run_request *request, struct error *error) {
    const char *known = "all";
    for (size_t i = 0; i < request->case_count; i++) {
        if (text_equal(request->variant, "all") ||
            variant_named(request->cases[i], request->variant))
            return true;
        for (const struct variant *variant = request->cases[i]->variants; variant->name; variant++)
            add_once(&known, variant->name);
    }
    return FAIL(error, "unknown variant '%s'; choose from %s", request->variant, known);
}

bool request_check_setting(const struct run_request *request, const char *setting,
                           struct error *error) {
    if (!strchr(setting, '='))
        return FAIL(error, "--set %s has no value; write --set KEY=VALUE", setting);
    const char *known = "";
    for (size_t i = 0; i < request->case_count; i++) {
        if (parameter_for(request->cases[i], setting))
            return true;
        for (const struct parameter *key = request->cases[i]->parameters; key->key; key++)
            add_once(&known, key->key);
    }
    return FAIL(error, "unknown key '%.*s' in --set; choose from %s", (int)strcspn(setting, "="),
                setting, known);
}

bool shape_is_known(const struct bench_case *bench, const struct variant *variant,
                    const struct device_info *device, const char *shape, struct error *error) {
    size_t count = 0;
    const char *const *shapes = variant_shapes(variant, device, &count);
    const char *known = "";
    bool found = shape == NULL;
    for (size_t i = 0; !found && i < count; i++) {
        found = text_equal(shapes[i], shape);
        text_add(&known, ", ", "'%s'", shapes[i]);
    }
    return found || FAIL(error, "%s on %s has no shape '%s'; choose from %s", bench->name,
                         device->handle, shape, known);
}
