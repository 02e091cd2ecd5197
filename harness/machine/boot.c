#include "harness/machine/boot.h"

#include "base/host_load.h"
#include "base/text.h"
#include "harness/machine/sensor.h"

#include <glib.h>
#include <glob.h>

/* Run folders are sent around, and a network boot may have passwords and addresses on its line. So
 * only the words that bear on speed are kept. */
#define OF_SPEED                                                                                   \
    "^(mitigations|nosmt|no(pti|spec|spectre)\\w*|pti|spec\\w+|retbleed|mds|l1tf|tsx\\w*|"         \
    "mmio_stale_data|gather_data_sampling|srbds|split_lock_detect|\\w*iommu[\\w.]*|\\w*"           \
    "hugepage\\w*|"                                                                                \
    "numa\\w*|isolcpus|nohz\\w*|rcu_nocbs|irqaffinity|\\w*idle[\\w.]*|processor\\.\\w+|\\w+_"      \
    "pstate|"                                                                                      \
    "cpufreq\\.\\w+|(max|nr_)cpus|mem|pcie?\\w*|preempt|clocksource|tsc|\\w*watchdog|init_on_\\w+" \
    "|"                                                                                            \
    "audit|selinux|nvidia[\\w.-]*|amdgpu\\.\\w+|i915\\.\\w+)(=|$)"

static const char *kernel_arguments(void) {
    g_auto(GStrv) words = g_strsplit(text_or_empty(file_first_line(proc_path("cmdline"))), " ", 0);
    const char *kept = "";
    for (char **word = words; *word && !text_equal(*word, "--"); word++) {
        if (g_regex_match_simple(OF_SPEED, *word, G_REGEX_RAW, 0))
            text_add(&kept, " ", "%s", *word);
    }
    return kept;
}

void boot_describe(struct fact_sink sink) {
    sink.add(sink.context, "kernel_arguments", kernel_arguments());
    glob_t flaws = {0};
    glob(sensor_path("devices/system/cpu/vulnerabilities/*"), 0, NULL, &flaws);
    for (size_t i = 0; i < flaws.gl_pathc; i++) {
        const char *state = file_first_line(flaws.gl_pathv[i]);
        if (state && !text_equal(state, "Not affected"))
            sink.add(sink.context, text_format("mitigation.%s", path_base_name(flaws.gl_pathv[i])),
                     state);
    }
    globfree(&flaws);
}
