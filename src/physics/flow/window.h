/* The primitive variables around one cell. Both back ends march along axis 2 over a ring of planes
 * (in shared memory, or in the cache), and this is how the formulas see that ring. */
#pragma once

#include "physics/flow/problem.h"

struct window {
    const real *plane[2 * GHOSTS + 1]; /* the cell's is in the middle */
    const real *mu[2];                 /* in the cell's plane and the one above */
    int cell;                          /* its place in a plane */
    int row, variable;                 /* strides */
};

struct offset {
    int along[3];
};

PHYSICS struct offset steps(int axis, int count) {
    struct offset offset = {{axis == 0 ? count : 0, axis == 1 ? count : 0, axis == 2 ? count : 0}};
    return offset;
}

PHYSICS struct offset and_steps(struct offset offset, int axis, int count) {
    offset.along[axis] += count;
    return offset;
}

PHYSICS int window_place(const struct window *window, struct offset offset) {
    return window->cell + offset.along[0] + offset.along[1] * window->row;
}

PHYSICS real value_at(const struct window *window, int variable, struct offset offset) {
    const real *plane = window->plane[GHOSTS + offset.along[2]];
    return plane[variable * window->variable + window_place(window, offset)];
}

PHYSICS real mu_at(const struct window *window, struct offset offset) {
    return window->mu[offset.along[2]][window_place(window, offset)];
}

/* q[+1] - q[-1] along `axis`, about the cell at `offset`. */
PHYSICS real centred_difference(const struct window *window, int variable, struct offset offset,
                                int axis) {
    return value_at(window, variable, and_steps(offset, axis, 1)) -
           value_at(window, variable, and_steps(offset, axis, -1));
}

/* Fluxes are written once, for a face's own axes: 0 is its normal, and 1 and 2 follow in turn. */
PHYSICS int frame_axis_of(int normal, int face_axis) {
    return (normal + face_axis) % 3;
}

/* The cell `count` steps along `normal`, with its velocity in the face's axes. */
PHYSICS struct primitive cell_along(const struct window *window, int normal, int count) {
    struct primitive q;
    q.rho = value_at(window, RHO, steps(normal, count));
    UNROLL
    for (int a = 0; a < 3; a++)
        q.velocity[a] = value_at(window, VELOCITY + frame_axis_of(normal, a), steps(normal, count));
    q.rt = value_at(window, RT, steps(normal, count));
    return q;
}

/* Where a variable of a face's flux belongs in the frame. */
PHYSICS int frame_variable(int normal, int variable) {
    return variable == MASS || variable >= ENERGY
               ? variable
               : MOMENTUM + frame_axis_of(normal, variable - MOMENTUM);
}

/* And back: where a face's flux holds a variable of the frame. */
PHYSICS int face_variable(int normal, int variable) {
    return variable == MASS || variable >= ENERGY
               ? variable
               : MOMENTUM + (variable - MOMENTUM - normal + 3) % 3;
}

/* The cells about a face, which lies between LOW and HIGH. */
enum { LOW = GHOSTS - 1, HIGH, LINE_CELLS = 2 * GHOSTS };

struct line {
    struct primitive cell[LINE_CELLS];
};

/* The line through the high face of the window's cell. */
PHYSICS struct line line_along(const struct window *window, int normal) {
    struct line line;
    UNROLL
    for (int c = 0; c < LINE_CELLS; c++)
        line.cell[c] = cell_along(window, normal, c - LOW);
    return line;
}
