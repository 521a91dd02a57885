/* One Runge-Kutta stage of the flow, once the fluxes are known. */
#pragma once

#include "physics/clock.h"
#include "physics/flow/flux/quadrature.h"
#include "physics/flow/source/body_force.h"
#include "physics/runge_kutta.h"

/* What the device has decided for the present step. */
struct step_plan {
    real dt;
    struct body_force force;
    bool running;
};

/* `next_state` may be `increment`, and `next_increment` may be `increment`; neither is `state`. */
struct stage_job {
    struct flow_problem problem;
    struct quadrature_rule rule;
    void *workspace;
    struct box cells; /* the part of the block to advance; start[0] is even */
    const struct step_plan *plan;
    real a, b;
    struct instant instant, next_instant; /* of `state` and `next_state` */
    const real *state;
    const real *increment; /* NULL in the first stage */
    real *next_state;
    real *next_increment;        /* NULL in the last stage */
    const uint8_t *upwind_faces; /* see sensor.h; NULL unless the flux is hybrid */
};

PHYSICS real flux_balance(const struct spacing *spacing, real low, real high) {
    return (low - high) * spacing->inverse_width;
}
