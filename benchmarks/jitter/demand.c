#include "benchmarks/jitter/demand.h"

#include "base/sizes.h"
#include "base/text.h"
#include "benchmarks/jitter/keys.h"
#include "benchmarks/jitter/waveform.h"

/* Bytes and instructions, for each sample and each edge. */
static const struct kernel_counts {
    const char *name;
    enum ceiling bandwidth;
    double sample_bytes, edge_bytes;
    double sample_instructions, edge_instructions;
    double caches; /* of those bytes, so many fillings of the cache never reach memory */
    bool needs_keep;
} counts[] = {
    /* From the listing: a thread's instructions over its 16 samples or 8 edges. */
    {"jitter_survey", CEILING_READ, 4, 10, 415.0 / 16},
    {"jitter_resolve", CEILING_COPY, 0, 14},
    {"jitter_short_histogram", CEILING_READ, 0, 4},
    {"jitter_short_count", .edge_instructions = 185.0 / 8},
    {"jitter_short_fit", .edge_instructions = 346.0 / 8},
    {"jitter_short_errors", CEILING_COPY, 0, 8, .caches = 2},
    /* A CPU's single pass, whose histograms are of the gaps alone. */
    {"jitter_keep", CEILING_READ, 4, 10},
    {"jitter_histogram", CEILING_READ, 0, 4, .needs_keep = true},
    {"jitter_cross", CEILING_READ, 0, 14, .needs_keep = true},
    /* The general way. */
    {"jitter_histogram", CEILING_READ, 4, 4},
    {"jitter_cross", CEILING_READ, 4, 4},
    {"jitter_pack", CEILING_COPY, 0, 16},
    {"jitter_count", CEILING_READ, 0, 8},
    {"jitter_fit", CEILING_READ, 0, 12},
    {"jitter_errors", CEILING_UPDATE, 0, 16},
};

struct demand jitter_demand(struct job *job, const char *kernel) {
    const double samples = job->problem->values[JITTER_SAMPLES];
    const double edges = (double)((const struct jitter_answer *)job->problem->shared)->edges;
    for (const struct kernel_counts *own = counts; own < counts + COUNT_OF(counts); own++) {
        const double touched = own->sample_bytes * samples + own->edge_bytes * edges;
        if (text_equal(own->name, kernel) && (!own->needs_keep || job_constant(job, KEY_KEEP)))
            return (struct demand){
                fmax(touched - own->caches * bytes_left_in_cache(job->device->info), 0), touched,
                own->bandwidth,
                .instructions =
                    own->sample_instructions * samples + own->edge_instructions * edges};
    }
    return (struct demand){0};
}
