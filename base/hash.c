#include "base/hash.h"

#include <xxhash.h>

struct short_text hash_text(const void *data, size_t bytes) {
    struct short_text result;
    TEXT_SET(result.text, "%016llx", (unsigned long long)XXH3_64bits(data, bytes));
    return result;
}
