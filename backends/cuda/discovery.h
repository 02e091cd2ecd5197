/* Finds and describes NVIDIA cards. */
#pragma once

#include "backends/cuda/shipped.h"
#include "backends/device_info.h"

struct cuda_card {
    int device;
    int architecture;                /* 90 for compute capability 9.0 */
    const struct shipment *shipment; /* of its kernels; NULL if NVRTC compiles them */
};

/* The backend's `list`. */
bool cuda_list(const struct device_options *options, struct device_list *list, struct error *error);

/* Loads the libraries and finds the card that `cuda_list` described. */
bool cuda_find(const struct device_info *info, struct cuda_card *card, struct error *error);
