/* What the files of the scalars share. */
#pragma once

#include "kernels/scalars.h"
#include "models/flow/flow.h"

/* The arrays of the layout in the scratch memory, in this order. */
enum scalar_scratch {
    SCRATCH_MASS,
    SCRATCH_NEXT_MASS,
    SCRATCH_OWED,
    SCRATCH_BAND,
    SCRATCH_VALUES,
    SCRATCH_END
};

#define scalars_scratch PER_PRECISION(scalars_scratch)
#define scalars_band PER_PRECISION(scalars_band)
#define scalars_mass_record PER_PRECISION(scalars_mass_record)
#define scalars_reserve_record PER_PRECISION(scalars_reserve_record)
#define scalars_record_stage PER_PRECISION(scalars_record_stage)
#define scalars_close_record PER_PRECISION(scalars_close_record)
#define scalars_is_needed PER_PRECISION(scalars_is_needed)
#define scalars_fill_ghosts PER_PRECISION(scalars_fill_ghosts)
#define scalars_transport PER_PRECISION(scalars_transport)
#define scalars_diffusion_job PER_PRECISION(scalars_diffusion_job)
#define scalars_diffuse PER_PRECISION(scalars_diffuse)

static inline bool do_scalars_diffuse(const struct sim_case *sim) {
    return sim->gas.viscosity > 0 || has_les(sim);
}

/* How many active axes come before this one. */
static inline int active_place(int dimensions, int axis) {
    return axis == 2 ? dimensions - 1 : axis;
}

/* The block's cells and one layer of ghosts: at the low ends, or with `high` 1 at all. */
static inline struct box with_first_ghosts(const struct layout *layout, int high) {
    struct box cells = interior_of(layout);
    for (int axis = 0; axis < 3; axis++)
        if (layout->ghosts[axis] > 0) {
            cells.start[axis] = -1;
            cells.count[axis] += 1 + high;
        }
    return cells;
}

/* term.c */
real *scalars_scratch(const struct flow *flow, enum scalar_scratch which);
struct band_lists scalars_band(struct flow *flow);

/* record.c */
struct mass_record scalars_mass_record(const struct flow *flow, real *memory);
void scalars_reserve_record(struct flow *flow);
void scalars_record_stage(struct flow *flow, const struct stage_job *stage);
void scalars_close_record(struct flow *flow);

/* transport.c. The first is false if the host, which takes part with several ranks, may skip the
 * gate's kernels and messages. The last leaves the values in `to`. */
bool scalars_is_needed(struct flow *flow, struct scalar_gate gate);
/* Along one axis, or with -1 along all. Other ranks' cells are left to the caller. */
void scalars_fill_ghosts(struct flow *flow, struct scalar_ghost_job job, int axis);
void scalars_transport(struct flow *flow, const real *state, real *to);

/* diffusion.c. The job has no gate and no arrays of its own yet. The other brings the values home.
 */
struct diffusion_job scalars_diffusion_job(struct flow *flow, const real *state);
void scalars_diffuse(struct flow *flow, const real *state, real *values);

static inline int scalars_last_round(const struct flow *flow) {
    return flow->is_guarded ? MOST_ROUNDS - 1 : 2;
}
