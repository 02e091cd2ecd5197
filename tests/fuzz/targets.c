/* libFuzzer's entry to each parser, the way a user's file reaches it. $TARGET names one. */
#include "base/sizes.h"
#include "harness/record/tables.h"
#include "suite/health/hosts.h"
#include "suite/tender/machines.h"
#include "suite/tender/rules.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* `input` is the file unless a key of --set takes it. */
static void define(const char *name, const char *path, const char *key, const char *first,
                   const char *second) {
    const char *file = text_format("%s=%s", key, path);
    const struct request request = {case_named(name), SIZE_TINY, *key ? NULL : path,
                                    (const char *const[]){file, first, second}, 3};
    struct problem problem;
    if (problem_define(&request, &problem, &(struct error){""}))
        problem_release(&problem);
}

static void seismic(const char *path) {
    define("cmp", path, "", "dt=0.004", "");
}

static void array(const char *path) {
    define("heat", path, "", "", "");
}

static void video(const char *path) {
    define("mjpeg", path, "", "", "");
}

static void capture(const char *path) {
    define("jitter", path, "", "interval=1e-9", "");
}

static void model(const char *path) {
    define("rtm-shot", path, "", "spacing=10", "nx=4");
}

static void room(const char *path) {
    define("acoustics", path, "room", "", "");
}

static void sheet(const char *path) {
    struct parts parts = {0};
    struct machines read = {0};
    struct error error;
    if (parts_read(&parts, &error))
        machines_read(path, &parts, &(const char *){""}, &read, &error);
    free(read.items);
    free(parts.items);
}

static void table(const char *path) {
    struct csv_table read;
    if (stored_table_read("", path, "case device", &read, &(struct error){""}))
        csv_free(&read);
}

static void rules(const char *path) {
    struct rules read;
    rules_read(path, &read, &(struct error){""});
}

static void hosts(const char *path) {
    struct hosts read = {0};
    hosts_read(path, &read, &(struct error){""});
    free(read.items);
}

#define TARGET(name)                                                                               \
    { #name, name }
static const struct target {
    const char *name;
    void (*read)(const char *path);
} targets[] = {TARGET(seismic), TARGET(array), TARGET(video), TARGET(capture), TARGET(model),
               TARGET(room),    TARGET(sheet), TARGET(table), TARGET(rules),   TARGET(hosts)};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *name = getenv("TARGET");
    size_t place = 0;
    while (place < COUNT_OF(targets) && !(name && text_equal(name, targets[place].name)))
        place++;
    const int file = memfd_create("input", 0);
    if (place == COUNT_OF(targets) || write(file, data, size) != (ssize_t)size)
        abort();
    const char *path = text_format("/proc/self/fd/%d", file);
    targets[place].read(path);
    close(file);
    return 0;
}
