/* The kernels on either side of the sort that finds quantiles. */
#pragma once

#include "kernels/table.h"
#include "physics/quantile.h"

#define QUANTILE_KERNELS(ONCE, EACH, FOLD)                                                         \
    EACH(make_key, key_job)                                                                        \
    EACH(find_quantile, quantile_job)

C_LINKAGE_BEGIN

struct quantile_kernels {
    KERNEL_MEMBERS(QUANTILE_KERNELS)
};

extern const struct quantile_kernels ON_BOTH(quantiles);

C_LINKAGE_END
