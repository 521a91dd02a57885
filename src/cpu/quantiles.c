#include "kernels/quantiles.h"

#include "cpu/cells.h"

DEFINE_KERNELS(QUANTILE_KERNELS)

const struct quantile_kernels ON_CPU(quantiles) = {KERNEL_ENTRIES(QUANTILE_KERNELS)};
