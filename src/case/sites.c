#include "case/sites.h"

/* The last kept axis with a wall. The default averages log their walls as a whole. */
static int wall_axis(const struct sim_case *sim, const struct sites *sites) {
    for (int axis = 2; axis >= 0 && sites->averaged != AVERAGE_XY; axis--)
        if (!is_averaged(sites, axis) && (has_wall_at(sim, axis, 0) || has_wall_at(sim, axis, 1)))
            return axis;
    return -1;
}

struct sites case_sites(const struct sim_case *sim, const struct box *block) {
    /* The more sites, the fewer batches there is room for. */
    static const int batches[4] = {MAX_BATCHES, MAX_BATCHES, 16, 8};
    struct sites sites = {.averaged = sim->statistics.average};
    int dimensions = 0;
    for (int axis = 0; axis < 3; axis++)
        dimensions += !is_averaged(&sites, axis) && sim->grid.n[axis] > 1;
    sites.wall_axis = wall_axis(sim, &sites);
    sites.are_shared = dimensions > 1;
    for (int axis = 0; axis < 3; axis++) {
        bool is_kept = !is_averaged(&sites, axis);
        bool is_cut = sites.are_shared && is_kept && axis != sites.wall_axis;
        sites.n[axis] = is_kept ? sim->grid.n[axis] + 2 * (axis == sites.wall_axis) : 1;
        sites.held.start[axis] = is_cut ? block->start[axis] : 0;
        sites.held.count[axis] = is_cut ? block->count[axis] : sites.n[axis];
    }
    bool is_default = sites.averaged == AVERAGE_XY;
    sites.batches = batches[dimensions];
    sites.sums = has_les(sim) ? PLANE_SUMS : is_default ? SUM_MASS_UV : SUM_GAS;
    sites.all_sums = sites.sums + sim->scalar_count * SUMS_OF_C;
    sites.site_stride = is_default ? sites.all_sums : sites.all_sums * sites.batches;
    sites.batch_stride = is_default ? sites.all_sums * sites.n[2] : sites.all_sums;
    return sites;
}

bool sites_need_whole(const struct sim_case *sim, int axis) {
    struct box all = grid_box(&sim->grid);
    struct sites sites = case_sites(sim, &all);
    return sim->statistics.has_averages && sites.are_shared &&
           (is_averaged(&sites, axis) || axis == sites.wall_axis);
}

int64_t site_strips(const struct sim_case *sim, const struct box *block, bool is_on_gpu) {
    struct sites sites = case_sites(sim, block);
    int64_t cells = 1;
    for (int axis = 0; axis < 3; axis++)
        cells *= is_averaged(&sites, axis) ? block->count[axis] : 1;
    return is_on_gpu ? strips_per_site(box_cells(&sites.held), cells) : 1;
}

int64_t sample_strips(const struct sim_case *sim, const struct box *block, bool is_on_gpu) {
    return are_even_planes(sim)
               ? strips_per_plane(block->count[2], block->count[0] * block->count[1])
               : site_strips(sim, block, is_on_gpu);
}
