/* Finds and describes NVIDIA cards. */
#pragma once

#include "backends/device_info.h"

struct cuda_card {
    int device;
    int architecture; /* 90 for compute capability 9.0 */
};

/* The backend's `list`. */
bool cuda_list(const struct device_options *options, struct device_list *list, struct error *error);

/* Loads the libraries and finds the card that `cuda_list` described. */
bool cuda_find(const struct device_info *info, struct cuda_card *card, struct error *error);
