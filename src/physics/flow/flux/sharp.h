/* What the quadrature flux needs to make the most of WENO's states. */
#pragma once

#include "physics/flow/flux/euler.h"
#include "physics/flow/reconstruction/weno.h"

/* Samples that cross the face both ways would smear a contact at the speed of sound. So both sides
 * get the entropy of the side that the gas comes from, blended within Mach 0.1 of rest. The samples
 * also damp the velocity more than sound would, and a fifth of its jump goes. */
PHYSICS void sharpen_contact(const struct gas *gas, real faint, struct face_states *states) {
    struct primitive *low = &states->side[0], *high = &states->side[1];
    real p[2] = {pressure(low), pressure(high)};
    real per_stiffness = reciprocal(REAL(0.5) * gas->gamma * (p[0] + p[1]));
    real squeeze = (p[1] - p[0]) * per_stiffness, lighter = smaller(low->rho, high->rho);
    real contact = (high->rho - low->rho) - lighter * squeeze;
    real per_sound = root(REAL(0.5) * (low->rho + high->rho) * per_stiffness);
    real mach = REAL(0.5) * ((low->velocity[0] + high->velocity[0]) * per_sound - squeeze);
    real from_low = within(REAL(0.5) + 5 * mach, 0, 1);
    /* Not in a shock, nor where a heavy gas's sound would be too much for a light cell's step. */
    real strength = square(contact * reciprocal(lighter));
    real share = reciprocal(1 + 4 * square(squeeze) + REAL(0.03) * strength);
    real closer = REAL(0.1) * share * (high->velocity[0] - low->velocity[0]);
    /* A jump whose square is below `faint` keeps some damping. */
    share *= 1 - REAL(0.25) * faint * reciprocal(faint + strength + REAL_MIN);
    low->rho += share * (1 - from_low) * contact;
    high->rho -= share * from_low * contact;
    low->velocity[0] += closer;
    high->velocity[0] -= closer;
    low->rt = p[0] * reciprocal(low->rho);
    high->rt = p[1] * reciprocal(high->rho);
}

/* The squares of the fourth and the fifth difference about the face. */
PHYSICS real squared_roughness(const real q[WENO_CELLS], real per_unit) {
    real fourth = REAL(0.5) * (q[0] + q[5]) - REAL(1.5) * (q[1] + q[4]) + (q[2] + q[3]);
    real fifth = (q[5] - q[0]) - 5 * (q[4] - q[1]) + 10 * (q[3] - q[2]);
    return square(fourth * per_unit) + square(fifth * per_unit);
}

/* 1 to eighth order in smooth flow, and 0 at a jump. */
PHYSICS real line_smoothness(const struct gas *gas, const struct primitive cells[WENO_CELLS]) {
    real rho[WENO_CELLS], p[WENO_CELLS], speed[WENO_CELLS];
    real least_rho = REAL_MAX, least_p = REAL_MAX;
    UNROLL
    for (int c = 0; c < WENO_CELLS; c++) {
        rho[c] = cells[c].rho;
        p[c] = pressure(&cells[c]);
        speed[c] = cells[c].velocity[0];
        least_rho = smaller(least_rho, rho[c]);
        least_p = smaller(least_p, p[c]);
    }
    real rough =
        squared_roughness(rho, reciprocal(least_rho)) + squared_roughness(p, reciprocal(least_p)) +
        squared_roughness(
            speed, inverse_root(gas->gamma * (cells[WENO_REACH].rt + cells[WENO_REACH - 1].rt)));
    return reciprocal(1 + 30 * smaller(rough, REAL(1e30)));
}

/* The difference of the flux's point values is of second order only. Two terms of its series make
 * it the fifth (Jiang, Shu and Zhang 2013), and are what `flux` starts from. They would ring at a
 * jump, so there the states take their part, as in a scheme of finite volumes. */
PHYSICS struct face_states sharp_face_states(const struct gas *gas,
                                             const struct primitive cells[WENO_CELLS], real faint,
                                             struct conserved *flux) {
    real smooth = line_smoothness(gas, cells);
    UNROLL
    for (int c = 0; c < WENO_CELLS; c++) {
        int inward = c < WENO_REACH ? c : WENO_CELLS - 1 - c;
        real weight = inward == 0 ? 19 : inward == 1 ? -137 : 118;
        add_euler_flux(gas, &cells[c], smooth * (weight / 3840), flux);
    }
    struct face_states states = weno_face_states(gas, cells, 1 - smooth);
    sharpen_contact(gas, faint, &states);
    return states;
}
