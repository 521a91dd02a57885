#include "initial/interpolation.h"

#include <float.h>
#include <math.h>

/* Centres that agree as well as single precision can tell are the same, and are copied exactly. */
static bool coincide(double position, double centre, double width) {
    return fabs(position - centre) <= fmin(2 * (double)FLT_EPSILON, 1e-3 * width);
}

struct tap tap_at(const double *centres, int64_t n, bool is_periodic, double position) {
    if (n == 1)
        return (struct tap){0, 0};
    int64_t low = is_periodic ? -1 : 0, high = is_periodic ? n : n - 1;
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        if (centres[middle] <= position)
            low = middle;
        else
            high = middle;
    }
    double left = low < 0 ? centres[n - 1] - 1 : centres[low];
    double right = high == n ? centres[0] + 1 : centres[high], width = right - left;
    if (coincide(position, left, width))
        return (struct tap){low, 0};
    if (coincide(position, right, width))
        return (struct tap){high, 0};
    return (struct tap){low, (position - left) / width};
}

static double along(int axis, const double *source, const int64_t strides[3],
                    const struct tap taps[3], bool is_positive) {
    if (axis < 0)
        return *source;
    double low = along(axis - 1, source, strides, taps, is_positive);
    if (taps[axis].weight == 0)
        return low;
    double high = along(axis - 1, source + strides[axis], strides, taps, is_positive);
    double value = low + taps[axis].weight * (high - low), least = fmin(low, high) / 2;
    return is_positive && value < least ? least : value;
}

double interpolate(const double *source, const int64_t strides[3], const struct tap taps[3],
                   bool is_positive) {
    return along(2, source, strides, taps, is_positive);
}
