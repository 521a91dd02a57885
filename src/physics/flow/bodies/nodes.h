/* The band's cells as finite volumes of second order, and the state that each gives at a point. */
#pragma once

#include "physics/bodies.h"
#include "physics/flow/stage.h"

/* The primitive variables, but with the pressure in the density's place. */
enum { PRESSURE = RHO };

struct node_state {
    real value[VARIABLES], slope[VARIABLES][3];
    real trust, thermal_trust; /* in the slopes: 1 where the flow is smooth, and 0 at a jump */
    real lapse;                /* see rise_to */
};

struct node_balance {
    struct conserved gain, moment[3];
};

struct body_wall {
    bool slips;
    real rt; /* 0 if it is adiabatic */
};

struct band_job {
    struct stage_job stage;
    bool is_swept;
    real gravity[3];
    struct body_force held; /* as in a gravity_job */
    int64_t own_nodes, balanced_nodes, fitted_nodes, node_count, cut_count, plain_count, wall_count;
    struct band_node *nodes;
    struct band_link *links;
    struct band_side *sides;
    struct cut_face *cut_faces;
    struct plain_face *plain_faces;
    struct wall_patch *walls;
    struct body_wall *bodies;
    struct node_state *states;
    struct conserved *fluxes;   /* on a unit of area, in the frame */
    struct conserved *excesses; /* two for each cut face, and then one for each wall */
    struct node_balance *balances;
    struct conserved *memories; /* of the own nodes, which the stage kernel may write over */
};

/* A list goes to a kernel as rows, which threads can share out. */
enum { LIST_ROW = 64 };

PHYSICS struct box box_of_list(int64_t count) {
    struct box box = {{0, 0, 0}, {LIST_ROW, (count + LIST_ROW - 1) / LIST_ROW, 1}};
    return box;
}

PHYSICS int64_t place_in_list(int64_t i, int64_t j, int64_t k) {
    return i + LIST_ROW * (j + k);
}

PHYSICS void load_node_values(const struct band_job *job, int64_t index, real value[VARIABLES]) {
    struct primitive q = load_primitive(&job->stage.problem, job->stage.state, index);
    value[PRESSURE] = pressure(&q);
    UNROLL
    for (int a = 0; a < 3; a++)
        value[VELOCITY + a] = q.velocity[a];
    value[RT] = q.rt;
}

PHYSICS real trust_between(real a, real b) {
    return within(REAL(1 / (2 - SMOOTH_RATIO)) * (2 - larger(a, b) * reciprocal(smaller(a, b))), 0,
                  1);
}

/* The pressure's slopes are those of p^lapse, in units of the node's own. Under gravity the lapse
 * is the change of rt with the potential, which makes that linear in gas at rest. Else it is 1. */
PHYSICS real rise_to(const struct node_state *node, real p) {
    real own = node->value[PRESSURE], lapse = node->lapse;
    return lapse == 1 ? p - own
                      : own * REAL_MATH(expm1)(lapse * REAL_MATH(log1p)((p - own) / own)) / lapse;
}

/* And back, to the difference of the pressures. */
PHYSICS real gain_after(const struct node_state *node, real rise) {
    real own = node->value[PRESSURE], lapse = node->lapse;
    rise = within(rise, REAL(-0.5) * own, REAL(0.5) * own);
    return lapse == 1 ? rise : own * REAL_MATH(expm1)(REAL_MATH(log1p)(lapse * rise / own) / lapse);
}

PHYSICS bool has_gravity(const struct band_job *job) {
    return dot(job->gravity, job->gravity) > 0;
}

PHYSICS void fit_atmosphere(const struct band_job *job, const struct band_node *node,
                            struct node_state *state) {
    real lapse =
        within(dot(state->slope[RT], job->gravity) / dot(job->gravity, job->gravity), -1, 1);
    state->lapse = magnitude(lapse) > REAL(1e-12) ? lapse : REAL(1e-12);
    UNROLL
    for (int a = 0; a < 3; a++)
        state->slope[PRESSURE][a] =
            state->value[PRESSURE] / state->value[RT] * (real)node->unseen[a];
    for (int l = 0; l < node->link_count; l++) {
        const struct band_link link = job->links[node->first_link + l];
        real other[VARIABLES];
        load_node_values(job, link.index, other);
        real rise = rise_to(state, other[PRESSURE]);
        UNROLL
        for (int a = 0; a < 3; a++)
            state->slope[PRESSURE][a] += (real)link.weight[a] * rise;
    }
}

PHYSICS void fit_node(const struct band_job *job, int64_t i, int64_t j, int64_t k) {
    int64_t number = place_in_list(i, j, k);
    if (number >= job->fitted_nodes)
        return;
    const struct band_node node = job->nodes[number];
    struct node_state state = {{0}, {{0}}, 1, 1, 1};
    load_node_values(job, node.index, state.value);
    for (int l = 0; l < node.link_count; l++) {
        const struct band_link link = job->links[node.first_link + l];
        real other[VARIABLES];
        load_node_values(job, link.index, other);
        UNROLL
        for (int v = 0; v < VARIABLES; v++) {
            UNROLL
            for (int a = 0; a < 3; a++)
                state.slope[v][a] += (real)link.weight[a] * (other[v] - state.value[v]);
        }
        state.trust = smaller(state.trust, trust_between(other[PRESSURE], state.value[PRESSURE]));
        state.thermal_trust =
            smaller(state.thermal_trust, trust_between(other[RT], state.value[RT]));
    }
    state.thermal_trust = smaller(state.thermal_trust, state.trust);
    if (has_gravity(job))
        fit_atmosphere(job, &node, &state);
    job->states[number] = state;
    if (number < job->own_nodes)
        job->memories[number] = load_state(job->stage.memory ? job->stage.memory : job->stage.state,
                                           job->stage.problem.layout.size, node.index);
}

PHYSICS real change_over(const real slope[3], const float offset[3]) {
    return slope[0] * (real)offset[0] + slope[1] * (real)offset[1] + slope[2] * (real)offset[2];
}

/* The node's state with these changes, as far as they can be trusted. Its pressure stands apart, so
 * that gas at rest pushes alike on all sides, to the last bit. */
struct point_state {
    struct primitive q;
    real p;
};

PHYSICS struct point_state changed_by(const struct node_state *node, const real change[VARIABLES]) {
    const real *value = node->value;
    struct point_state point;
    real half_rt = REAL(0.5) * value[RT];
    point.p = value[PRESSURE] + node->trust * gain_after(node, change[PRESSURE]);
    point.q.rt = value[RT] + node->thermal_trust * within(change[RT], -half_rt, half_rt);
    point.q.rho = point.p * reciprocal(point.q.rt);
    /* A larger step in velocity could take more energy out of the cell than it has. */
    real asked = dot(change + VELOCITY, change + VELOCITY);
    real scale = node->trust * (asked > half_rt ? root(half_rt * reciprocal(asked)) : 1);
    UNROLL
    for (int a = 0; a < 3; a++)
        point.q.velocity[a] = value[VELOCITY + a] + scale * change[VELOCITY + a];
    return point;
}

/* The share of a jump in normal velocity that is damped. All of it would swamp a slow flow's
 * pressure (Thornber et al. 2008). */
PHYSICS real damped_share(const struct gas *gas, const struct primitive *q, real trust) {
    real mach = root(REAL_MIN + dot(q->velocity, q->velocity) * reciprocal(gas->gamma * q->rt));
    return within(larger(mach, 1 - trust), REAL(0.4), 1);
}
