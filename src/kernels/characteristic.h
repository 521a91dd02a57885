/* The characteristic scheme's kernel, besides the flow's own. */
#pragma once

#include "kernels/table.h"
#include "physics/characteristic/step.h"

C_LINKAGE_BEGIN

struct characteristic_kernels {
    void(*step) ONCE_PARAMETERS(characteristic_job);
    size_t (*workspace_bytes)(void);
};

extern const struct characteristic_kernels ON_BOTH(PER_PRECISION(characteristic));

C_LINKAGE_END
