/* A face that is open, split into patches, or given by formulas. One thread takes a column: a cell
 * of the face, with the cells behind it and the ghosts before it. */
#pragma once

#include "physics/flow/boundary/ghosts.h"
#include "physics/table.h"

struct patch_kind {
    enum boundary_type type;
    bool has_rho, has_p, has_temperature;
    bool follows_weight; /* its pressure is that of one height */
};

/* What an outflow or a farfield remembers in each cell. Velocities are in the face's own axes. */
enum {
    /* The gas outside an outflow. A pressure of 0 marks a memory that is still empty. */
    MEMORY_P,
    MEMORY_OUTWARD,
    MEMORY_ENTROPY, /* as rho/p^(1/gamma) */
    MEMORY_ALONG,
    /* For waves that meet the face at an angle: what they add to the outward velocity, and their
     * own velocity along the face. */
    MEMORY_SHIFT = MEMORY_ALONG + 2,
    MEMORY_SWAY,
    MEMORY_WAKE = MEMORY_SWAY + 2, /* what a jet or a wake adds to a farfield's outward velocity */
    MEMORY_WEIGHT,                 /* the pressure of the atmosphere outside, over the given one */
    MEMORY_STREAM,                 /* the mean velocity, less a farfield's given one */
    MEMORY_VALUES = MEMORY_STREAM + 3,
};

struct face_values {
    struct patch_kind kind[MAX_PATCHES];
    struct table given[FACE_QUANTITIES]; /* velocities in the frame */
    struct box known; /* the block's cells on the face and its neighbours', at 0 along the normal */
    const real *eddies;   /* optional: added to an inflow's velocity, in dense arrays of `known` */
    struct layout memory; /* of a memory, whose values follow each other along the normal */
    real depth[MAX_GHOSTS]; /* of the last cells' centres; those of the ghosts mirror them */
    real length;            /* of the box, along the normal */
    real r;
    bool is_reached; /* by this block */
    bool leans;      /* see lean_ghost */
};

struct face_job {
    struct flow_problem problem;
    const struct clock *clock;
    const real *state;
    const real *memory[3][2];
};

struct column {
    const struct flow_problem *problem;
    const struct face_values *face;
    int axis, side;
    int64_t at[3];        /* in the face's tables */
    int64_t last, inward; /* the index of the grid's last cell, which may be another rank's */
    struct patch_kind kind;
};

PHYSICS real given_value(const struct column *column, int quantity) {
    return table_at(&column->face->given[quantity], column->at);
}

/* Of any cell. In the ghosts of another face, the values are those of the nearest. */
PHYSICS struct column column_at(const struct flow_problem *problem, int axis, int side,
                                const int64_t cell[3]) {
    const struct layout *layout = &problem->layout;
    struct column column;
    column.problem = problem;
    column.face = problem->boundary[axis][side].values;
    column.axis = axis;
    column.side = side;
    column.inward = side ? -layout->stride[axis] : layout->stride[axis];
    column.last = layout->first;
    const struct box *known = &column.face->known;
    int64_t end = (side ? layout->global_n[axis] - 1 : 0) - layout->offset[axis];
    UNROLL
    for (int a = 0; a < 3; a++) {
        column.at[a] = known->start[a] + clamp_index(cell[a] - known->start[a], known->count[a]);
        column.last += (a == axis ? end : cell[a]) * layout->stride[a];
    }
    column.kind = column.face->kind[(int)given_value(&column, FACE_PATCH)];
    return column;
}

PHYSICS bool is_open(const struct column *column) {
    return column->kind.type != BOUNDARY_WALL && column->kind.type != BOUNDARY_SLIP;
}

PHYSICS real outward_sign(const struct column *column) {
    return column->side ? 1 : -1;
}

/* Or else the last before a body. */
PHYSICS struct primitive cell_behind(const struct column *column, const real *state, int depth) {
    const cell_mark *marks = column->problem->marks;
    for (int reached = 0; marks && reached < depth; reached++)
        if (!is_linked(marks[column->last + reached * column->inward], column->axis, !column->side))
            depth = reached;
    return load_primitive(column->problem, state, column->last + depth * column->inward);
}

/* The block's own index along the normal, which may lie outside it. */
PHYSICS int64_t index_behind(const struct column *column, int64_t depth) {
    const struct layout *layout = &column->problem->layout;
    return (column->side ? layout->global_n[column->axis] - 1 - depth : depth) -
           layout->offset[column->axis];
}

PHYSICS int64_t memory_index(const struct column *column, int value) {
    const struct layout *layout = &column->face->memory;
    return cell_index(layout, column->at[0], column->at[1], column->at[2]) +
           value * layout->stride[column->axis];
}
