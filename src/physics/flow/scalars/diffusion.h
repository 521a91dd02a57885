/* The scalars' diffusion, after their transport. They must not shorten the flow's step, so it takes
 * as many substeps as keep each new value a mean of old ones. */
#pragma once

#include "physics/flow/scalars/ends.h"

/* The slope of fourth order, over that of second, is at most this. */
#define STEEPEST_SLOPE REAL(1.2)
/* A band's cell may have this much more conductance for its volume than a whole one. */
#define BAND_STIFFNESS REAL(3.5)
/* And a wall that holds a value this much more again, for the centres that are very near it. */
#define HELD_WALL_STIFFNESS REAL(4)

struct diffusion_job {
    struct scalar_grid grid;
    struct scalar_gate gate;
    struct gas gas;
    struct scalar_control *control;
    const real *state;
    real *mu; /* with a layer of ghosts; NULL if it is constant */
    const real *eddy_viscosity;
    real inverse_schmidt[MAX_SCALARS], most_inverse_schmidt, inverse_eddy_schmidt;
    real band_stiffness;
    bool is_explicit[3];
    const real *values;
    real *next_values;
};

PHYSICS real cell_viscosity(const struct diffusion_job *job, enum viscosity_law law,
                            int64_t index) {
    struct conserved cell = load_state(job->state, job->grid.layout.size, index);
    return viscosity_by(law, &job->gas, to_primitive(&job->gas, &cell).rt);
}

/* The density times the diffusivity, between two cells whose mean viscosity is `mu`. */
PHYSICS real conductivity_with(const struct diffusion_job *job, real inverse_schmidt, real mu,
                               int64_t low, int64_t high) {
    real eddies = job->eddy_viscosity ? job->eddy_viscosity[low] + job->eddy_viscosity[high] : 0;
    return inverse_schmidt * mu + REAL(0.5) * job->inverse_eddy_schmidt * larger(eddies, 0);
}

PHYSICS real conductivity_between(const struct diffusion_job *job, real inverse_schmidt,
                                  int64_t low, int64_t high) {
    real mu = job->mu ? REAL(0.5) * (job->mu[low] + job->mu[high]) : job->gas.viscosity;
    return conductivity_with(job, inverse_schmidt, mu, low, high);
}

/* What a cell's two faces along an axis conduct, for each unit of its volume. */
PHYSICS real conductance_along(const struct diffusion_job *job, int axis, int64_t position,
                               int64_t index) {
    const struct scalar_grid *grid = &job->grid;
    const struct axis_tables *along = &grid->along[axis];
    int64_t stride = grid->layout.stride[axis];
    real low = conductivity_between(job, job->most_inverse_schmidt, index - stride, index);
    real high = conductivity_between(job, job->most_inverse_schmidt, index, index + stride);
    return (low * along->two_point[position - 1] * along->nearness[position - 1] +
            high * along->two_point[position] * along->nearness[position]) *
           along->inverse_width[position];
}

/* The rate at which a cell's value would go to its neighbours', from the sum of the above. */
PHYSICS real diffusion_rate(const struct diffusion_job *job, real conductance, int64_t index) {
    real stiffness = is_plain_cell(job->grid.marks, index) ? 1
                     : is_in_body(job->grid.marks, index)  ? 0
                                                           : job->band_stiffness;
    return STEEPEST_SLOPE * stiffness * conductance * reciprocal(job->state[index]);
}

struct substep_job {
    struct clock *clock;
    struct scalar_control *control;
    const real *rate; /* the largest */
    int most;         /* odd */
};

/* Their number is odd, so that the values end in one place. At 0.8 of the longest substep the
 * shortest wave still decays. */
PHYSICS void plan_substeps(const struct substep_job *job) {
    struct scalar_control *control = job->control;
    real needed = control->runs ? *job->rate * control->dt / REAL(0.8) : 0;
    int count = needed < (real)job->most ? ((int)needed + 1) | 1 : job->most;
    if (REAL(0.8) * needed > (real)count)
        job->clock->lapses |= LAPSE_OF_DIFFUSION;
    control->substeps = control->runs ? count : 0;
    control->substep = control->dt / larger((real)count, REAL(0.8) * needed);
}

/* The slope, with its sign turned, at the high face of a cell, which is at `position` along the
 * axis. */
PHYSICS real descent_at(const struct diffusion_job *job, int scalar, int axis, int64_t position,
                        int64_t index) {
    const struct axis_tables *along = &job->grid.along[axis];
    int64_t stride = job->grid.layout.stride[axis];
    const real *values = job->values + scalar * job->grid.layout.size + index;
    real drop = values[0] - values[stride],
         most = STEEPEST_SLOPE * along->two_point[position] * drop;
    real slope = along->four_point[position] * (15 * drop - (values[-stride] - values[2 * stride]));
    return within(slope, smaller(most, 0), larger(most, 0));
}

PHYSICS real diffusive_flux(const struct diffusion_job *job, int scalar, int axis, int64_t position,
                            int64_t index) {
    return descent_at(job, scalar, axis, position, index) *
           conductivity_between(job, job->inverse_schmidt[scalar], index,
                                index + job->grid.layout.stride[axis]);
}

PHYSICS real diffusive_gain(const struct diffusion_job *job, int scalar, int axis, int64_t position,
                            int64_t index) {
    return (diffusive_flux(job, scalar, axis, position - 1, index - job->grid.layout.stride[axis]) -
            diffusive_flux(job, scalar, axis, position, index)) *
           job->grid.along[axis].inverse_width[position];
}

/* `gain` is that of all axes, in one substep. The band's cells get theirs afterwards. */
PHYSICS real diffused_value(const struct diffusion_job *job, int scalar, real gain, int64_t index) {
    real own = job->values[scalar * job->grid.layout.size + index];
    real next = without_dust(own + gain * reciprocal(job->state[index]));
    return is_plain_cell(job->grid.marks, index) ? next : own;
}

/* With `time.implicit`, one implicit step along each column, in `next_values`. */
struct column_diffusion_job {
    struct diffusion_job diffusion;
    const struct scalar_end *ends;
    int axis;
    real *factor, *change; /* of Thomas's algorithm */
};

/* Crank and Nicolson's half, or more where the explicit rest would take more than a cell has. */
PHYSICS real implicit_part(real conductance, real least_mass) {
    return conductance - smaller(conductance, REAL(0.8) * least_mass) / 2;
}

/* Over the lowest plane. It solves for the change, so that round-off is a share of that. */
PHYSICS void diffuse_column(const struct column_diffusion_job *job, int64_t i, int64_t j,
                            int64_t k) {
    const struct diffusion_job *all = &job->diffusion;
    const struct layout *layout = &all->grid.layout;
    const struct axis_tables *along = &all->grid.along[job->axis];
    int64_t n = layout->n[job->axis], stride = layout->stride[job->axis];
    int64_t first = cell_index(layout, i, j, k);
    for (int scalar = 0; scalar < all->grid.count && is_gate_open(all->gate); scalar++) {
        real *values = all->next_values + scalar * layout->size, dt = all->control->dt;
        real outside[2], reach[2];
        UNROLL
        for (int side = 0; side < 2; side++) {
            const int64_t plane = side ? n - 1 : 0;
            const int64_t cell[3] = {job->axis == 0 ? plane : i, j, job->axis == 0 ? k : plane};
            const struct scalar_end *end = &job->ends[2 * job->axis + side];
            reach[side] =
                is_value_held(&all->grid, end, all->state, job->axis, side, cell, scalar) ? 2 : 0;
            outside[side] = table_at(&end->value[scalar], cell);
        }
        real inverse_schmidt = all->inverse_schmidt[scalar], factor = 0, change = 0;
        real low = reach[0] * dt * along->two_point[-1] *
                   conductivity_between(all, inverse_schmidt, first - stride, first);
        real inflow = low * (outside[0] - values[first]);
        real mass = all->state[first] / along->inverse_width[0];
        low = implicit_part(low, mass);
        for (int64_t plane = 0, index = first; plane < n; plane++, index += stride) {
            bool is_last = plane == n - 1;
            real high = (is_last ? reach[1] : 1) * dt * along->two_point[plane] *
                        conductivity_between(all, inverse_schmidt, index, index + stride);
            real outflow = high * (values[index] - (is_last ? outside[1] : values[index + stride]));
            real above =
                is_last ? mass : all->state[index + stride] / along->inverse_width[plane + 1];
            high = implicit_part(high, smaller(mass, above));
            real inverse = 1 / (mass + low * (1 - factor) + high);
            job->change[index] = change = (inflow - outflow + low * change) * inverse;
            job->factor[index] = factor = high * inverse;
            low = high;
            mass = above;
            inflow = outflow;
        }
        change = 0;
        for (int64_t index = first + (n - 1) * stride; index >= first; index -= stride) {
            change = job->change[index] + job->factor[index] * change;
            values[index] = without_dust(values[index] + change);
        }
    }
}
