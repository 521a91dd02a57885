#include "cells.cuh"

#include "kernels/quantiles.h"

DEFINE_KERNELS(QUANTILE_KERNELS)

const quantile_kernels ON_GPU(quantiles) = {KERNEL_ENTRIES(QUANTILE_KERNELS)};
