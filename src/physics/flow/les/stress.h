/* The subgrid stress and heat flux through the faces of one cell, at second order. They read the
 * cell's 18 nearest neighbours. */
#pragma once

#include "physics/flow/window.h"

/* A cell's geometry along one axis. Pairs are for its low and its high face. */
struct span {
    real inverse_width, centred, two_point[2];
    real conducts[2]; /* 0 on a solid boundary, else 1 */
};

/* `is_stretched` is the axis's own; it stands apart so that a kernel can make it a constant. */
PHYSICS struct span span_by(bool is_stretched, const struct flow_problem *problem, int axis,
                            int64_t position) {
    struct spacing own = problem->first_spacing[axis], before = own;
    if (is_stretched) {
        own = problem->spacing[axis][position];
        before = problem->spacing[axis][position - 1];
    }
    struct span span = {own.inverse_width,
                        own.centred,
                        {before.two_point, own.two_point},
                        {(real)(position != problem->solid_up_to[axis]),
                         (real)(position - 1 != problem->solid_from[axis])}};
    return span;
}

PHYSICS struct span span_along(const struct flow_problem *problem, int axis, int64_t position) {
    return span_by(problem->is_stretched[axis], problem, axis, position);
}

/* A cell and the gas around it: in a state, or in a ring's window on that state. */
struct surroundings {
    const struct flow_problem *problem;
    const real *state;
    int64_t index;
    struct span span[3];
    int dimensions;              /* 3 without a window */
    const struct window *window; /* or NULL */
};

PHYSICS struct surroundings surroundings_at(const struct flow_problem *problem, const real *state,
                                            int64_t i, int64_t j, int64_t k) {
    struct surroundings around = {
        problem,
        state,
        cell_index(&problem->layout, i, j, k),
        {span_along(problem, 0, i), span_along(problem, 1, j), span_along(problem, 2, k)},
        3,
        NULL};
    return around;
}

/* Along an inactive axis a cell is its own neighbour. */
PHYSICS int64_t stride_to_neighbour(const struct flow_problem *problem, int axis) {
    return axis == 0 ? 1 : (problem->layout.ghosts[axis] > 0) * problem->layout.stride[axis];
}

PHYSICS struct primitive neighbour_at(const struct surroundings *around, struct offset offset) {
    int64_t index = around->index;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        offset.along[axis] *= is_active(around->dimensions, axis);
        index += offset.along[axis] * stride_to_neighbour(around->problem, axis);
    }
    if (!around->window)
        return load_primitive(around->problem, around->state, index);
    return stored_primitive(around->window->plane[GHOSTS + offset.along[2]],
                            around->window->variable, window_place(around->window, offset));
}

/* Of the velocity's component `a`. */
PHYSICS real centred_slope(const struct surroundings *around, struct offset at, int a, int axis) {
    return around->span[axis].centred * (neighbour_at(around, and_steps(at, axis, 1)).velocity[a] -
                                         neighbour_at(around, and_steps(at, axis, -1)).velocity[a]);
}

/* Vectors are in the frame. */
struct face_strain {
    struct primitive cell[2]; /* below and above it */
    real jump[3];             /* of the velocity */
    real strain[3];           /* the stress on it over the viscosity */
};

PHYSICS struct face_strain strain_on_face(const struct surroundings *around, int normal, int side) {
    struct face_strain face;
    UNROLL
    for (int n = 0; n < 2; n++)
        face.cell[n] = neighbour_at(around, steps(normal, side + n - 1));
    UNROLL
    for (int a = 0; a < 3; a++) {
        face.jump[a] = face.cell[1].velocity[a] - face.cell[0].velocity[a];
        face.strain[a] =
            (a == normal ? REAL(4.0 / 3) : 1) * around->span[normal].two_point[side] * face.jump[a];
    }
    UNROLL
    for (int n = 0; n < 4; n++) {
        int a = (normal + 1 + n / 2) % 3;
        struct offset at = steps(normal, side + n % 2 - 1);
        face.strain[a] += REAL(0.5) * centred_slope(around, at, normal, a);
        face.strain[normal] -= REAL(1.0 / 3) * centred_slope(around, at, a, a);
    }
    return face;
}

/* The mean eddy viscosities of a cell and each of its neighbours, [axis][side]. */
struct face_means {
    real of[3][2];
};

PHYSICS int64_t neighbour_index(const struct flow_problem *problem, int64_t index, int face) {
    return index + (face % 2 ? 1 : -1) * stride_to_neighbour(problem, face / 2);
}

/* `marks` is the problem's, or NULL far from any body. Nothing enters a body's band. */
PHYSICS struct face_means eddy_means_at(const struct flow_problem *problem, const cell_mark *marks,
                                        int64_t index) {
    const real *mu = problem->eddy_viscosity;
    struct face_means means;
    UNROLL
    for (int n = 0; n < 6; n++)
        means.of[n / 2][n % 2] = REAL(0.5) * (mu[index] + mu[neighbour_index(problem, index, n)]);
    /* Apart from the loads above, or a GPU would wait for each in turn. */
    if (marks) {
        UNROLL
        for (int n = 0; n < 6; n++)
            if (!(marks[index] & marks[neighbour_index(problem, index, n)] & IS_PLAIN))
                means.of[n / 2][n % 2] = 0;
    }
    return means;
}

/* The mean is scaled by the ratio of the densities, or a light cell beside a heavy one would
 * diffuse faster than either. */
PHYSICS real eddy_viscosity_on(const struct face_strain *face, real mean) {
    real low = face->cell[0].rho, high = face->cell[1].rho;
    return mean * smaller(low, high) * reciprocal(larger(low, high));
}

/* Over the eddy viscosity. Eddies mix the enthalpy together with the potential energy, so an
 * adiabatic atmosphere conducts nothing. */
PHYSICS real eddy_heat_flux(const struct surroundings *around, const struct face_strain *face,
                            int normal, int side) {
    const struct flow_problem *problem = around->problem;
    const struct span *span = &around->span[normal];
    real slope = problem->gas.gamma * problem->gas.energy_per_rt * span->two_point[side] *
                 (face->cell[1].rt - face->cell[0].rt);
    real gravity = (real)(problem->boundary[normal][0].type != BOUNDARY_PERIODIC) *
                   problem->force.per_mass[normal];
    return span->conducts[side] * problem->inverse_eddy_prandtl * (gravity - slope);
}

/* The cell after the eddy viscosity alone has acted for `dt`. */
PHYSICS struct conserved after_subgrid_step(const struct surroundings *around,
                                            const struct face_means *means, real dt) {
    struct conserved rate = {{0}};
    UNROLL
    for (int n = 0; n < 6; n++) {
        int normal = n / 2, side = n % 2;
        if (!is_active(around->dimensions, normal))
            continue;
        struct face_strain face = strain_on_face(around, normal, side);
        real weight = (side ? 1 : -1) * around->span[normal].inverse_width *
                      eddy_viscosity_on(&face, means->of[normal][side]);
        real twice_work = 0;
        UNROLL
        for (int a = 0; a < 3; a++) {
            rate.of[MOMENTUM + a] += weight * face.strain[a];
            twice_work += face.strain[a] * (face.cell[0].velocity[a] + face.cell[1].velocity[a]);
        }
        rate.of[ENERGY] +=
            weight * (REAL(0.5) * twice_work - eddy_heat_flux(around, &face, normal, side));
    }
    struct conserved cell = load_state(around->state, around->problem->layout.size, around->index);
    UNROLL
    for (int v = MOMENTUM; v < VARIABLES; v++)
        cell.of[v] += dt * rate.of[v];
    return cell;
}

/* The means of the two faces on `normal`. */
struct subgrid_fluxes {
    real stress[3], heat;
};

PHYSICS struct subgrid_fluxes subgrid_fluxes_along(const struct surroundings *around, int normal) {
    struct face_means means = eddy_means_at(around->problem, around->problem->marks, around->index);
    struct subgrid_fluxes fluxes = {{0, 0, 0}, 0};
    UNROLL
    for (int side = 0; side < 2; side++) {
        struct face_strain face = strain_on_face(around, normal, side);
        real half_mu = REAL(0.5) * eddy_viscosity_on(&face, means.of[normal][side]);
        UNROLL
        for (int a = 0; a < 3; a++)
            fluxes.stress[a] += half_mu * face.strain[a];
        fluxes.heat += half_mu * eddy_heat_flux(around, &face, normal, side);
    }
    return fluxes;
}
