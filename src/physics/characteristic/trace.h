/* The state at a cell's centre after half a step: the moments of the Gauss-Hermite samples that
 * arrive there, each traced back to its departure point. docs/characteristic.md has the algebra. */
#pragma once

#include "physics/characteristic/slopes.h"
#include "physics/flow/flux/quadrature.h"

/* The nodes xi and -xi, which share one root. A node at zero is a pair of half its weight. */
struct node_pair {
    real xi[2], weight;
};

struct characteristic_rule {
    struct quadrature_rule line; /* for the faces */
    real internal_energy;        /* over sigma^2, of the degrees of freedom that no node samples */
    int pairs;
    struct node_pair pair[MAX_QUADRATURE_POINTS * MAX_QUADRATURE_POINTS / 2];
};

/* The product of `line` with itself, or in 1-D with a single node at zero. */
PHYSICS struct characteristic_rule characteristic_rule_of(const struct quadrature_rule *line,
                                                          const struct gas *gas, int dimensions) {
    int nodes = dimensions == 2 ? line->points * line->points : line->points;
    real internal_energy = (gas->energy_per_rt - REAL(0.5) * (real)dimensions) / 2;
    struct characteristic_rule rule = {*line, internal_energy, (nodes + 1) / 2, {{{0}, 0}}};
    for (int n = 0; n < rule.pairs; n++) {
        int i = n % line->points, j = n / line->points;
        real weight = line->weight[i] * (dimensions == 2 ? line->weight[j] : 1);
        rule.pair[n].xi[0] = line->node[i];
        rule.pair[n].xi[1] = dimensions == 2 ? line->node[j] : 0;
        rule.pair[n].weight = 2 * n + 1 == nodes ? weight / 2 : weight;
    }
    return rule;
}

/* What the samples of one cell share. A sample with velocity c left from where a quantity q had
 * the value q - g.c, with g its slope times half of dt/dx; `drop` is such a g. */
enum {
    TRACE_INVERSE = 0, /* of M = I + the drop of the velocity in the plane, by rows */
    TRACE_DRIFT = 4,   /* the velocity of a sample with xi = 0 */
    TRACE_RHO_DROP = 6,
    TRACE_RT_DROP = 8,
    TRACE_CROSS_DROP = 10,
    TRACE_CROSS = 12,    /* the velocity across the plane */
    TRACE_RHO,           /* over det M, as is its drop */
    TRACE_SIGMA_SQUARED, /* 2 rt where the sample with xi = 0 left */
    TRACE_VALUES
};

struct trace {
    real of[TRACE_VALUES];
};

PHYSICS real plane_dot(const real a[2], const real b[2]) {
    return a[0] * b[0] + a[1] * b[1];
}

/* `ratio` is dt/dx in both directions. */
PHYSICS struct trace start_trace(const struct primitive *q, const struct slopes *slopes,
                                 const real ratio[2]) {
    real m[2][2];
    UNROLL
    for (int row = 0; row < 2; row++) {
        UNROLL
        for (int d = 0; d < 2; d++)
            m[row][d] = REAL(0.5) * ratio[d] * slopes->along[d].velocity[plane_axis(row)];
        m[row][row] += 1;
    }
    real inverse_determinant = reciprocal(m[0][0] * m[1][1] - m[0][1] * m[1][0]);
    real velocity[2] = {q->velocity[plane_axis(0)], q->velocity[plane_axis(1)]};

    struct trace trace;
    real *of = trace.of;
    of[TRACE_CROSS] = q->velocity[1];
    of[TRACE_RHO] = q->rho * inverse_determinant;
    UNROLL
    for (int d = 0; d < 2; d++) {
        real *row = &of[TRACE_INVERSE + 2 * d], half = REAL(0.5) * ratio[d];
        row[d] = m[1 - d][1 - d] * inverse_determinant;
        row[1 - d] = -m[d][1 - d] * inverse_determinant;
        of[TRACE_DRIFT + d] = plane_dot(row, velocity);
        of[TRACE_RHO_DROP + d] = half * slopes->along[d].rho * of[TRACE_RHO];
        of[TRACE_RT_DROP + d] = half * slopes->along[d].rt * q->rt;
        of[TRACE_CROSS_DROP + d] = half * slopes->along[d].velocity[1];
    }
    of[TRACE_SIGMA_SQUARED] = 2 * (q->rt - plane_dot(&of[TRACE_RT_DROP], &of[TRACE_DRIFT]));
    return trace;
}

/* The velocity is the drift + sigma `spread`, with the sigma of the departure point. That makes a
 * quadratic in sigma, whose two roots are the pair's two samples: the negative one turns xi round.
 */
PHYSICS void add_node_pair(const struct trace *trace, const struct node_pair *pair,
                           real internal_energy, struct conserved *moments) {
    const real *of = trace->of;
    real spread[2] = {plane_dot(&of[TRACE_INVERSE], pair->xi),
                      plane_dot(&of[TRACE_INVERSE + 2], pair->xi)};
    real shift = -plane_dot(&of[TRACE_RT_DROP], spread);
    real discriminant = square(shift) + of[TRACE_SIGMA_SQUARED];
    real inverse_radical = inverse_root(discriminant), radical = discriminant * inverse_radical;
    UNROLL
    for (int sign = -1; sign <= 1; sign += 2) {
        real sigma = shift + (real)sign * radical;
        real c[2] = {of[TRACE_DRIFT] + sigma * spread[0], of[TRACE_DRIFT + 1] + sigma * spread[1]};
        real cross = of[TRACE_CROSS] - plane_dot(&of[TRACE_CROSS_DROP], c);
        real mass = pair->weight * inverse_radical * magnitude(sigma) *
                    (of[TRACE_RHO] - plane_dot(&of[TRACE_RHO_DROP], c));
        moments->of[MASS] += mass;
        moments->of[MOMENTUM + plane_axis(0)] += mass * c[0];
        moments->of[MOMENTUM + plane_axis(1)] += mass * c[1];
        moments->of[MOMENTUM + 1] += mass * cross;
        moments->of[ENERGY] += mass * (REAL(0.5) * (plane_dot(c, c) + square(cross)) +
                                       internal_energy * square(sigma));
    }
}
