/* The advection model's kernels. */
#pragma once

#include "kernels/table.h"
#include "physics/advection/step.h"

#define ADVECTION_KERNELS(ONCE, EACH, FOLD)                                                        \
    EACH(lines_wrap, lines_job)                                                                    \
    EACH(lines_difference, lines_job)                                                              \
    ONCE(advection_plan, advection_control)                                                        \
    ONCE(advection_tick, advection_control)                                                        \
    ONCE(advection_report, advection_control)                                                      \
    FOLD(advection_add_cell, advection_control, advection_totals)

C_LINKAGE_BEGIN

struct advection_kernels {
    KERNEL_MEMBERS(ADVECTION_KERNELS)
    void(*sweep) ONCE_PARAMETERS(advection_sweep);
};

extern const struct advection_kernels ON_BOTH(PER_PRECISION(advection));

C_LINKAGE_END
