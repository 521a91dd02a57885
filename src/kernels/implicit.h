/* The kernels of the flow's implicit step along z. */
#pragma once

#include "kernels/table.h"
#include "physics/flow/implicit/jacobian.h"
#include "physics/flow/implicit/planes.h"
#include "physics/flow/implicit/solve.h"

#define IMPLICIT_KERNELS(ONCE, EACH, FOLD)                                                         \
    FOLD(add_plane_rate, implicit_job, implicit_control)                                           \
    ONCE(choose_implicit, implicit_job)                                                            \
    EACH(fill_jacobian, implicit_job)

C_LINKAGE_BEGIN

struct implicit_kernels {
    KERNEL_MEMBERS(IMPLICIT_KERNELS)
    void(*total_planes) ONCE_PARAMETERS(implicit_job); /* the block's part of the job's `totals` */
    void(*factor) ONCE_PARAMETERS(implicit_job);       /* and sets `is_on` */
    void(*solve) ONCE_PARAMETERS(solve_job);
};

extern const struct implicit_kernels ON_BOTH(PER_PRECISION(implicit));

C_LINKAGE_END
