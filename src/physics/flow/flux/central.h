/* The fourth-order central flux through a face, in the face's own axes. */
#pragma once

#include "physics/flow/window.h"

/* Adds `weight` times a two-point flux that keeps kinetic energy and pressure equilibrium
 * (Shima, Kuya, Tamaki and Kawai 2021). Sums stand for means, with the halves in the factors. */
PHYSICS void add_two_point_flux(const struct gas *gas, const struct primitive *left,
                                const struct primitive *right, real weight,
                                struct conserved *flux) {
    real velocity_sum[3];
    UNROLL
    for (int a = 0; a < 3; a++)
        velocity_sum[a] = left->velocity[a] + right->velocity[a];
    real p_left = pressure(left), p_right = pressure(right), p_sum = p_left + p_right;
    real speed = weight / 8 * velocity_sum[0];
    real half_mass = (left->rho + right->rho) * speed;

    flux->of[MASS] += 2 * half_mass;
    UNROLL
    for (int a = 0; a < 3; a++)
        flux->of[MOMENTUM + a] += half_mass * velocity_sum[a];
    flux->of[MOMENTUM] += weight / 2 * p_sum;
    flux->of[ENERGY] += half_mass * dot(left->velocity, right->velocity);
    flux->of[ENERGY] += 2 * gas->energy_per_rt * p_sum * speed;
    flux->of[ENERGY] += weight / 2 * (p_left * right->velocity[0] + p_right * left->velocity[0]);
}

/* The conservative form of Pirozzoli (2010). */
PHYSICS struct conserved central_flux(const struct gas *gas, const struct line *line) {
    struct conserved flux = {{0}};
    add_two_point_flux(gas, &line->cell[LOW - 1], &line->cell[HIGH], REAL(-1.0 / 6), &flux);
    add_two_point_flux(gas, &line->cell[LOW], &line->cell[HIGH + 1], REAL(-1.0 / 6), &flux);
    add_two_point_flux(gas, &line->cell[LOW], &line->cell[HIGH], REAL(4.0 / 3), &flux);
    return flux;
}
