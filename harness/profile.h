/* Where one job's time goes, by the device's own clock. It comes from an extra, untimed job. */
#pragma once

#include "harness/rig.h"

enum { MAX_PROFILE_ENTRIES = 40 };

struct profile {
    size_t count;
    struct profile_entry {
        char name[48]; /* a kernel, "upload" or "download" */
        size_t calls;
        double seconds;
    } entries[MAX_PROFILE_ENTRIES];
};

void profile_job(struct rig *rig, struct profile *profile);
