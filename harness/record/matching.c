#include "harness/record/matching.h"

#include "base/list.h"
#include "base/sizes.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static bool same_api(const struct stored_device *a, const struct stored_device *b) {
    const size_t length = strcspn(a->handle, "0123456789");
    return length == strcspn(b->handle, "0123456789") && strncmp(a->handle, b->handle, length) == 0;
}

static const struct stored_device *with_same_uuid(const struct stored_device *device,
                                                  const struct stored_run *run) {
    for (size_t i = 0; text_starts_with(device->id, "GPU-") && i < run->devices.count; i++) {
        const struct stored_device *other = &run->devices.items[i];
        if (same_api(device, other) && text_equal(device->id, other->id))
            return other;
    }
    return NULL;
}

/* PoCL's name for the host changes with its compiler. */
static bool are_alike(const struct stored_run *from, const struct stored_device *a,
                      const struct stored_run *to, const struct stored_device *b) {
    return same_api(a, b) &&
           (text_equal(a->name, b->name) ||
            (text_equal(a->id, "cpu") && text_equal(b->id, "cpu") &&
             text_starts_with(a->name, "pthread") &&
             text_equal(stored_fact(from, "cpu.name"), stored_fact(to, "cpu.name"))));
}

const struct stored_device *device_match(const struct stored_run *from, const char *handle,
                                         const struct stored_run *to) {
    const struct stored_device *device = stored_device(from, handle);
    if (!device || with_same_uuid(device, to))
        return device ? with_same_uuid(device, to) : NULL;
    size_t place = 0;
    for (const struct stored_device *other = from->devices.items; other < device; other++)
        place += same_api(device, other) && text_equal(device->name, other->name) &&
                 !with_same_uuid(other, to);
    FOR_EACH (other, to->devices) {
        if (are_alike(from, device, to, other) && !with_same_uuid(other, from) && place-- == 0)
            return other;
    }
    return NULL;
}

static struct stored_rows rows_like(const struct stored_row *row, const struct stored_run *run) {
    return row->file == RUN_RESULTS    ? run->results
           : row->file == RUN_CEILINGS ? run->ceilings
                                       : run->together;
}

static bool same_point(const struct stored_row *a, const struct stored_row *b) {
    const bool swept = text_equal(a->sweep, "threads");
    return a->ranks == b->ranks && swept == text_equal(b->sweep, "threads") &&
           (!swept || a->threads == b->threads);
}

/* A link's name holds a device's number too. */
static bool same_ceiling(const struct stored_row *a, const struct stored_row *b) {
    static const char link[] = "from-";
    if (!text_starts_with(a->name, link) || !text_starts_with(b->name, link))
        return text_equal(a->name, b->name);
    const struct stored_device *sender = device_match(a->run, a->name + strlen(link), b->run);
    return sender && text_equal(sender->handle, b->name + strlen(link));
}

const struct stored_row *row_match(const struct stored_row *row, const struct stored_run *to) {
    const struct stored_device *device = device_match(row->run, row->device, to);
    FOR_EACH (other, rows_like(row, to)) {
        if (device && text_equal(other->device, device->handle) &&
            (row->file == RUN_CEILINGS
                 ? same_ceiling(row, other)
                 : rows_share_problem(row, other) && text_equal(row->variant, other->variant) &&
                       same_point(row, other)))
            return other;
    }
    return NULL;
}

static const char *number_text(double value) {
    return isnan(value) ? "" : text_exact(value);
}

void explain_no_match(const struct stored_row *row, const struct stored_run *to, const char *other,
                      struct error *why) {

    const struct stored_device *device = device_match(row->run, row->device, to);
    if (!device) {
        error_set(why, "%s has no row of that device (%s)", other, row->device_name);
        return;
    }
    error_set(why, "%s has no such %s on that device", other,
              row->file == RUN_CEILINGS ? "ceiling" : "case");
    size_t most_alike = 0;
    FOR_EACH (near, rows_like(row, to)) {
        if (!text_equal(near->name, row->name) || !text_equal(near->device, device->handle))
            continue;
        const char *const keys[][3] = {
            {"variant", near->variant, row->variant},
            {"case_version", number_text(near->case_version), number_text(row->case_version)},
            {"input", near->input, row->input},
            {"size", near->size, row->size},
            {"parameters", near->parameters, row->parameters},
            {"ranks", number_text(near->ranks), number_text(row->ranks)},
            {"threads", number_text(near->threads), number_text(row->threads)}};
        size_t alike = 0;
        while (alike + 1 < COUNT_OF(keys) && text_equal(keys[alike][1], keys[alike][2]))
            alike++;
        if (alike >= most_alike)
            error_set(why, "%s has %s '%s', not '%s'", other, keys[alike][0], keys[alike][1],
                      keys[alike][2]);
        most_alike = size_max(most_alike, alike);
    }
}

static void add_difference(struct differences *found, const char *subject, const char *before,
                           const char *after) {
    if (text_equal(before, after))
        return;
    struct difference *difference = LIST_ADD(*found);
    *difference = (struct difference){"", before, after};
    difference->subject = subject;
}

/* A card's link slows down while it is idle. */
static bool changes_anyway(const char *key) {
    return text_has_word(
               "against cases started resumed ended schedule_hash label command repeat load "
               "busy_processors other_work_processors stolen_processors cpu.core_speeds "
               "memory.available_bytes rules_run rules_batch",
               key) ||
           strstr(key, ".pci_speed") || strstr(key, ".before.") || strstr(key, ".after.") ||
           strstr(key, ".memory_test.");
}

/* The other run's value, where a device may have another number. */
static const char *fact_in(const struct stored_run *from, const char *key,
                           const struct stored_run *to) {
    const char *scope = text_format("%.*s", (int)strcspn(key, "."), key);
    const struct stored_device *device =
        key[strlen(scope)] == '.' ? device_match(from, scope, to) : NULL;
    return device ? stored_device_fact(to, device->handle, key + strlen(scope) + 1)
                  : stored_fact(to, key);
}

static void add_facts(struct differences *found, const struct stored_run *before,
                      const struct stored_run *after) {
    for (size_t i = 0; i < after->facts.count; i++) {
        const char *key = after->facts.items[i].key;
        if (!changes_anyway(key))
            add_difference(found, key, fact_in(after, key, before), after->facts.items[i].value);
    }
    for (size_t i = 0; i < before->facts.count; i++) {
        const char *key = before->facts.items[i].key;
        bool still_there = *fact_in(before, key, after) != '\0';
        for (size_t j = 0; !still_there && j < after->facts.count; j++)
            still_there = text_equal(key, after->facts.items[j].key);
        if (!still_there && !changes_anyway(key))
            add_difference(found, key, before->facts.items[i].value, "");
    }
}

struct differences differences_between(const struct stored_run *before,
                                       const struct stored_run *after) {
    struct differences found = {0};
    add_facts(&found, before, after);
    FOR_EACH (row, after->results) {
        const struct stored_row *earlier = row->ok && !*row->sweep ? row_match(row, before) : NULL;
        if (!earlier || !earlier->ok)
            continue;
        const char *which = text_format("%s %s on %s", row->name, row->variant, row->device);
        add_difference(&found, text_format("threads of %s", which), number_text(earlier->threads),
                       number_text(row->threads));
        add_difference(&found, text_format("tuning of %s", which), earlier->tuning, row->tuning);
    }
    return found;
}

bool row_is_left_out(const struct stored_row *row, const struct stored_run *to) {
    if (row->file == RUN_CEILINGS)
        return to->ceilings.count == 0;
    bool has_sweep = !*row->sweep;
    bool has_device = !row_is_emulated(row);
    FOR_EACH (other, to->results) {
        has_sweep |= text_equal(other->sweep, row->sweep);
        has_device |= row_is_emulated(other);
    }
    return !has_sweep || !has_device;
}
