/* Stands in for the backend where the OpenCL headers were missing, to say so. */
#include "backends/backend.h"

static bool explain_absence(const struct device_options *options, struct device_list *list,
                            struct error *error) {
    (void)options;
    (void)error;
    error_set(&list->missing, "built without the OpenCL headers; install opencl-c-headers (apt) or "
                              "opencl-headers (dnf), and build again");
    list->hides_hardware = true;
    return true;
}

const struct backend opencl_backend = {.name = "opencl", .list = explain_absence};
