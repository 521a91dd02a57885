/* The kernels of the flow's averages and probes. */
#pragma once

#include "kernels/table.h"
#include "physics/flow/statistics.h"

#define STATISTICS_KERNELS(ONCE, EACH, FOLD)                                                       \
    EACH(set_origin, sample_job)                                                                   \
    FOLD(add_sample_plane, sample_job, sample_totals)                                              \
    EACH(average_plane, sample_job)                                                                \
    ONCE(log_sample, sample_job)                                                                   \
    EACH(read_probe, probe_job)

C_LINKAGE_BEGIN

struct statistics_kernels {
    KERNEL_MEMBERS(STATISTICS_KERNELS)
    void(*measure_planes) ONCE_PARAMETERS(sample_job); /* the block's part of the job's `means` */
};

extern const struct statistics_kernels ON_BOTH(PER_PRECISION(statistics));

C_LINKAGE_END
