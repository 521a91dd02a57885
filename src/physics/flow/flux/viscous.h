/* Viscous stress and heat conduction, as fluxes through a face. */
#pragma once

#include "physics/flow/window.h"

/* The derivative at a face whose difference across a cell is the fourth-order Laplacian. */
PHYSICS real face_derivative(const struct spacing *spacing, real q0, real q1, real q2, real q3) {
    return (15 * (q2 - q1) - (q3 - q0)) * spacing->four_point;
}

PHYSICS real velocity_derivative(const struct spacing *spacing, const struct line *line, int a) {
    return face_derivative(spacing, line->cell[LOW - 1].velocity[a], line->cell[LOW].velocity[a],
                           line->cell[HIGH].velocity[a], line->cell[HIGH + 1].velocity[a]);
}

/* Along the normal. */
PHYSICS real heat_flux(const struct gas *gas, const struct spacing *spacing,
                       const struct line *line, real mu) {
    return -gas->conduction * mu *
           face_derivative(spacing, line->cell[LOW - 1].rt, line->cell[LOW].rt, line->cell[HIGH].rt,
                           line->cell[HIGH + 1].rt);
}

/* Along `axis`, which lies in the face: the mean of the two cells' centred derivatives. */
PHYSICS real derivative_in_face(const struct window *window, const struct cell_spacing *spacing,
                                int normal, int variable, int axis) {
    return REAL(0.5) * spacing->along[axis].centred *
           (centred_difference(window, variable, steps(normal, 0), axis) +
            centred_difference(window, variable, steps(normal, 1), axis));
}

PHYSICS real face_viscosity(const struct window *window, int normal) {
    return REAL(0.5) * (mu_at(window, steps(normal, 0)) + mu_at(window, steps(normal, 1)));
}

/* Newtonian, with no bulk viscosity. */
PHYSICS void add_viscous_flux(const struct gas *gas, const struct window *window,
                              const struct cell_spacing *spacing, int dimensions, int normal,
                              const struct line *line, real mu, struct conserved *flux) {
    const struct spacing *across = &spacing->along[normal];
    real strain[3];
    UNROLL
    for (int a = 0; a < 3; a++)
        strain[a] = velocity_derivative(across, line, a);
    strain[0] += REAL(1.0 / 3) * across->two_point *
                 (line->cell[HIGH].velocity[0] - line->cell[LOW].velocity[0]);
    UNROLL
    for (int a = 1; a < 3; a++) {
        int axis = frame_axis_of(normal, a);
        if (!is_active(dimensions, axis))
            continue;
        strain[a] += derivative_in_face(window, spacing, normal, VELOCITY + normal, axis);
        strain[0] -=
            REAL(2.0 / 3) * derivative_in_face(window, spacing, normal, VELOCITY + axis, axis);
    }
    real work = 0;
    UNROLL
    for (int a = 0; a < 3; a++) {
        flux->of[MOMENTUM + a] -= mu * strain[a];
        work += strain[a] * (line->cell[LOW].velocity[a] + line->cell[HIGH].velocity[a]);
    }
    flux->of[ENERGY] += heat_flux(gas, across, line, mu) - REAL(0.5) * mu * work;
}
