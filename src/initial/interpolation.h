/* Linear interpolation between grids, one axis at a time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The value is (1 - weight) source[low] + weight source[low + 1]; with no weight, source[low]. */
struct tap {
    int64_t low;
    double weight;
};

/* `centres` and `position` run from 0 to 1 across their boxes. Beyond the outermost centres, a
 * periodic axis uses the cells -1 and n, and any other extrapolates. */
struct tap tap_at(const double *centres, int64_t n, bool is_periodic, double position);

static inline int64_t tap_high(struct tap tap) {
    return tap.low + (tap.weight != 0);
}

/* `source` points at the three `low` cells. A positive field stays so where it is extrapolated. */
double interpolate(const double *source, const int64_t strides[3], const struct tap taps[3],
                   bool is_positive);
