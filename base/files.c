#include "base/files.h"

#include "base/sizes.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_join(const char *folder, const char *name) {
    return text_format("%s/%s", folder, name);
}

const char *path_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void file_view_cut(struct file_view *view, size_t bytes) {
    view->size = size_min(view->size, bytes);
    if (view->pipe)
        fclose(view->pipe);
    view->pipe = NULL;
}

static bool grow(struct file_view *view) {
    const size_t capacity = size_max(MIB, 2 * view->capacity);
    void *data = realloc((void *)view->data, capacity);
    if (data) {
        view->data = data;
        view->capacity = capacity;
    }
    return data != NULL;
}

bool file_view_reach(struct file_view *view, size_t bytes, struct error *error) {
    while (view->pipe && view->size < bytes) {
        if (view->size == view->capacity && !grow(view))
            return FAIL(error, "is too long for the memory; use a part of it");
        view->size += fread((unsigned char *)view->data + view->size, 1,
                            size_min(view->capacity, bytes) - view->size, view->pipe);
        if (ferror(view->pipe))
            return FAIL(error, "cannot be read: %s", strerror(errno));
        if (feof(view->pipe))
            file_view_cut(view, view->size);
    }
    return true;
}

static bool begin(struct file_view *view, struct error *error) {
    struct stat status;
    if (fstat(fileno(view->pipe), &status) != 0)
        return FAIL(error, "%s", strerror(errno));
    if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) {
        if (!file_view_reach(view, 16, error))
            return false;
    } else if (!S_ISREG(status.st_mode)) {
        return FAIL(error, "is a %s; name a file", S_ISDIR(status.st_mode) ? "folder" : "device");
    } else if (status.st_size > 0) {
        const size_t size = (size_t)status.st_size;
        void *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fileno(view->pipe), 0);
        if (data == MAP_FAILED)
            return FAIL(error, "cannot be read: %s", strerror(errno));
        fclose(view->pipe);
        *view = (struct file_view){data, size, size, .mapped = true};
    }
    return view->size > 0 || FAIL(error, "is empty; copy or export it again");
}

static bool open_view(const char *path, size_t bytes, struct file_view *view, struct error *error) {
    *view = (struct file_view){.pipe = text_equal(path, "-") ? fdopen(dup(STDIN_FILENO), "r")
                                                             : fopen(path, "re")};
    if (!view->pipe)
        return FAIL(error, "%s: %s; check the path", path, strerror(errno));
    if (begin(view, error) && file_view_reach(view, bytes, error))
        return true;
    file_view_close(view);
    error_prefix(error, path);
    return false;
}

bool file_view_open(const char *path, struct file_view *view, struct error *error) {
    return open_view(path, SIZE_MAX, view, error);
}

bool file_view_begin(const char *path, struct file_view *view, struct error *error) {
    return open_view(path, 0, view, error);
}

void file_view_close(struct file_view *view) {
    file_view_cut(view, 0);
    if (view->mapped)
        munmap((void *)view->data, view->capacity);
    else
        free((void *)view->data);
    *view = (struct file_view){0};
}

/* The caller frees it. */
static char *read_value(const char *path, const char *key) {
    FILE *file = fopen(path, "re");
    char *line = NULL;
    char *value = NULL;
    for (size_t capacity = 0; file && !value && getline(&line, &capacity, file) >= 0;) {
        const char *rest = line + strlen(key);
        if (text_starts_with(line, key))
            value = g_strstrip(g_strdup(*key ? rest + strspn(rest, " \t:=") : rest));
    }
    free(line);
    if (file)
        fclose(file);
    return value;
}

const char *file_value(const char *path, const char *key) {
    g_autofree char *value = read_value(path, key);
    return value ? text_copy(value) : NULL;
}

const char *file_first_line(const char *path) {
    return file_value(path, "");
}

double file_number(const char *path, const char *key) {
    g_autofree char *value = read_value(path, key);
    char *end = value;
    const double number = value ? strtod(value, &end) : NAN;
    return end == value ? NAN : number;
}

FILE *file_create(const char *path, struct error *error) {
    FILE *file = fopen(path, "wbe");
    if (!file)
        error_set(error, "cannot write %s: %s", path, strerror(errno));
    return file;
}

bool file_close(FILE *file, const char *path, struct error *error) {
    const bool written = !ferror(file);
    if (fclose(file) != 0 || !written)
        return FAIL(error, "cannot write %s: %s", path, strerror(errno));
    return true;
}

bool file_replace(const char *path, const char *text, struct error *error) {
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, text, -1, &cause) || FAIL(error, "%s", cause->message);
}

bool folder_create(const char *path, struct error *error) {
    return g_mkdir_with_parents(path, 0777) == 0 ||
           FAIL(error, "cannot create %s: %s", path, strerror(errno));
}

const char *folder_create_temporary(const char *name, struct error *error) {
    g_autoptr(GError) cause = NULL;
    g_autofree char *path = g_dir_make_tmp(text_format("%s-XXXXXX", name), &cause);
    if (!path)
        error_set(error, "%s", cause->message);
    return path ? text_copy(path) : NULL;
}

const char *path_resolved(const char *path) {
    g_autofree char *real = realpath(path, NULL);
    return text_copy(real ? real : path);
}

const char *scratch_folder(void) {
    return text_is_set(getenv("TMPDIR")) ? getenv("TMPDIR") : "/var/tmp";
}
