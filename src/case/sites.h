/* The places at which a case keeps averages. */
#pragma once

#include "case/case.h"
#include "physics/averages.h"

/* For the rank whose block has these cells. */
struct sites case_sites(const struct sim_case *sim, const struct box *block);

/* Whether ranks may not cut this axis, so that each can finish its own sites alone. */
bool sites_need_whole(const struct sim_case *sim, int axis);

/* Whether the sites are z planes of equal cells, which have a faster kernel. */
static inline bool are_even_planes(const struct sim_case *sim) {
    return sim->statistics.average == AVERAGE_XY && sim->body_count == 0 &&
           grid_is_uniform(&sim->grid, 0) && grid_is_uniform(&sim->grid, 1);
}

/* Into how many strips a sample cuts each of the block's sites: by the general kernel, and by the
 * one that the gas's sample takes. */
int64_t site_strips(const struct sim_case *sim, const struct box *block, bool is_on_gpu);
int64_t sample_strips(const struct sim_case *sim, const struct box *block, bool is_on_gpu);
