/* Copying part of a block's arrays to or from dense memory. */
#pragma once

#include "kernels/table.h"
#include "physics/pack.h"

C_LINKAGE_BEGIN

struct copy_kernels {
    void(*pack) ONCE_PARAMETERS(pack_job);
    void(*convert) ONCE_PARAMETERS(convert_job);
};

extern const struct copy_kernels ON_BOTH(copy);

C_LINKAGE_END
