#include "suite/run/out_folder.h"

#include "base/files.h"
#include "harness/machine/machine.h"
#include "harness/record/run_folder.h"

#include <errno.h>
#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *expand_host(const char *pattern) {
    g_auto(GStrv) parts = g_strsplit(pattern, "%h", -1);
    g_autofree char *path = g_strjoinv(machine_folder_name(), parts);
    return text_copy(path);
}

bool out_folder_is_free(const char *pattern, struct error *error) {
    for (size_t i = 0; pattern && i <= RUN_FILE_COUNT; i++) {
        const char *name = i < RUN_FILE_COUNT ? run_files[i].name : "run-1";
        if (access(path_join(expand_host(pattern), name), F_OK) == 0)
            return FAIL(error, "%s already holds a run (%s); give --out a new folder",
                        expand_host(pattern), name);
    }
    return true;
}

/* Runs that start in the same second get -2, -3 and so on. */
static bool create_default(const char *parent, const char **folder, struct error *error) {
    const char *root = getenv("ARCHBENCH_RESULTS");
    const char *host =
        parent ? parent : path_join(text_is_set(root) ? root : "results", machine_folder_name());
    if (!folder_create(host, error))
        return false;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *moment = g_date_time_format(now, "%Y%m%dT%H%M%SZ");
    for (int attempt = 1;; attempt++) {
        *folder = path_join(host, attempt > 1 ? text_format("%s-%d", moment, attempt) : moment);
        if (mkdir(*folder, 0777) == 0)
            return true;
        if (errno != EEXIST)
            return FAIL(error, "cannot create %s: %s", *folder, strerror(errno));
    }
}

bool out_folder_create(const char *pattern, const char *parent, const char **path,
                       struct error *error) {
    if (!out_folder_is_free(pattern, error))
        return false;
    *path = pattern ? expand_host(pattern) : NULL;
    return (pattern ? folder_create(*path, error) : create_default(parent, path, error)) ||
           advise_other_folder(error);
}
