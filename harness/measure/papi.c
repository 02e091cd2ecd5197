#include "harness/measure/papi.h"

#include "base/library.h"
#include "base/sizes.h"
#include "base/text.h"

#include <pthread.h>
#include <stdlib.h>

/* Declared here, so that the build needs no PAPI. Failures are negative. */
static struct {
    int (*init)(int version);
    int (*init_threads)(unsigned long (*identify)(void));
    int (*create)(int *set);
    int (*add)(int set, const char *event);
    int (*assign)(int set, int component);
    int (*set_option)(int option, void *value);
    int (*start)(int set);
    int (*stop)(int set, long long *counts);
    int (*empty)(int set);
    int (*destroy)(int *set);
    char *(*explain)(int code);
} papi;

static const struct library_symbol symbols[] = {
    {"PAPI_library_init", &papi.init},
    {"PAPI_thread_init", &papi.init_threads},
    {"PAPI_create_eventset", &papi.create},
    {"PAPI_add_named_event", &papi.add},
    {"PAPI_assign_eventset_component", &papi.assign},
    {"PAPI_set_opt", &papi.set_option},
    {"PAPI_start", &papi.start},
    {"PAPI_stop", &papi.stop},
    {"PAPI_cleanup_eventset", &papi.empty},
    {"PAPI_destroy_eventset", &papi.destroy},
    {"PAPI_strerror", &papi.explain},
};

enum { NEWEST_MAJOR = 9, OLDEST_MAJOR = 5, MINORS = 10, WRONG_VERSION = -1, NO_SET = -1 };

/* From 6 on, each minor version has a file name of its own. */
static bool load_any(struct error *error) {
    const char *chosen = getenv("ARCHBENCH_PAPI");
    if (chosen && *chosen)
        return library_load(chosen, symbols, COUNT_OF(symbols), error);
    bool loaded = library_load("libpapi.so", symbols, COUNT_OF(symbols), error);
    for (int version = NEWEST_MAJOR * MINORS; !loaded && version >= OLDEST_MAJOR * MINORS;
         version--) {
        loaded = library_load(text_format("libpapi.so.%d.%d", version / MINORS, version % MINORS),
                              symbols, COUNT_OF(symbols), error);
    }
    return loaded || library_load("libpapi.so.5", symbols, COUNT_OF(symbols), error) ||
           FAIL(error, "PAPI is not installed; install libpapi-dev (apt) or papi-libs (dnf)");
}

static bool succeeded(int code, struct error *error) {
    const char *cause = code < 0 ? papi.explain(code) : NULL;
    return code >= 0 || FAIL(error, "%s", cause ? cause : "unknown error");
}

static unsigned long identify_thread(void) {
    return (unsigned long)pthread_self();
}

bool papi_load(const char **library, struct error *error) {
    if (!load_any(error))
        return false;
    if (library)
        *library = library_path_of(&papi.init);
    /* It starts only if it is told its own version. */
    int code = WRONG_VERSION;
    for (int version = NEWEST_MAJOR * MINORS;
         code == WRONG_VERSION && version >= OLDEST_MAJOR * MINORS; version--)
        code = papi.init((version / MINORS) << 24 | (version % MINORS) << 16);
    if (succeeded(code, error) && succeeded(papi.init_threads(identify_thread), error))
        return true;
    error_prefix(error, "PAPI cannot start");
    return false;
}

static void discard(int set) {
    papi.empty(set);
    papi.destroy(&set);
}

static bool inherit(int set, struct error *error) {
    enum { PROCESSOR_COMPONENT = 0, INHERIT = 28, UNION_WORDS = 64 };
    int option[UNION_WORDS] = {set, true};
    return succeeded(papi.assign(set, PROCESSOR_COMPONENT), error) &&
           succeeded(papi.set_option(INHERIT, option), error);
}

int papi_start(const char *const *events, size_t count, bool with_children, struct error *error) {
    int set = NO_SET;
    if (!succeeded(papi.create(&set), error))
        return NO_SET;
    bool added = !with_children || inherit(set, error);
    for (size_t i = 0; added && i < count; i++)
        added = succeeded(papi.add(set, events[i]), error);
    if (added && succeeded(papi.start(set), error))
        return set;
    discard(set);
    return NO_SET;
}

bool papi_stop(int set, long long *counts, struct error *error) {
    const bool stopped = succeeded(papi.stop(set, counts), error);
    discard(set);
    return stopped;
}
