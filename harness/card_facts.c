#include "harness/card_facts.h"

#include "base/library.h"
#include "base/sizes.h"
#include "base/text.h"

/* Declared here because some toolkits lack nvml.h. Every call returns 0 on success. */
struct nvml {
    int (*init)(void);
    int (*shutdown)(void);
    int (*driver_version)(char *text, unsigned size);
    int (*find_by_uuid)(const char *uuid, void **card);
    int (*power_limit)(void *card, unsigned *milliwatts);
    int (*link_generation)(void *card, unsigned *generation);
    int (*link_width)(void *card, unsigned *lanes);
    int (*firmware_version)(void *card, char *text, unsigned size);
};

static void add_from_nvml(const struct nvml *nvml, struct device_info *info) {
    void *card = NULL;
    if (nvml->find_by_uuid(info->id, &card) != 0)
        return;
    char text[96];
    unsigned first = 0;
    unsigned second = 0;
    if (nvml->driver_version(text, sizeof text) == 0)
        facts_add(&info->facts, "kernel_driver", "%s", text);
    if (nvml->firmware_version(card, text, sizeof text) == 0)
        facts_add(&info->facts, "firmware", "%s", text);
    if (nvml->power_limit(card, &first) == 0)
        facts_add(&info->facts, "power_limit_watts", "%g", first / 1e3);
    if (nvml->link_generation(card, &first) == 0 && nvml->link_width(card, &second) == 0)
        facts_add(&info->facts, "pci_link", "generation %u x%u", first, second);
}

static void add_nvidia_facts(struct device_info *info) {
    struct nvml nvml;
    const struct library_symbol symbols[] = {
        {"nvmlInit_v2", &nvml.init},
        {"nvmlShutdown", &nvml.shutdown},
        {"nvmlSystemGetDriverVersion", &nvml.driver_version},
        {"nvmlDeviceGetHandleByUUID", &nvml.find_by_uuid},
        {"nvmlDeviceGetEnforcedPowerLimit", &nvml.power_limit},
        {"nvmlDeviceGetMaxPcieLinkGeneration", &nvml.link_generation},
        {"nvmlDeviceGetCurrPcieLinkWidth", &nvml.link_width},
        {"nvmlDeviceGetVbiosVersion", &nvml.firmware_version},
    };
    struct error absent;
    if (library_load("libnvidia-ml.so.1", symbols, COUNT_OF(symbols), &absent) &&
        nvml.init() == 0) {
        add_from_nvml(&nvml, info);
        nvml.shutdown();
    }
}

static void add_pci_facts(struct device_info *info) {
    static const char *const files[][2] = {{"current_link_speed", "pci_speed"},
                                           {"current_link_width", "pci_lanes"},
                                           {"numa_node", "numa_node"}};
    const struct path folder = path_join("/sys/bus/pci/devices", info->pci_address);
    facts_add(&info->facts, "pci_address", "%s", info->pci_address);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char line[64];
        if (file_first_line(path_join(folder.text, files[i][0]).text, line, sizeof line) &&
            !text_equal(line, "-1"))
            facts_add(&info->facts, files[i][1], "%s", line);
    }
}

void card_facts_add(struct device_info *info) {
    if (info->pci_address[0])
        add_pci_facts(info);
    if (text_starts_with(info->id, "GPU-"))
        add_nvidia_facts(info);
}
