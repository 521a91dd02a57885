/* The faces that are not plain: their tables, their memory and their ghost cells. */
#pragma once

#include "backend/arrays.h"
#include "case/case.h"
#include "physics/flow/boundary/column.h"

struct flow;

struct face {
    bool exists; /* and is not plain; this block need not reach it */
    struct face_values values, *on_device;

    /* Of an outflow or a farfield; else NULL. */
    real *memory; /* between steps */
    real *work;   /* two more in turn, and the stages' increment */
    real
        *current; /* that of the state that was made last; NULL unless the block reaches the face */
    struct block block;
    struct halo halo;
    char name[16];
};

#define flow_reserve_faces PER_PRECISION(flow_reserve_faces)
#define flow_prepare_faces PER_PRECISION(flow_prepare_faces)
#define flow_face_job PER_PRECISION(flow_face_job)
#define flow_face_columns PER_PRECISION(flow_face_columns)
#define flow_start_faces PER_PRECISION(flow_start_faces)
#define flow_fill_face_ghosts PER_PRECISION(flow_fill_face_ghosts)
#define flow_is_near_face PER_PRECISION(flow_is_near_face)
#define flow_weigh_atmosphere PER_PRECISION(flow_weigh_atmosphere)

void flow_reserve_faces(struct flow *flow);
/* After the terms, which may have set a face's `eddies`. */
void flow_prepare_faces(struct flow *flow);

struct face_job flow_face_job(const struct flow *flow, const real *state);
/* For column_in_box: `cells`, with the wanted sides in the place of `axis`. It may be empty. */
struct box flow_face_columns(struct box cells, int axis, bool low, bool high);

/* Fills the memory from the state, where no checkpoint has. */
void flow_start_faces(struct flow *flow);
/* Adds the ghosts beyond the faces to `filled`. */
void flow_fill_face_ghosts(struct flow *flow, real *state, struct box *filled);

/* terms/face_fluxes.c. Whether such a face may add to any of the block's cells. */
bool flow_is_near_face(const struct flow *flow, int axis, int side);

/* atmosphere.c. Whether gravity pulls along a face on this axis of x, y, z. */
static inline bool is_height_on(const struct sim_case *sim, int face_axis, int axis) {
    return axis != face_axis && sim->forcing.gravity[axis] != 0 &&
           sim->boundary[axis][0].type != BOUNDARY_PERIODIC;
}

/* MEMORY_WEIGHT for the block's cells, in the face's work array. All ranks call it. */
struct table flow_weigh_atmosphere(struct flow *flow, int axis, int side);
