/* The checksum of checkpoints; part of their format. HDF5's own misses data that became zeros. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "physics/splitmix.h"

/* Of `count` values of 4 or 8 bytes, the first of which has index `first` in its array.
 * An array's checksum is the sum over its parts, in any order. */
static inline uint64_t checksum_values(const void *values, size_t size, int64_t first,
                                       int64_t count) {
    uint64_t sum = 0;
    for (int64_t i = 0; i < count; i++) {
        uint32_t float_bits = 0;
        uint64_t double_bits = 0;
        if (size == sizeof double_bits)
            memcpy(&double_bits, (const char *)values + i * (int64_t)sizeof double_bits,
                   sizeof double_bits);
        else
            memcpy(&float_bits, (const char *)values + i * (int64_t)sizeof float_bits,
                   sizeof float_bits);
        sum += splitmix_at(double_bits | float_bits, (uint64_t)(first + i));
    }
    return sum;
}

static inline uint64_t checksum_text(const char *text) {
    uint64_t sum = 0;
    for (uint64_t i = 0; text[i]; i++)
        sum += splitmix_at((unsigned char)text[i], i);
    return sum;
}
