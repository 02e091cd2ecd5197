#include "base/library.h"

#include "base/text.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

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

struct path library_path_of(const void *slot) {
    void *address = NULL;
    memcpy(&address, slot, sizeof address);
    struct path path = {""};
    Dl_info info;
    if (dladdr(address, &info) && !realpath(info.dli_fname, path.text))
        TEXT_SET(path.text, "%s", info.dli_fname);
    return path;
}

struct path program_folder(void) {
    struct path path;
    char *slash = realpath("/proc/self/exe", path.text) ? strrchr(path.text, '/') : NULL;
    if (!slash)
        return (struct path){"."};
    *slash = '\0';
    return path;
}
