// The advection model on the GPU.
#include "cells.cuh"
#include "sweep.cuh"

#include "kernels/advection.h"

DEFINE_KERNELS(ADVECTION_KERNELS)

const advection_kernels ON_GPU(PER_PRECISION(advection)) = {
    KERNEL_ENTRIES(ADVECTION_KERNELS).sweep = sweep_lines};
