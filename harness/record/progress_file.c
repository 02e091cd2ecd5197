#include "harness/record/progress_file.h"

#include "base/csv.h"
#include "base/text.h"
#include "harness/record/run_folder.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool add_line(FILE *file, const char *key, const char *value) {
    struct csv_writer out = {file};
    csv_text(&out, "", key);
    csv_text(&out, "", value);
    csv_end_row(&out);
    return fflush(file) == 0 && !ferror(file);
}

bool progress_file_begin(FILE *file, const char *program_hash, const char *repeat) {
    return ftruncate(fileno(file), 0) == 0 && add_line(file, "key", "value") &&
           add_line(file, "program_hash", program_hash) && add_line(file, "repeat", repeat);
}

bool progress_file_add(FILE *file, const size_t *lines) {
    const char *counts = "";
    for (size_t i = 0; i < RUN_FILE_COUNT; i++)
        text_add(&counts, " ", "%zu", lines[i]);
    return add_line(file, "lines", counts);
}

/* Empty if the file is, or is not there. */
static struct file_view view_of(const char *folder, const char *name) {
    struct file_view view;
    file_view_open(path_join(folder, name), &view, &(struct error){""});
    return view;
}

static struct csv_extent extent_of(const struct file_view *view, size_t most) {
    return csv_whole_lines((const char *)view->data, view->size, most);
}

/* Without rows if there is none that is whole. */
static struct csv_table whole_lines_of(const char *folder, const char *name) {
    struct file_view view = view_of(folder, name);
    struct csv_table table = {0};
    const size_t bytes = extent_of(&view, SIZE_MAX).bytes;
    if (bytes > 0)
        csv_parse((const char *)view.data, bytes, ',', true, &table, &(struct error){""});
    file_view_close(&view);
    return table;
}

const char *progress_file_fact(const char *folder, const char *key) {
    const char *value = NULL;
    for (size_t i = 0; !value && i < 2; i++) {
        struct csv_table table =
            whole_lines_of(folder, i ? PROGRESS_FILE : run_files[RUN_MACHINE].name);
        for (size_t row = 0; !value && row < table.row_count; row++) {
            if (text_equal(csv_cell(&table, row, "key"), key))
                value = text_copy(csv_cell(&table, row, "value"));
        }
        csv_free(&table);
    }
    return value;
}

static bool cut(const char *folder, const char *name, size_t lines, bool keeps_the_rest,
                struct error *error) {
    struct file_view view = view_of(folder, name);
    const char *path = path_join(folder, name);
    const size_t kept = extent_of(&view, lines).bytes;
    const size_t whole = extent_of(&view, SIZE_MAX).bytes;
    bool done = true;
    if (keeps_the_rest && whole > kept) {
        const char *aside = path;
        text_add(&aside, ".", "dropped");
        FILE *file = fopen(aside, "ae");
        if (file)
            fwrite(view.data + kept, 1, whole - kept, file);
        done = file ? file_close(file, aside, error)
                    : FAIL(error, "cannot write %s: %s", aside, strerror(errno));
    }
    done = done && (kept == view.size || truncate(path, (off_t)kept) == 0 ||
                    FAIL(error, "cannot write %s: %s", path, strerror(errno)));
    file_view_close(&view);
    return done;
}

bool progress_file_rewind(const char *folder, struct error *error) {
    size_t present[RUN_FILE_COUNT];
    for (size_t i = 0; i < RUN_FILE_COUNT; i++) {
        struct file_view view = view_of(folder, run_files[i].name);
        present[i] = extent_of(&view, SIZE_MAX).lines;
        file_view_close(&view);
    }
    struct csv_table table = whole_lines_of(folder, PROGRESS_FILE);
    size_t lines[RUN_FILE_COUNT] = {0};
    size_t rows = table.row_count;
    for (; rows > 0; rows--) {
        char *next = (char *)csv_cell(&table, rows - 1, "value");
        bool reached = text_equal(csv_cell(&table, rows - 1, "key"), "lines");
        for (size_t i = 0; reached && i < RUN_FILE_COUNT; i++) {
            lines[i] = strtoul(next, &next, 10);
            reached = lines[i] <= present[i];
        }
        if (reached)
            break;
    }
    csv_free(&table);
    const bool loses_rows = present[RUN_RESULTS] > (rows ? lines[RUN_RESULTS] : 1) ||
                            present[RUN_TOGETHER] > (rows ? lines[RUN_TOGETHER] : 1) ||
                            present[RUN_SURVEY] > (rows ? lines[RUN_SURVEY] : 1);
    /* It goes first, so that it never promises more than the others hold. */
    bool done = rows == 0 || cut(folder, PROGRESS_FILE, rows + 1, false, error);
    for (size_t i = 0; done && i < RUN_FILE_COUNT; i++)
        done = cut(folder, run_files[i].name, rows ? lines[i] : 0, loses_rows, error);
    return done;
}
