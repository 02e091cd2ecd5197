#include "base/huge_pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void *huge_calloc(size_t count, size_t bytes) {
    char *block = calloc(count, bytes);
    const size_t to_next_page = -(uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    if (block && count * bytes > to_next_page)
        madvise(block + to_next_page, count * bytes - to_next_page, MADV_HUGEPAGE);
    return block;
}
