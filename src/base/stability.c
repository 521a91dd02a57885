#include "base/stability.h"

#include <complex.h>
#include <stdbool.h>

/* Schemes of first and second order let every wave grow a little, so this much a step is let be. */
#define LARGEST_GAIN (1 + 1e-6)
/* The polygon's corners are found to this, and its edges are tested at as many points. */
#define RESOLUTION 0.002
enum { EDGE_POINTS = 128 };

struct scheme {
    int stages;
    const double *a, *b;
};

static bool is_stable(struct scheme scheme, double decay, double frequency) {
    double complex z = -decay + frequency * (double complex)I, value = 1, increment = 0;
    for (int stage = 0; stage < scheme.stages; stage++) {
        increment = z * value - scheme.a[stage] * increment;
        value += scheme.b[stage] * increment;
    }
    return cabs(value) <= LARGEST_GAIN;
}

/* A polynomial is largest on the border, so the edges speak for all that they enclose. */
static bool edges_are_stable(struct scheme scheme, struct stability polygon) {
    for (int point = 0; point <= EDGE_POINTS; point++) {
        double s = (double)point / EDGE_POINTS;
        if (!is_stable(scheme, s * polygon.shoulder, polygon.frequency) ||
            !is_stable(scheme, polygon.shoulder + s * (polygon.decay - polygon.shoulder),
                       (1 - s) * polygon.frequency))
            return false;
    }
    return true;
}

struct stability stability_of(int stages, const double *a, const double *b) {
    struct scheme scheme = {stages, a, b};
    struct stability polygon = {RESOLUTION / 2, 0, RESOLUTION};
    while (is_stable(scheme, 0, polygon.frequency + RESOLUTION))
        polygon.frequency += RESOLUTION;
    while (is_stable(scheme, polygon.decay + RESOLUTION, 0))
        polygon.decay += RESOLUTION;
    while (polygon.decay > RESOLUTION && !edges_are_stable(scheme, polygon)) {
        polygon.frequency *= 0.99;
        polygon.decay *= 0.99;
    }
    for (int halving = 1; halving <= 10; halving++) {
        double change = polygon.decay / (1 << halving);
        polygon.shoulder += change;
        polygon.shoulder -= edges_are_stable(scheme, polygon) ? 0 : change;
    }
    return polygon;
}
