#include "suite/run/benchmark_json.h"

#include "base/files.h"
#include "base/sizes.h"
#include "base/text.h"

#include <jansson.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

/* Jansson gives NULL for a NaN, and for text that is not UTF-8, and so leaves the key out. */
static void set(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, value);
}

static json_t *context_of(const struct stored_run *run) {
    json_t *context = json_pack(
        "{s:s, s:I, s:i, s:b, s:[], s:s, s:i}", "executable", "archbench", "num_cpus",
        (json_int_t)fmax(stored_fact_number(run, "cpu.hardware_threads"), 1), "mhz_per_cpu", 0,
        "cpu_scaling_enabled",
        *stored_fact(run, "governor") && !text_equal(stored_fact(run, "governor"), "performance"),
        "caches", "library_build_type", "release", "json_schema_version", 1);
    const char *date = text_format("%.19s+00:00", run->started);
    set(context, "date", json_string(date));
    set(context, "host_name", json_string(stored_fact(run, "host")));
    set(context, "label", json_string(stored_fact(run, "label")));
    set(context, "commit", json_string(stored_fact(run, "commit")));
    return context;
}

static const char *name_of(const struct stored_row *row) {
    if (row->file == RUN_CEILINGS)
        return text_format("ceilings/%s/%s", row->name, row->device);
    const char *name = text_format("%s/%s/%s/%s", row->name, row->device, row->variant,
                                   text_equal(row->size, "custom") ? row->parameters : row->size);
    if (text_equal(row->sweep, "threads"))
        text_add(&name, "/", "threads:%.0f", row->threads);
    if (row->ranks > 1)
        text_add(&name, "/", "ranks:%.0f", row->ranks);
    return name;
}

static json_t *benchmark_of(const struct stored_row *row, size_t index) {
    const char *name = name_of(row);
    json_t *entry = json_pack("{s:s, s:I, s:i, s:s, s:s, s:i, s:i, s:I}", "name", name,
                              "family_index", (json_int_t)index, "per_family_instance_index", 0,
                              "run_name", name, "run_type", "iteration", "repetitions", 1,
                              "repetition_index", 0, "threads", (json_int_t)fmax(row->threads, 1));
    const bool skipped = row->status == STATUS_SKIPPED;
    if (!row->ok) {
        set(entry, skipped ? "skipped" : "error_occurred", json_true());
        set(entry, skipped ? "skip_message" : "error_message", json_string(row->reason));
        return entry;
    }
    /* There is one clock, and some readers want both. */
    const bool is_ceiling = row->file == RUN_CEILINGS;
    const double seconds = is_ceiling ? row->work / row->rate : row->seconds;
    set(entry, "iterations", json_integer((json_int_t)row->samples));
    set(entry, "real_time", json_real(1e9 * seconds));
    set(entry, "cpu_time", json_real(1e9 * seconds));
    set(entry, "time_unit", json_string("ns"));
    set(entry, "items_per_second", json_real(row->rate));
    set(entry, "bytes_per_second",
        json_real(text_equal(row->unit, "B/s") ? row->rate : row->bytes / seconds));
    set(entry, "label",
        json_string(text_format("%s%s", row->device_name,
                                row_has(row, FLAG_UNCHECKED) ? ", unchecked" : "")));
    return entry;
}

bool benchmark_json_write(const struct stored_run *run, const char *path, struct error *error) {
    json_t *benchmarks = json_array();
    FOR_EVERY_ROW (row, run) {
        if (row->file == RUN_RESULTS || row->file == RUN_CEILINGS)
            json_array_append_new(benchmarks, benchmark_of(row, json_array_size(benchmarks)));
    }
    json_t *root = json_pack("{s:o, s:o}", "context", context_of(run), "benchmarks", benchmarks);
    FILE *file =
        root || FAIL(error, "out of memory for %s", path) ? file_create(path, error) : NULL;
    if (file) {
        json_dumpf(root, file, JSON_INDENT(2));
        fputc('\n', file);
    }
    json_decref(root);
    return file && file_close(file, path, error);
}

/* By its start alone, since a run may have been cut short while it wrote the file. */
bool benchmark_json_may_replace(const char *path) {
    static const char start[] = "{\n  \"context\"";
    struct stat status;
    struct file_view view = {0};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return true;
    const bool is_own = file_view_open(path, &view, &(struct error){""}) &&
                        memcmp(view.data, start, size_min(view.size, strlen(start))) == 0;
    file_view_close(&view);
    return is_own;
}
