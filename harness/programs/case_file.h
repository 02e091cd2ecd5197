/* Files of cases: a [name], then its lines of `key = value`. */
#pragma once

#include "harness/programs/program.h"

/* Each adds to `programs`, whose `items` the caller frees. */
bool case_file_read(const char *path, struct programs *programs, struct error *error);

/* The cases at the end of a text that has other lines before `start`. */
bool case_file_parse(const char *path, const char *text, size_t start, struct programs *programs,
                     struct error *error);

/* Where the first case of a text starts; or its length. */
size_t case_file_start(const char *text);

/* Those that come with archbench, read once. NULL on failure. */
const struct programs *shipped_programs(struct error *error);
