/* The working precision. A model is compiled twice, with CFDSIM_SINGLE 0 and 1. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "physics/kinds.h"
#include "physics/qualifiers.h"

#if CFDSIM_SINGLE
typedef float real;
typedef uint32_t real_bits;
#define REAL_MAX FLT_MAX
#define REAL_MIN FLT_MIN
#define PER_PRECISION(name) name##_single
#define REAL_MATH(function) function##f
#else
typedef double real;
typedef uint64_t real_bits;
#define REAL_MAX DBL_MAX
#define REAL_MIN DBL_MIN
#define PER_PRECISION(name) name##_double
#define REAL_MATH(function) function
#endif

/* A constant that does not drag single-precision arithmetic into double. */
#define REAL(constant) ((real)(constant))

/* Both are for positive, normal arguments. A back end may bring its own, good to round-off. */
#ifndef BACKEND_HAS_ROOTS
PHYSICS real reciprocal(real x) {
    return 1 / x;
}

PHYSICS real inverse_root(real x) {
    return 1 / REAL_MATH(sqrt)(x);
}

PHYSICS real root(real x) {
    return REAL_MATH(sqrt)(x);
}
#endif

PHYSICS real magnitude(real x) {
    return REAL_MATH(fabs)(x);
}

/* Unlike fmin and fmax, these vectorise. Never count on them to pass a NaN on. */
PHYSICS real smaller(real a, real b) {
    return a < b ? a : b;
}

PHYSICS real larger(real a, real b) {
    return a > b ? a : b;
}

PHYSICS real within(real value, real low, real high) {
    return smaller(larger(value, low), high);
}

PHYSICS real square(real x) {
    return x * x;
}

/* False for NaN. */
PHYSICS bool is_finite(real x) {
    return magnitude(x) <= REAL_MAX;
}

PHYSICS real_bits bits_of(real x) {
    real_bits bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

PHYSICS real from_bits(real_bits bits) {
    real x;
    memcpy(&x, &bits, sizeof x);
    return x;
}
