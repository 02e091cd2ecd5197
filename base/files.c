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

static bool read_stream(int descriptor, struct file_view *view) {
    unsigned char *data = NULL;
    size_t capacity = 0;
    for (;;) {
        if (view->size == capacity) {
            capacity = size_max(MIB, 2 * capacity);
            data = realloc(data, capacity);
            if (!data)
                return false;
            view->data = data;
        }
        const ssize_t count = read(descriptor, data + view->size, capacity - view->size);
        if (count <= 0)
            return count == 0;
        view->size += (size_t)count;
    }
}

static bool map_file(int descriptor, size_t size, struct file_view *view) {
    void *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED)
        return false;
    *view = (struct file_view){.data = data, .size = size, .mapped = true};
    return true;
}

static bool load(int descriptor, struct file_view *view, struct error *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return FAIL(error, "%s", strerror(errno));
    bool loaded = true;
    if (S_ISFIFO(status.st_mode))
        loaded = read_stream(descriptor, view);
    else if (!S_ISREG(status.st_mode))
        return FAIL(error, "is a %s; name a file", S_ISDIR(status.st_mode) ? "folder" : "device");
    else if (status.st_size > 0)
        loaded = map_file(descriptor, (size_t)status.st_size, view);
    if (!loaded)
        return FAIL(error, "cannot be read: %s", strerror(errno));
    return view->size > 0 || FAIL(error, "is empty; copy or export it again");
}

bool file_view_open(const char *path, struct file_view *view, struct error *error) {
    *view = (struct file_view){0};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return FAIL(error, "%s: %s; check the path", path, strerror(errno));
    const bool loaded = load(descriptor, view, error);
    close(descriptor);
    if (!loaded) {
        file_view_close(view);
        error_prefix(error, path);
    }
    return loaded;
}

void file_view_close(struct file_view *view) {
    if (view->mapped)
        munmap((void *)view->data, view->size);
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
    char draft[PATH_MAX + 32];
    TEXT_SET(draft, "%s.%ld", path, (long)getpid());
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
