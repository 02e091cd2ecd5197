/* Paths, whole files and folders. Every error names the file. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdio.h>

const char *path_join(const char *folder, const char *name);
const char *path_base_name(const char *path);

/* With its links followed, if it exists. */
const char *path_resolved(const char *path);

/* A file's bytes, read-only: mapped, or read into memory if it is a pipe. Never empty. The path
 * "-" is standard input. */
struct file_view {
    const unsigned char *data;
    size_t size;
    size_t capacity;
    bool mapped;
    FILE *pipe; /* while it has more */
};

bool file_view_open(const char *path, struct file_view *view, struct error *error);

/* For files that may be far longer than what is needed. A pipe is read only as far as it is
 * reached for, which may move `data`; `size` then stays below `bytes` only at the file's end. */
bool file_view_begin(const char *path, struct file_view *view, struct error *error);
bool file_view_reach(struct file_view *view, size_t bytes, struct error *error);
void file_view_cut(struct file_view *view, size_t bytes);

void file_view_close(struct file_view *view);

/* The trimmed rest of the first line that starts with `key`, as in /proc/meminfo; or NULL. */
const char *file_value(const char *path, const char *key);

/* The trimmed first line of a small file, such as those in /sys; or NULL. */
const char *file_first_line(const char *path);

/* The number that such a line holds, for files that are read over and over; or NaN. */
double file_number(const char *path, const char *key);

FILE *file_create(const char *path, struct error *error);

/* Closes the file and reports any write that failed since it was opened. */
bool file_close(FILE *file, const char *path, struct error *error);

/* Writes the file under another name first, so that a reader sees all of it or none. */
bool file_replace(const char *path, const char *text, struct error *error);

/* Like `mkdir -p`. */
bool folder_create(const char *path, struct error *error);

/* For large files: $TMPDIR, or else /var/tmp, since /tmp is often memory. */
const char *scratch_folder(void);

/* A new one under $TMPDIR, whose name starts so; or NULL. */
const char *folder_create_temporary(const char *name, struct error *error);
