/* Eighth-order central differences, on a spacing of 1. */
#pragma once

FUNCTION float second_weight(int distance) {
    return distance == 0   ? -205.0F / 72
           : distance == 1 ? 8.0F / 5
           : distance == 2 ? -1.0F / 5
           : distance == 3 ? 8.0F / 315
                           : -1.0F / 560;
}

FUNCTION float first_weight(int distance) {
    return distance == 1   ? 4.0F / 5
           : distance == 2 ? -1.0F / 5
           : distance == 3 ? 4.0F / 105
                           : -1.0F / 280;
}
