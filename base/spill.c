#include "base/spill.h"

#include "base/files.h"
#include "base/huge_pages.h"
#include "base/sizes.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* The kernel's cache gets only a few such pieces, or it would be timed in place of the disk. */
#define PIECE (32 * MIB)

bool spill_folder_is_writable(struct error *error) {
    return access(scratch_folder(), W_OK | X_OK) == 0 ||
           FAIL(error, "cannot write to the scratch folder %s: %s; " SPILL_FAILURE,
                scratch_folder(), strerror(errno));
}

size_t spill_disk_room(void) {
    struct statvfs disk;
    return statvfs(scratch_folder(), &disk) == 0 ? disk.f_bavail / 10 * 9 * disk.f_frsize : 0;
}

size_t spill_memory_room(size_t available) {
    return available / 4 * 3;
}

static bool fail(const struct spill *spill, int cause, struct error *error) {
    return FAIL(error, "cannot keep %s in %s: %s; " SPILL_FAILURE,
                text_bytes((double)spill->file_bytes), scratch_folder(), strerror(cause));
}

bool spill_open(struct spill *spill, size_t bytes, size_t most_in_memory, struct error *error) {
    const size_t in_memory = size_min(bytes, most_in_memory);
    *spill = (struct spill){bytes - in_memory, in_memory, -1};
    if (in_memory > 0 && !(spill->memory = huge_calloc(1, in_memory)))
        return FAIL(error, "cannot allocate %s", text_bytes((double)in_memory));
    if (spill->file_bytes == 0)
        return true;
    char *path = strdup(path_join(scratch_folder(), "archbench-XXXXXX"));
    spill->file = path ? mkostemp(path, O_CLOEXEC) : -1;
    const int cause = spill->file < 0 || unlink(path) != 0
                          ? errno
                          : posix_fallocate(spill->file, 0, (off_t)spill->file_bytes);
    free(path);
    return cause == 0 || fail(spill, cause, error);
}

void spill_close(struct spill *spill) {
    if (spill->file_bytes > 0 && spill->file >= 0)
        close(spill->file);
    free(spill->memory);
    *spill = (struct spill){0};
}

/* One thread is slower than a card's link. */
static void copy(char *to, const char *from, size_t bytes) {
#pragma omp parallel for if (bytes > MIB)
    for (size_t first = 0; first < bytes; first += MIB / 4)
        memcpy(to + first, from + first, size_min(bytes - first, MIB / 4));
}

static void write_behind(int file, size_t piece) {
    sync_file_range(file, (off_t)(piece * PIECE), PIECE, SYNC_FILE_RANGE_WRITE);
    if (piece < 2)
        return;
    sync_file_range(file, (off_t)((piece - 2) * PIECE), PIECE,
                    SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE |
                        SYNC_FILE_RANGE_WAIT_AFTER);
    posix_fadvise(file, (off_t)((piece - 2) * PIECE), PIECE, POSIX_FADV_DONTNEED);
}

bool spill_write(const struct spill *spill, size_t offset, const void *data, size_t bytes,
                 struct error *error) {
    const size_t end = offset + bytes;
    size_t at = offset;
    while (at < size_min(end, spill->file_bytes)) {
        const size_t length = size_min(size_min(end, spill->file_bytes) - at, PIECE - at % PIECE);
        const ssize_t done =
            pwrite(spill->file, (const char *)data + (at - offset), length, (off_t)at);
        if (done <= 0)
            return fail(spill, done < 0 ? errno : ENOSPC, error);
        at += (size_t)done;
        if (at % PIECE == 0)
            write_behind(spill->file, at / PIECE - 1);
    }
    if (at < end)
        copy(spill->memory + (at - spill->file_bytes), (const char *)data + (at - offset),
             end - at);
    return true;
}

/* A piece has been read to its start. The kernel reads ahead only so much for each call. */
static void read_ahead(int file, size_t piece) {
    for (size_t at = 0; piece >= 2 && at < PIECE; at += 128 * KIB)
        posix_fadvise(file, (off_t)((piece - 2) * PIECE + at), 128 * KIB, POSIX_FADV_WILLNEED);
    posix_fadvise(file, (off_t)(piece * PIECE), PIECE, POSIX_FADV_DONTNEED);
}

bool spill_read(const struct spill *spill, size_t offset, void *data, size_t bytes,
                struct error *error) {
    size_t end = offset + bytes;
    const size_t border = size_max(offset, spill->file_bytes);
    if (border < end)
        copy((char *)data + (border - offset), spill->memory + (border - spill->file_bytes),
             end - border);
    for (end = size_min(end, border); end > offset;) {
        const size_t at = size_max((end - 1) / PIECE * PIECE, offset);
        const ssize_t done = pread(spill->file, (char *)data + (at - offset), end - at, (off_t)at);
        if (done != (ssize_t)(end - at))
            return fail(spill, done < 0 ? errno : EIO, error);
        if (at % PIECE == 0)
            read_ahead(spill->file, at / PIECE);
        end = at;
    }
    return true;
}
