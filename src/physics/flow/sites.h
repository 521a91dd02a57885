/* A sample's means over sites of any shape and spacing. Kernels run over the sites that the rank
 * holds, and give zeros for those of which its block has no cell. */
#pragma once

#include "physics/flow/statistics.h"

/* The block's cells of one site, in local indices along x, y, z. */
struct site {
    int64_t index;
    struct box cells;
    int wall; /* the side, or -1 for a site in the gas */
    bool has_cells;
};

PHYSICS struct site site_at(const struct sample_job *job, int64_t i, int64_t j, int64_t k) {
    const struct sites *sites = &job->averages.sites;
    const int64_t place[3] = {i, j, k};
    struct site site = {i + sites->held.count[0] * (j + sites->held.count[1] * k), job->block, -1,
                        true};
    UNROLL
    for (int a = 0; a < 3; a++) {
        int64_t cell = sites->held.start[a] + place[a], last = sites->n[a] - 3;
        if (a == sites->wall_axis && cell > last) {
            site.wall = (int)(cell - last - 1);
            site.has_cells &= job->has_wall[site.wall];
            cell = site.wall ? last : 0;
        }
        site.cells.start[a] = is_averaged(sites, a) ? 0 : cell - job->block.start[a];
        site.cells.count[a] = is_averaged(sites, a) ? job->block.count[a] : 1;
        site.has_cells &= site.cells.start[a] >= 0 && site.cells.start[a] < job->block.count[a];
    }
    return site;
}

PHYSICS int64_t site_cell_count(const struct site *site) {
    return site->cells.count[0] * site->cells.count[1] * site->cells.count[2];
}

PHYSICS void find_site_cell(const struct site *site, int64_t number, int64_t cell[3]) {
    const int64_t *n = site->cells.count, *first = site->cells.start;
    int64_t row = number / n[0], layer = row / n[1];
    cell[0] = first[0] + number - row * n[0];
    cell[1] = first[1] + row - layer * n[1];
    cell[2] = first[2] + layer;
}

/* The index along an axis of the frame, of a cell that is given along x, y, z. */
PHYSICS int64_t in_frame(const struct flow_view *view, const int64_t cell[3], int axis) {
    return view->frame_axis[0] == axis ? cell[0] : view->frame_axis[1] == axis ? cell[1] : cell[2];
}

PHYSICS int64_t index_of_cell(const struct flow_view *view, const int64_t cell[3]) {
    return cell_index(&view->problem.layout, in_frame(view, cell, 0), in_frame(view, cell, 1),
                      in_frame(view, cell, 2));
}

/* The share of its site that a cell of the block has in gas. */
PHYSICS double share_of_site(const struct flow_view *view, unsigned averaged, const int64_t cell[3],
                             int64_t index) {
    double share = gas_share(view->problem.marks, index);
    UNROLL
    for (int a = 0; a < 3; a++)
        if (averaged >> a & 1)
            share *= (double)view->problem.spacing[view->frame_axis[a]][cell[a]].share;
    return share;
}

/* The rank with a site's first cell speaks for it. */
PHYSICS void set_site_origin(const struct sample_job *job, int64_t i, int64_t j, int64_t k) {
    struct site site = site_at(job, i, j, k);
    struct plane_origin *origin = &job->averages.origins[site.index], none = {0, {0}, 0};
    UNROLL
    for (int a = 0; a < 3; a++)
        site.has_cells &= !is_averaged(&job->averages.sites, a) || job->block.start[a] == 0;
    if (!site.has_cells) {
        *origin = none;
    } else if (job->averages.log->samples == 0 && sample_is_due(job)) {
        struct primitive q = load_primitive(&job->view.problem, job->view.state,
                                            index_of_cell(&job->view, site.cells.start));
        *origin = sampled_state(&job->view, &q);
    }
}

PHYSICS void measure_on_wall(const struct sample_job *job, const int64_t cell[3], int side,
                             double *values) {
    const struct flow_view *view = &job->view;
    int axis = view->frame_axis[job->averages.sites.wall_axis];
    struct wall_totals wall = wall_values_at(view, axis, side, in_frame(view, cell, 0),
                                             in_frame(view, cell, 1), in_frame(view, cell, 2));
    int64_t index = index_of_cell(view, cell), stride = view->problem.layout.stride[axis];
    struct primitive last = load_primitive(&view->problem, view->state, index);
    struct primitive ghost =
        load_primitive(&view->problem, view->state, index + (side ? stride : -stride));
    UNROLL
    for (int a = 0; a < 3; a++) {
        int own = view->frame_axis[a];
        values[ON_WALL_STRESS + a] = own == 0   ? wall.stress[0]
                                     : own == 1 ? wall.stress[1]
                                                : wall.stress[2];
        values[ON_WALL_VELOCITY + a] =
            0.5 * (double)(component(last.velocity, own) + component(ghost.velocity, own));
    }
    values[ON_WALL_HEAT_FLUX] = wall.heat_flux;
    values[ON_WALL_RHO] = wall.rho;
    values[ON_WALL_MU] = wall.mu;
    values[ON_WALL_P] = (double)pressure(&last);
    values[ON_WALL_RT] = (double)pressure(&last) / wall.rho;
}

/* Along z the box holds the sites once for each strip, which takes every so many of their cells. */
PHYSICS void measure_site(const struct sample_job *job, int64_t i, int64_t j, int64_t k) {
    const struct sites *sites = &job->averages.sites;
    const struct flow_view *view = &job->view;
    if (sites->averaged == AVERAGE_XY ? !sample_is_due(job) : !sample_is_averaged(job))
        return;
    int64_t strip = k / sites->held.count[2];
    struct site site = site_at(job, i, j, k % sites->held.count[2]);
    struct plane_origin origin = job->averages.origins[site.index];
    struct plane_sums means = {{0}};
    for (int64_t m = strip; site.has_cells && m < site_cell_count(&site); m += job->strips) {
        int64_t cell[3];
        find_site_cell(&site, m, cell);
        struct plane_sums own = {{0}};
        if (site.wall >= 0)
            measure_on_wall(job, cell, site.wall, own.of);
        else
            add_plane_cell(job, &origin, plane_spacing(job, cell[2])->centred,
                           index_of_cell(view, cell), &own);
        if (site.wall < 0 && view->problem.eddy_viscosity)
            add_subgrid_cell(view, in_frame(view, cell, 0), in_frame(view, cell, 1),
                             in_frame(view, cell, 2), index_of_cell(view, cell), &own);
        double share = share_of_site(&job->view, job->averages.sites.averaged, cell,
                                     index_of_cell(&job->view, cell));
        own.of[SUM_GAS] = 1;
        UNROLL
        for (int q = 0; q < PLANE_SUMS; q++)
            means.of[q] += share * own.of[q];
    }
    job->means[site.index + strip * job->site_count] = means;
}

/* The strips lie one after the other, and the first becomes their sum. */
PHYSICS void merge_site_strips(const struct sample_job *job, int64_t sum, int64_t site, int64_t k) {
    (void)k;
    if (!sample_is_due(job))
        return;
    double mean = 0;
    for (int64_t strip = 0; strip < job->strips; strip++)
        mean += job->means[site + strip * job->site_count].of[sum];
    job->means[site].of[sum] = mean;
}

/* Once all ranks' parts are in. A site that is all solid keeps the state of its origin. */
PHYSICS void leave_out_solid(const struct sample_job *job, int64_t sum, int64_t site, int64_t k) {
    (void)k;
    double *means = job->means[site].of;
    if (sample_is_due(job) && sum != SUM_GAS && means[SUM_GAS] > 0)
        means[sum] /= means[SUM_GAS];
}
