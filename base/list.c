#include "base/list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_exit(void *memory) {
    if (!memory) {
        fputs("archbench: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

/* The room is the next power of two, so it need not be kept. */
void *list_grown(void *items, size_t count, size_t item_bytes) {
    if (!items || (count & (count - 1)) == 0)
        items = or_exit(reallocarray(items, count ? 2 * count : 1, item_bytes));
    memset((char *)items + count * item_bytes, 0, item_bytes);
    return items;
}

void *list_of(size_t count, size_t item_bytes) {
    return or_exit(calloc(count + 1, item_bytes));
}
