#include "backends/cuda/discovery.h"

#include "backends/cuda/api.h"
#include "backends/cuda/blas.h"
#include "backends/cuda/compile.h"
#include "backends/cuda/tracer.h"
#include "base/library.h"
#include "base/text.h"

static int attribute(int device, enum cuda_attribute which) {
    int value = 0;
    cuda.device_attribute(&value, (int)which, device);
    return value;
}

static int driver_version(void) {
    int version = 0;
    cuda.driver_version(&version);
    return version;
}

static struct shipment shipment;
static bool uses_shipment;

/* The bundle's PTX serves where there is no NVRTC. */
static bool find_kernels(struct error *error) {
    uses_shipment = !nvrtc_load(driver_version() / 1000, error);
    if (!uses_shipment || !shipment_find(&shipment))
        return !uses_shipment;
    return shipment.cuda_version <= driver_version() ||
           FAIL(
               error,
               "the driver, for CUDA %d.%d, is too old for the bundle's kernels, which need %d.%d; "
               "update it, install its NVRTC, or use the card through OpenCL",
               driver_version() / 1000, driver_version() % 1000 / 10, shipment.cuda_version / 1000,
               shipment.cuda_version % 1000 / 10);
}

/* Cards that there are kernels for, in the driver's order. Returns their number. */
static size_t usable_cards(struct cuda_card *cards, bool *installed, struct error *missing) {
    int count = 0;
    struct error error;
    if (!cuda_load(installed, &error) || !find_kernels(&error) ||
        !cuda_succeeded(cuda.device_count(&count), "count devices", &error)) {
        *missing = error;
        return 0;
    }
    size_t usable = 0;
    for (int ordinal = 0; ordinal < count && device_list_has_room(usable, missing); ordinal++) {
        struct cuda_card card = {.shipment = uses_shipment ? &shipment : NULL};
        if (!cuda_succeeded(cuda.device_get(&card.device, ordinal), "find a device", missing))
            continue;
        card.architecture = 10 * attribute(card.device, CUDA_CAPABILITY_MAJOR) +
                            attribute(card.device, CUDA_CAPABILITY_MINOR);
        if (uses_shipment ? card.architecture >= shipment.architecture
                          : cuda_target_for(card.architecture) > 0)
            cards[usable++] = card;
        else
            error_set(
                missing, "card %d (sm_%d) is too old for %s; set CUDA_HOME to an older toolkit",
                ordinal, card.architecture, uses_shipment ? "the bundle's kernels" : "this NVRTC");
    }
    return usable;
}

static void describe_compiler(const struct cuda_card *card, struct device_info *info) {
    if (card->shipment) {
        info->compiler = text_format("the bundle's PTX, by NVRTC %d.%d for compute_%d",
                                     shipment.cuda_version / 1000,
                                     shipment.cuda_version % 1000 / 10, shipment.architecture);
        return;
    }
    int major = 0;
    int minor = 0;
    nvrtc.version(&major, &minor);
    info->compiler =
        text_format("NVRTC %d.%d for sm_%d", major, minor, cuda_target_for(card->architecture));
}

static void describe(const struct cuda_card *card, struct device_info *info) {
    const int device = card->device;
    char name[256] = ""; /* the most that the driver gives */
    cuda.device_name(name, sizeof name, device);
    info->name = text_copy(name);
    unsigned char uuid[16] = {0};
    cuda.device_uuid(uuid, device);
    device_info_set_uuid(info, uuid);
    info->pci_address =
        text_format("%04x:%02x:%02x.0", attribute(device, CUDA_PCI_DOMAIN),
                    attribute(device, CUDA_PCI_BUS), attribute(device, CUDA_PCI_DEVICE));
    info->driver =
        text_format("CUDA %d.%d (%s)", driver_version() / 1000, driver_version() % 1000 / 10,
                    path_base_name(library_path_of(&cuda.init)));
    describe_compiler(card, info);

    info->uses_host_memory = attribute(device, CUDA_INTEGRATED) != 0;
    info->has_fp64 = true;
    info->reaches_host_memory = true;
    struct error lack = {"a card before Ampere has no such matrix units"};
    info->has_blas = card->architecture >= 80 && blas_load(&lack);
    info->why_no_blas = lack.message;
    info->units = attribute(device, CUDA_MULTIPROCESSORS);
    cuda.device_memory(&info->memory_bytes, device);
    info->largest_buffer_bytes = info->memory_bytes;
    info->cache_bytes = (size_t)attribute(device, CUDA_L2_BYTES);
    info->local_bytes = (size_t)attribute(device, CUDA_SHARED_MEMORY_PER_BLOCK);

    facts_add(&info->facts, "architecture", "sm_%d", card->architecture);
    facts_add(&info->facts, "clock_mhz", "%d", attribute(device, CUDA_CLOCK_KHZ) / 1000);
    facts_add(&info->facts, "memory_clock_mhz", "%d",
              attribute(device, CUDA_MEMORY_CLOCK_KHZ) / 1000);
    facts_add(&info->facts, "memory_bus_bits", "%d", attribute(device, CUDA_MEMORY_BUS_BITS));
    facts_add(&info->facts, "ecc", "%s", attribute(device, CUDA_ECC_ENABLED) ? "on" : "off");
}

bool cuda_list(const struct device_options *options, struct device_list *list,
               struct error *error) {
    (void)options;
    (void)error;
    struct cuda_card cards[MAX_DEVICES_PER_BACKEND];
    bool installed = false;
    list->count = usable_cards(cards, &installed, &list->missing);
    list->hides_hardware = installed && text_is_set(list->missing.message);
    for (size_t i = 0; i < list->count; i++)
        describe(&cards[i], &list->devices[i]);
    if (list->count > 0) {
        facts_add(&list->facts, "driver_library", "%s", library_path_of(&cuda.init));
        facts_add(&list->facts, "nvrtc_library", "%s",
                  uses_shipment ? "none" : library_path_of(&nvrtc.version));
        const char *cupti = tracer_library();
        facts_add(&list->facts, "cupti_library", "%s",
                  cupti[0] ? cupti : "none, so timelines use events, which slow short kernels");
    }
    return true;
}

bool cuda_find(const struct device_info *info, struct cuda_card *card, struct error *error) {
    struct cuda_card cards[MAX_DEVICES_PER_BACKEND];
    bool installed = false;
    error_set(error, "%s has disappeared", info->handle);
    if ((size_t)info->index >= usable_cards(cards, &installed, error))
        return false;
    *card = cards[info->index];
    return true;
}
