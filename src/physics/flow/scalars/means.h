/* A scalar's column of the history, and its part of a sample of the averages. */
#pragma once

#include "physics/flow/scalars/diffusion.h"
#include "physics/flow/sites.h"

struct scalar_mean {
    double of_mass;
};

PHYSICS struct scalar_mean empty_scalar_mean(void) {
    struct scalar_mean none = {0};
    return none;
}

PHYSICS void merge_scalar_mean(struct scalar_mean *total, const struct scalar_mean *other) {
    total->of_mass += other->of_mass;
}

struct scalar_mean_job {
    struct flow_problem problem;
    const real *rho, *values;
};

PHYSICS void add_scalar_mass(const struct scalar_mean_job *job, int64_t i, int64_t j, int64_t k,
                             struct scalar_mean *total) {
    int64_t index = cell_index(&job->problem.layout, i, j, k);
    struct cell_spacing spacing = spacing_at(&job->problem, i, j, k);
    total->of_mass += share_of_gas(&job->problem, &spacing, index) * (double)job->rho[index] *
                      (double)job->values[index];
}

/* One scalar's sums go through the sample's `means`, in the places of the flow's. */
struct scalar_sample_job {
    struct sample_job sample;
    struct diffusion_job diffusion; /* whose values have their ghosts */
    int scalar;
    bool is_x_averaged; /* the box is then (strips, sites), and else (sites, strips) */
};

/* The mean of the cell's faces that are not in a body's wall. Near one, slopes take two points. */
PHYSICS real diffusive_flux_in_cell(const struct diffusion_job *job, int scalar, int axis,
                                    int64_t position, int64_t index, real own_mu) {
    const cell_mark *marks = job->grid.marks;
    int64_t stride = job->grid.layout.stride[axis];
    const real *values = job->values + scalar * job->grid.layout.size;
    real sum = 0, faces = 0;
    for (int side = 0; side < 2 && is_active(job->grid.dimensions, axis); side++) {
        if (marks && !is_linked(marks[index], axis, side))
            continue;
        int64_t other = index + (side ? stride : -stride);
        real mu = job->gas.law == VISCOSITY_CONSTANT
                      ? own_mu
                      : (own_mu + cell_viscosity(job, job->gas.law, other)) / 2;
        int64_t low = side ? index : other, below = position + side - 1;
        real descent = is_plain_cell(marks, index) ? descent_at(job, scalar, axis, below, low)
                                                   : job->grid.along[axis].two_point[below] *
                                                         (values[low] - values[low + stride]);
        sum += conductivity_with(job, job->inverse_schmidt[scalar], mu, index, other) * descent;
        faces++;
    }
    return sum / larger(faces, 1);
}

PHYSICS void add_scalar_cell(const struct scalar_sample_job *job, const struct plane_origin *origin,
                             const int64_t cell[3], double *sums) {
    const struct flow_view *view = &job->sample.view;
    int64_t index = index_of_cell(view, cell);
    struct primitive q = load_primitive(&view->problem, view->state, index);
    struct plane_origin gas = sampled_state(view, &q);
    real mu = viscosity(&view->problem.gas, q.rt);
    double share = share_of_site(view, job->sample.averages.sites.averaged, cell, index);
    double value = (double)job->diffusion.values[job->scalar * view->problem.layout.size + index];
    sums[SUM_GAS] += share;
    sums[SUM_C] += share * value;
    sums[SUM_C_SQUARED] += share * value * value;
    sums[SUM_MASS_C] += share * gas.rho * value;
    UNROLL
    for (int a = 0; a < 3; a++) {
        sums[SUM_CARRIED_C + a] +=
            share * gas.rho * value * (gas.velocity[a] - origin->velocity[a]);
        sums[SUM_DIFFUSED_C + a] +=
            share * (double)diffusive_flux_in_cell(&job->diffusion, job->scalar,
                                                   view->frame_axis[a], cell[a], index, mu);
    }
}

PHYSICS void measure_scalar_site(const struct scalar_sample_job *job, int64_t i, int64_t j,
                                 int64_t k) {
    (void)k;
    const struct sample_job *sample = &job->sample;
    const int64_t *held = sample->averages.sites.held.count;
    int64_t strip = job->is_x_averaged ? i : j, number = job->is_x_averaged ? j : i;
    if (!sample_is_averaged(sample))
        return;
    struct site site =
        site_at(sample, number % held[0], number / held[0] % held[1], number / held[0] / held[1]);
    struct plane_sums means = {{0}};
    for (int64_t m = strip; site.has_cells && site.wall < 0 && m < site_cell_count(&site);
         m += sample->strips) {
        int64_t cell[3];
        find_site_cell(&site, m, cell);
        add_scalar_cell(job, &sample->averages.origins[site.index], cell, means.of);
    }
    sample->means[site.index + strip * sample->site_count] = means;
}
