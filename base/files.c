#include "base/files.h"

#include "base/sizes.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct path path_join(const char *folder, const char *name) {
    struct path path;
    if (strlen(folder) + strlen(name) + 2 > sizeof path.text) {
        memset(path.text, '_', NAME_MAX + 1);
        path.text[NAME_MAX + 1] = '\0';
    } else {
        TEXT_SET(path.text, "%s/%s", folder, name);
    }
    return path;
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

bool file_find_value(const char *path, const char *key, char *value, size_t size) {
    value[0] = '\0';
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char *line = NULL;
    size_t capacity = 0;
    bool found = false;
    while (!found && getline(&line, &capacity, file) >= 0)
        found = text_starts_with(line, key);
    if (found) {
        const char *rest = line + strlen(key);
        text_set(value, size, "%s", *key ? rest + strspn(rest, " \t:=") : rest);
        text_trim(value);
    }
    free(line);
    fclose(file);
    return found;
}

bool file_first_line(const char *path, char *line, size_t size) {
    return file_find_value(path, "", line, size);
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
    /* A cluster's nodes share folders, and often their process numbers. */
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    char draft[PATH_MAX + 128];
    TEXT_SET(draft, "%s.%s.%ld", path, path_base_name(host), (long)getpid());
    FILE *file = file_create(draft, error);
    if (!file)
        return false;
    fputs(text, file);
    bool written = file_close(file, draft, error);
    if (written && rename(draft, path) != 0)
        written = FAIL(error, "cannot write %s: %s", path, strerror(errno));
    if (!written)
        unlink(draft);
    return written;
}

bool folder_create(const char *path, struct error *error) {
    struct path part = path_join(path, "");
    for (char *slash = strchr(part.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(part.text, 0777) != 0 && errno != EEXIST)
            return FAIL(error, "cannot create %s: %s", part.text, strerror(errno));
        *slash = '/';
    }
    struct stat status;
    if (stat(path, &status) != 0)
        return FAIL(error, "cannot create %s: %s", path, strerror(errno));
    return S_ISDIR(status.st_mode) || FAIL(error, "%s is not a folder", path);
}
