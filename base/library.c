#include "base/library.h"

#include "base/sizes.h"
#include "base/text.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

bool library_load(const char *file, const struct library_symbol *symbols, size_t count,
                  struct error *error) {
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return FAIL(error, "%s", dlerror());
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address)
            return FAIL(error, "%s is too old: it lacks %s", file, symbols[i].name);
        memcpy(symbols[i].slot, &address, sizeof address);
    }
    return true;
}

const char *library_path_of(const void *slot) {
    void *address = NULL;
    memcpy(&address, slot, sizeof address);
    Dl_info info;
    return dladdr(address, &info) ? path_resolved(info.dli_fname) : "";
}

const char *program_folder(void) {
    const char *path = path_resolved("/proc/self/exe");
    return text_format("%.*s", (int)(path_base_name(path) - path - 1), path);
}

const char *shipped_folder(const char *name) {
    const char *own = program_folder();
    /* Beside any other folder than bin/, a folder of that name is somebody else's. */
    const bool is_in_bin = text_equal(path_base_name(own), "bin");
    const char *const places[] = {"../share/archbench", is_in_bin ? ".." : "."};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *folder = path_join(path_join(own, places[i]), name);
        if (access(folder, F_OK) == 0)
            return path_resolved(folder);
    }
    return NULL;
}
