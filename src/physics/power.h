/* x^y to a few units in the last place, without the branches and tables that keep the C library's
 * pow from vectorising. x must be positive and normal, and the result within range. */
#pragma once

#include "physics/real.h"

#if CFDSIM_SINGLE
enum { MANTISSA_BITS = 23, EXPONENT_BIAS = 127, LOG_TERMS = 5, EXP_TERMS = 8 };
#else
enum { MANTISSA_BITS = 52, EXPONENT_BIAS = 1023, LOG_TERMS = 10, EXP_TERMS = 13 };
#endif

#define LN_2 0.69314718055994530942
/* Adding this to a small number leaves that number's nearest integer in the low bits. */
#define INTEGER_SHIFT ((real)((real_bits)3 << (MANTISSA_BITS - 1)))

/* Horner's rule for the even and the odd terms apart, which halves the chain of operations that
 * wait for each other. */
PHYSICS real polynomial(const double *coefficients, int terms, real x) {
    real sums[2] = {0};
    UNROLL
    for (int term = terms - 1; term >= 0; term--)
        sums[term % 2] = term >= terms - 2 ? REAL(coefficients[term])
                                           : sums[term % 2] * square(x) + REAL(coefficients[term]);
    return sums[0] + x * sums[1];
}

/* With x = 2^n m and m within a factor sqrt(2) of 1: ln m = 2 atanh((m - 1)/(m + 1)). */
PHYSICS real log_2(real x) {
    real_bits root_half = bits_of(REAL(0.70710678118654752440));
    real_bits shifted = bits_of(x) + (bits_of(1) - root_half);
    real m = from_bits((shifted & (((real_bits)1 << MANTISSA_BITS) - 1)) + root_half);
    real n = from_bits(bits_of(INTEGER_SHIFT) + (shifted >> MANTISSA_BITS)) -
             (INTEGER_SHIFT + EXPONENT_BIAS);
    double coefficients[LOG_TERMS];
    UNROLL
    for (int term = 0; term < LOG_TERMS; term++)
        coefficients[term] = 2 / LN_2 / (2 * term + 1);
    real s = (m - 1) * reciprocal(m + 1);
    return n + s * polynomial(coefficients, LOG_TERMS, square(s));
}

/* With y = n + f and |f| <= 1/2: Taylor's series for 2^f, and n added to the exponent. */
PHYSICS real exp_2(real y) {
    double coefficients[EXP_TERMS] = {1};
    UNROLL
    for (int term = 1; term < EXP_TERMS; term++)
        coefficients[term] = coefficients[term - 1] * LN_2 / term;
    real shifted = y + INTEGER_SHIFT;
    real series = polynomial(coefficients, EXP_TERMS, y - (shifted - INTEGER_SHIFT));
    return from_bits(bits_of(series) + (bits_of(shifted) << MANTISSA_BITS));
}

#ifndef BACKEND_HAS_POWER
PHYSICS real power(real x, real y) {
    return exp_2(y * log_2(x));
}
#endif
