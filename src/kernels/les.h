/* The kernels of a large-eddy simulation, and those of any turbulent flow's history. */
#pragma once

#include "kernels/table.h"
#include "physics/flow/les/step.h"
#include "physics/flow/turbulence_row.h"

#define LES_KERNELS(ONCE, EACH, FOLD)                                                              \
    ONCE(limit_by_eddies, eddy_limit_job)                                                          \
    ONCE(write_turbulence_row, turbulence_row_job)                                                 \
    EACH(fill_eddy_ghost, eddy_job)

C_LINKAGE_BEGIN

struct les_kernels {
    KERNEL_MEMBERS(LES_KERNELS)
    /* Tuned for each device, over all of the block's cells. */
    void (*find_viscosity)(struct device *device, const struct eddy_job *job,
                           struct strongest *result);
    void(*take_step) ONCE_PARAMETERS(subgrid_job);
    void(*find_dissipation) FOLD_PARAMETERS(flow_view, dissipation_totals);
};

extern const struct les_kernels ON_BOTH(PER_PRECISION(les));

C_LINKAGE_END
