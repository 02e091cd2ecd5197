/* Room for more bytes than a device holds: the host's memory, and then a file under $TMPDIR or
 * /var/tmp. The file has no name, so it goes with the process. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* The first bytes are in the file. Zeroed, it is empty. */
struct spill {
    size_t file_bytes, memory_bytes;
    int file;
    char *memory;
};

/* Every failure of the file says this. */
#define SPILL_FAILURE "set TMPDIR to a folder with room"

bool spill_folder_is_writable(struct error *error);

/* What a spill may take of that folder's free space, and of so much available memory. */
size_t spill_disk_room(void);
size_t spill_memory_room(size_t available);

/* Takes all of its room at once, so a full disk shows here. Close it in any case. */
bool spill_open(struct spill *spill, size_t bytes, size_t most_in_memory, struct error *error);
void spill_close(struct spill *spill);

/* The disk works on while the caller does, if writes go forward and reads backward. */
bool spill_write(const struct spill *spill, size_t offset, const void *data, size_t bytes,
                 struct error *error);
bool spill_read(const struct spill *spill, size_t offset, void *data, size_t bytes,
                struct error *error);
