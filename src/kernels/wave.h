/* The wave model's kernels. */
#pragma once

#include "kernels/table.h"
#include "physics/wave/survey.h"

#define WAVE_KERNELS(ONCE, EACH, FOLD)                                                             \
    ONCE(wave_report, wave_survey)                                                                 \
    EACH(wave_store_u_t, wave_survey)

C_LINKAGE_BEGIN

struct wave_kernels {
    KERNEL_MEMBERS(WAVE_KERNELS)
    /* One step in two or three dimensions. The velocity may be updated in place. */
    void(*step_grid) ONCE_PARAMETERS(wave_pass);
    /* Up to `line_steps` steps in one dimension. */
    void(*step_line) ONCE_PARAMETERS(wave_pass);
    int (*line_steps)(struct device *device, int64_t cells);
    void(*survey) ONCE_PARAMETERS(wave_survey); /* gathers the totals */
};

extern const struct wave_kernels ON_BOTH(PER_PRECISION(wave));

C_LINKAGE_END
