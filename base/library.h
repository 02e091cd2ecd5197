/* Vendor libraries are loaded at run time, so that one binary starts on any machine. */
#pragma once

#include "base/error.h"
#include "base/files.h"

#include <stddef.h>

struct library_symbol {
    const char *name;
    void *slot; /* the address of the function pointer to fill */
};

/* Loads a library for the life of the process and fills every slot, or fails. */
bool library_load(const char *file, const struct library_symbol *symbols, size_t count,
                  struct error *error);

/* The file that a loaded function came from, links resolved. `slot` is as above. */
const char *library_path_of(const void *slot);

/* The folder of the running program. */
const char *program_folder(void);

/* A folder that comes with the program: in a build, in the bundle, or installed. Or NULL. */
const char *shipped_folder(const char *name);
