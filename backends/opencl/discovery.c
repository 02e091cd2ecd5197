#include "backends/opencl/discovery.h"

#include "backends/opencl/platforms.h"
#include "base/library.h"
#include "base/sizes.h"
#include "base/text.h"

#include <glib.h>
#include <string.h>

/* From cl_khr_device_uuid and cl_khr_pci_bus_info, which older headers lack. */
enum { DEVICE_UUID = 0x106A, DEVICE_PCI_BUS_INFO = 0x410F };

/* From cl_amd_device_attribute_query. */
enum { AMD_TOPOLOGY = 0x4037, AMD_BOARD_NAME = 0x4038 };

/* Any integer property; 0 if the device does not have it. */
static cl_ulong number(cl_device_id device, cl_device_info property) {
    union {
        cl_uint narrow;
        cl_ulong wide;
    } value = {.wide = 0};
    size_t bytes = 0;
    cl.GetDeviceInfo(device, property, sizeof value, &value, &bytes);
    return bytes == sizeof value.narrow ? value.narrow : value.wide;
}

static const char *text(cl_device_id device, cl_device_info property) {
    size_t bytes = 0;
    cl.GetDeviceInfo(device, property, 0, NULL, &bytes);
    g_autofree char *value = g_malloc0(bytes + 1);
    cl.GetDeviceInfo(device, property, bytes, value, NULL);
    return text_trimmed(value);
}

static bool is_usable(cl_device_id device, struct error *missing) {
    const char *name = text(device, CL_DEVICE_NAME);
    const char *version = text(device, CL_DEVICE_VERSION);
    if (text_starts_with(version, "OpenCL 1.0") || text_starts_with(version, "OpenCL 1.1"))
        return FAIL(missing, "%s is left out: it has %s, and 1.2 is needed", name, version);
    if (!number(device, CL_DEVICE_AVAILABLE) || !number(device, CL_DEVICE_COMPILER_AVAILABLE))
        return FAIL(missing, "%s is left out: it is unavailable or has no compiler", name);
    return true;
}

static size_t usable_devices(const struct platforms *platforms, cl_device_id *devices,
                             struct error *missing) {
    size_t usable = 0;
    for (cl_uint platform = 0; platform < platforms->count; platform++) {
        cl_device_id found[MAX_DEVICES_PER_BACKEND + 1];
        cl_uint count = 0;
        if (cl.GetDeviceIDs(platforms->ids[platform], CL_DEVICE_TYPE_ALL, COUNT_OF(found), found,
                            &count) != CL_SUCCESS)
            continue;
        for (size_t i = 0; i < size_min(count, COUNT_OF(found)); i++) {
            if (is_usable(found[i], missing) && device_list_has_room(usable, missing))
                devices[usable++] = found[i];
        }
    }
    return usable;
}

static void identify(cl_device_id device, size_t index, struct device_info *info) {
    cl_uint pci[4];
    if (cl.GetDeviceInfo(device, DEVICE_PCI_BUS_INFO, sizeof pci, pci, NULL) == CL_SUCCESS)
        info->pci_address = text_format("%04x:%02x:%02x.%x", pci[0], pci[1], pci[2], pci[3]);
    unsigned char uuid[16];
    if (info->is_host_cpu)
        info->id = text_format(HOST_CPU_ID);
    else if (cl.GetDeviceInfo(device, DEVICE_UUID, sizeof uuid, uuid, NULL) == CL_SUCCESS)
        device_info_set_uuid(info, uuid);
    else if (text_is_set(info->pci_address))
        info->id = text_format("PCI-%s", info->pci_address);
    else
        info->id = text_format("opencl%zu", index);
}

/* ROCm names a card after its instruction set, as in "gfx942:sramecc+:xnack-", gives its
 * first-level cache as the cache, and its address without the domain. */
static void describe_amd(cl_device_id device, struct device_info *info) {
    static const struct {
        const char *architecture;
        size_t bytes;
    } last_caches[] = {
        {"gfx908", 8 * MIB}, {"gfx90a", 8 * MIB}, {"gfx1030", 128 * MIB}, {"gfx1100", 96 * MIB}};
    const char *architecture = text_format("%.*s", (int)strcspn(info->name, ":"), info->name);
    facts_add(&info->facts, "architecture", "%s", architecture);
    if (*text(device, AMD_BOARD_NAME))
        info->name = text(device, AMD_BOARD_NAME);
    /* That of gfx942, the largest: arrays that are too large still measure memory. */
    info->cache_bytes = size_min(256 * MIB, info->memory_bytes / 64);
    for (size_t i = 0; i < COUNT_OF(last_caches); i++) {
        if (text_equal(architecture, last_caches[i].architecture))
            info->cache_bytes = last_caches[i].bytes;
    }
    struct {
        cl_uint type;
        unsigned char unused[17], bus, device, function;
    } place = {0};
    if (!text_is_set(info->pci_address) &&
        cl.GetDeviceInfo(device, AMD_TOPOLOGY, sizeof place, &place, NULL) == CL_SUCCESS &&
        place.type == 1)
        info->pci_address =
            text_format(ANY_PCI_DOMAIN ":%02x:%02x.%x", place.bus, place.device, place.function);
}

static void describe(cl_device_id device, size_t index, struct device_info *info) {
    info->name = text(device, CL_DEVICE_NAME);
    info->driver = text(device, CL_DRIVER_VERSION);
    info->compiler = text(device, CL_DEVICE_OPENCL_C_VERSION);
    info->is_host_cpu = (number(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
    info->uses_host_memory = info->is_host_cpu || number(device, CL_DEVICE_HOST_UNIFIED_MEMORY);
    info->has_fp64 = number(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
    info->units = (int)number(device, CL_DEVICE_MAX_COMPUTE_UNITS);
    info->memory_bytes = number(device, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->largest_buffer_bytes = number(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    info->cache_bytes = number(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    info->local_bytes = number(device, CL_DEVICE_LOCAL_MEM_SIZE);
    identify(device, index, info);

    cl_platform_id platform = NULL;
    size_t bytes = 0;
    cl.GetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    cl.GetPlatformInfo(platform, CL_PLATFORM_VERSION, 0, NULL, &bytes);
    g_autofree char *version = g_malloc0(bytes + 1);
    cl.GetPlatformInfo(platform, CL_PLATFORM_VERSION, bytes, version, NULL);
    facts_add(&info->facts, "platform", "%s", version);
    facts_add(&info->facts, "clock_mhz", "%d", (int)number(device, CL_DEVICE_MAX_CLOCK_FREQUENCY));
    /* ROCm says of every card that it has no ECC, so only a yes is believed of other makers. */
    const cl_ulong vendor = number(device, CL_DEVICE_VENDOR_ID);
    const bool has_ecc = number(device, CL_DEVICE_ERROR_CORRECTION_SUPPORT);
    if (has_ecc || vendor == NVIDIA_VENDOR || info->is_host_cpu)
        facts_add(&info->facts, "ecc", "%s", has_ecc ? "on" : "off");
    /* These drivers let a buffer on the host exceed the card's largest. */
    info->reaches_host_memory =
        !info->uses_host_memory &&
        (vendor == AMD_VENDOR || strstr(text(device, CL_DEVICE_EXTENSIONS), "cl_nv_create_buffer"));
    if (!info->is_host_cpu && vendor == AMD_VENDOR)
        describe_amd(device, info);
}

bool opencl_list(const struct device_options *options, struct device_list *list,
                 struct error *error) {
    (void)options;
    struct platforms platforms;
    if (!opencl_platforms(&platforms, error)) {
        list->missing = *error;
        return true;
    }
    facts_add(&list->facts, "loader_library", "%s", library_path_of(&cl.Finish));
    if (platforms.mended)
        facts_add(&list->facts, "icd", "NVIDIA's ICD file is missing; archbench supplied one");
    cl_device_id devices[MAX_DEVICES_PER_BACKEND];
    list->count = usable_devices(&platforms, devices, &list->missing);
    list->hides_hardware = text_is_set(list->missing.message);
    if (list->count == 0 && !list->hides_hardware)
        error_set(
            &list->missing,
            "no OpenCL platform has a device; check the GPU's driver, that you may open it "
            "(the render or video group), and for PoCL that HOME or XDG_CACHE_HOME is writable");
    for (size_t i = 0; i < list->count; i++)
        describe(devices[i], i, &list->devices[i]);
    return true;
}

bool opencl_find(const struct device_info *info, cl_device_id *device, struct error *error) {
    struct platforms platforms;
    if (!opencl_platforms(&platforms, error))
        return false;
    cl_device_id devices[MAX_DEVICES_PER_BACKEND];
    if ((size_t)info->index >= usable_devices(&platforms, devices, error))
        return FAIL(error, "%s has disappeared", info->handle);
    *device = devices[info->index];
    return true;
}
