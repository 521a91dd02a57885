/* The history of a turbulent flow: what the scheme's own stresses dissipate, and the scales that
 * follow from that. A centred gradient would miss the shortest waves, where much of it happens. */
#pragma once

#include "physics/flow/history.h"
#include "physics/flow/les/stress.h"

/* Volume means. */
struct dissipation_totals {
    double viscous, subgrid, mu;
    double squared_force; /* of the subgrid stress, over the density */
};

PHYSICS struct dissipation_totals empty_dissipation_totals(void) {
    struct dissipation_totals totals = {0, 0, 0, 0};
    return totals;
}

PHYSICS void merge_dissipation_totals(struct dissipation_totals *total,
                                      const struct dissipation_totals *other) {
    total->viscous += other->viscous;
    total->subgrid += other->subgrid;
    total->mu += other->mu;
    total->squared_force += other->squared_force;
}

/* Of the orders 6 and 8. */
PHYSICS real wide_viscous_loss(const struct flow_view *view, int normal, int side,
                               const int64_t cell[3], const struct face_strain *face) {
    struct sweep sweep = sweep_over(&view->problem, view->state, normal);
    struct spot own = spot_at(&view->problem, normal, cell[0], cell[1], cell[2]);
    struct conserved flux =
        lone_viscous_flux(&view->problem, &sweep, spot_beside(&sweep, own, side - 1));
    real loss = 0;
    UNROLL
    for (int a = 0; a < 3; a++)
        loss -= flux.of[MOMENTUM + a] * face->jump[frame_axis_of(normal, a)];
    return loss;
}

/* The viscous stress on a face of a cell whose viscosity is `mu`, times the velocity's jump there.
 * The ring kernel's strain differs from `face` only by its four points along the normal. */
PHYSICS real viscous_loss(const struct surroundings *around, int normal, int side, int64_t position,
                          real mu, const struct face_strain *face) {
    struct spacing across = spacing_along(around->problem, normal, position + side - 1);
    struct primitive first = neighbour_at(around, steps(normal, side - 2));
    struct primitive last = neighbour_at(around, steps(normal, side + 1));
    real loss = 0;
    UNROLL
    for (int a = 0; a < 3; a++)
        loss +=
            face->jump[a] * (face->strain[a] - across.two_point * face->jump[a] +
                             face_derivative(&across, first.velocity[a], face->cell[0].velocity[a],
                                             face->cell[1].velocity[a], last.velocity[a]));
    return REAL(0.5) * loss * (mu + viscosity(&around->problem->gas, face->cell[side].rt));
}

/* So that a ring's window holds all that a cell reads. */
PHYSICS bool is_dissipation_narrow(const struct flow_problem *problem) {
    return !problem->marks && problem->reach <= GHOSTS;
}

/* A cell counts half of what each of its faces takes. */
PHYSICS void add_dissipation_in(const struct flow_view *view, const struct surroundings *around,
                                const int64_t cell[3], struct dissipation_totals *total) {
    const struct flow_problem *problem = &view->problem;
    const cell_mark *marks = around->window ? NULL : problem->marks;
    int64_t index = around->index;
    if (is_in_body(marks, index))
        return;
    struct face_means means = {{{0}}};
    if (problem->eddy_viscosity)
        means = eddy_means_at(problem, marks, index);
    struct primitive own = neighbour_at(around, steps(0, 0));
    real mu = viscosity(&problem->gas, own.rt);
    real viscous = 0, subgrid = 0, force[3] = {0, 0, 0};
    bool is_plain = is_plain_cell(marks, index);
    bool is_wide = !around->window && problem->reach > GHOSTS;
    if (!is_plain) {
        struct gradient gradient = velocity_gradient(view, cell[0], cell[1], cell[2]);
        viscous = mu * dissipation_per_viscosity(&gradient);
    }
    UNROLL
    for (int normal = 0; normal < 3; normal++) {
        if (!is_plain || !is_active(problem->dimensions, normal))
            continue;
        real half = REAL(0.5) * around->span[normal].inverse_width;
        UNROLL
        for (int side = 0; side < 2; side++) {
            READ_MEMORY_ANEW();
            struct face_strain face = strain_on_face(around, normal, side);
            if (mu > 0)
                viscous +=
                    half * (is_wide ? wide_viscous_loss(view, normal, side, cell, &face)
                                    : viscous_loss(around, normal, side, cell[normal], mu, &face));
            real weight = half * eddy_viscosity_on(&face, means.of[normal][side]);
            subgrid += weight * dot(face.strain, face.jump);
            UNROLL
            for (int a = 0; a < 3; a++)
                force[a] += (side ? 2 : -2) * weight * face.strain[a];
        }
    }
    struct cell_spacing spacing = spacing_at(problem, cell[0], cell[1], cell[2]);
    double share = share_of_gas(problem, &spacing, index);
    struct dissipation_totals part = {share * (double)viscous, share * (double)subgrid,
                                      share * (double)mu,
                                      share * (double)(dot(force, force) / own.rho)};
    merge_dissipation_totals(total, &part);
}

PHYSICS void add_dissipation(const struct flow_view *view, int64_t i, int64_t j, int64_t k,
                             struct dissipation_totals *total) {
    const int64_t cell[3] = {i, j, k};
    struct surroundings around = surroundings_at(&view->problem, view->state, i, j, k);
    add_dissipation_in(view, &around, cell, total);
}

/* Each column is NULL where the case has none. */
struct turbulence_row_job {
    const struct clock *clock;
    const struct volume_totals *volume;
    const struct dissipation_totals *totals;
    double gamma, widest_cell;
    double *dissipation, *subgrid_dissipation, *turbulent_mach, *re_lambda, *kmax_eta;
};

PHYSICS void write_turbulence_row(const struct turbulence_row_job *job) {
    const double *mean = job->volume->state, rho = mean[MASS];
    double kinetic = job->volume->kinetic_energy, squared_speed = 2 * kinetic / rho;
    for (int a = 0; a < 3; a++)
        squared_speed -= mean[MOMENTUM + a] * mean[MOMENTUM + a] / (rho * rho);
    squared_speed = fmax(squared_speed, 0.0);
    /* What the last subgrid step took, from a state that it has since made smoother. */
    double subgrid =
        job->totals->subgrid + 1.5 * job->clock->now.last_dt * job->totals->squared_force;
    *job->dissipation = job->totals->viscous + subgrid;
    if (job->subgrid_dissipation)
        *job->subgrid_dissipation = subgrid;
    if (job->turbulent_mach)
        *job->turbulent_mach =
            sqrt(squared_speed * rho / (job->gamma * (job->gamma - 1) * (mean[ENERGY] - kinetic)));
    if (!job->re_lambda)
        return;
    double nu = job->totals->mu / rho, epsilon = *job->dissipation / rho;
    *job->re_lambda = epsilon > 0 ? squared_speed / 3 * sqrt(15 / (nu * epsilon)) : 0;
    *job->kmax_eta = epsilon > 0 ? M_PI / job->widest_cell * sqrt(nu * sqrt(nu / epsilon)) : 0;
}
