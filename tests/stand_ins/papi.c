/* A PAPI for a CPU with two counters. Each thread counts 1000 cycles and 2500 instructions in a
 * pass, and 7 of anything else. As in a virtual machine, PAPI_TLB_DM can be added but does not
 * start. With $PAPI_CRASHES, the second process to start it crashes. */
#include "tests/stand_ins/exported.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { INVALID = -1, NO_SUCH_EVENT = -7, CONFLICT = -8, INHERIT = 28, VERSION = 6 << 24 };

static _Thread_local struct {
    int count;
    long long values[2];
    int refuses;
} set;

EXPORTED(int, PAPI_library_init, int version) {
    if (version == VERSION && getenv("PAPI_CRASHES") && mkdir("papi-was-started", 0777) != 0)
        raise(SIGKILL);
    return version == VERSION ? version : INVALID;
}

EXPORTED(int, PAPI_thread_init, unsigned long (*identify)(void)) {
    return identify ? 0 : INVALID;
}

EXPORTED(int, PAPI_create_eventset, int *handle) {
    *handle = 0;
    return set.count == 0 ? 0 : INVALID;
}

EXPORTED(int, PAPI_add_named_event, int handle, const char *event) {
    if (handle != 0 || strncmp(event, "PAPI_", strlen("PAPI_")) != 0)
        return NO_SUCH_EVENT;
    if (set.count == 2)
        return CONFLICT;
    set.refuses |= strcmp(event, "PAPI_TLB_DM") == 0;
    set.values[set.count++] = strcmp(event, "PAPI_TOT_CYC") == 0   ? 1000
                              : strcmp(event, "PAPI_TOT_INS") == 0 ? 2500
                                                                   : 7;
    return 0;
}

EXPORTED(int, PAPI_assign_eventset_component, int handle, int component) {
    return handle != 0 || component != 0 ? INVALID : 0;
}

EXPORTED(int, PAPI_set_opt, int option, const int *value) {
    return option != INHERIT || value[1] != 1 ? INVALID : 0;
}

EXPORTED(int, PAPI_start, int handle) {
    return handle != 0 || set.refuses ? NO_SUCH_EVENT : 0;
}

EXPORTED(int, PAPI_stop, int handle, long long *counts) {
    memcpy(counts, set.values, (size_t)set.count * sizeof *counts);
    return handle;
}

EXPORTED(int, PAPI_cleanup_eventset, int handle) {
    set.count = set.refuses = 0;
    return handle;
}

EXPORTED(int, PAPI_destroy_eventset, int *handle) {
    *handle = -1;
    return 0;
}

EXPORTED(const char *, PAPI_strerror, int code) {
    return code == NO_SUCH_EVENT ? "Event does not exist" : "No counter is free";
}
