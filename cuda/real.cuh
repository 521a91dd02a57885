// src/physics/real.h for the GPU, with roots that skip the checks for zero, infinity and
// subnormals.
#pragma once

#include "gpu.cuh"

#ifdef __CUDA_ARCH__
#define BACKEND_HAS_ROOTS
#include "physics/real.h"

#if CFDSIM_SINGLE
PHYSICS float reciprocal(float x) {
    float y;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
    return fmaf(y, fmaf(-x, y, 1), y);
}

PHYSICS float inverse_root(float x) {
    float y;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
    return fmaf(0.5f * y, fmaf(-x * y, y, 1), y);
}

#define BACKEND_HAS_POWER
PHYSICS float power(float x, float y) {
    float result;
    asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(y * result));
    return result;
}
#else
// The hardware gives about 20 bits; one step of third order makes them 53.
PHYSICS double reciprocal(double x) {
    double y;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
    double e = fma(-x, y, 1.0);
    return fma(y, fma(e, e, e), y);
}

PHYSICS double inverse_root(double x) {
    double y;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
    double e = fma(-x * y, y, 1.0);
    return fma(y * e, fma(e, 0.375, 0.5), y);
}
#endif

PHYSICS real root(real x) {
    return x * inverse_root(x);
}
#else
#include "physics/real.h"
#endif
