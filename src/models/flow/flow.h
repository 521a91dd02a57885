/* The flow model: what its files share. */
#pragma once

#include "backend/model.h"
#include "kernels/flow.h"
#include "models/flow/face.h"
#include "models/flow/formula_table.h"
#include "models/flow/scalars/scalars.h"
#include "models/flow/term.h"

struct band_job;
struct gravity_job;
struct sponge_job;

/* A way to take steps: Runge-Kutta stages, or the characteristic scheme. */
struct stepper {
    int work_states;
    bool starts_gently;                               /* see start_up_factor */
    size_t (*workspace_bytes)(enum device_kind kind); /* optional: of its own kernels */
    /* Each step is planned when it begins, and ends with flow_finish_step. */
    void (*take_steps)(struct flow *flow, int64_t steps);
};

struct flow {
    struct model model;
    const struct flow_kernels *kernels;
    const struct stepper *stepper;
    struct flow_problem problem;
    struct quadrature_rule rule;
    struct active_terms terms;
    struct bodies *bodies; /* their term's own memory, or NULL */
    bool sums_flow_rate;   /* in each survey */
    bool is_guarded;       /* the steps that are being enqueued */

    real *state;   /* between steps, with its ghosts filled */
    real *work[2]; /* the stepper's, in the scratch memory */
    char *workspace, *stepper_workspace;
    uint8_t *flags, *upwind_faces, *limited;
    struct spacing *spacing[3];
    struct wide_spacing *wide_spacing[3];
    struct tables tables;
    struct face faces[3][2];
    struct flow_control *control;
    struct history_totals *totals;
    struct dissipation_totals *dissipation; /* this and the next are for turbulence_row.c */
    double widest_cell;
    struct scalars scalars;

    struct halo state_halo, flag_halo, eddy_halo;
    struct box core; /* the cells that a stage advances while the others travel; may be empty */
};

static inline struct flow *as_flow(struct model *model) {
    return (struct flow *)model;
}

/* The characteristic scheme has none, and takes the default for its derived fields. */
static inline int flow_order(const struct sim_case *sim) {
    return sim->scheme.order > 0 ? (int)sim->scheme.order : 4;
}

/* The cells on each side of a face that its flux reads. */
static inline int flow_reach(const struct sim_case *sim) {
    int least = sim->scheme.reconstruction == RECONSTRUCTION_WENO ? 3 : GHOSTS;
    return flow_order(sim) / 2 > least ? flow_order(sim) / 2 : least;
}

static inline int flow_ghosts(const struct sim_case *sim) {
    if (sim->body_count > 0 && has_other_ranks())
        return BAND_GHOSTS;
    return sim->scalar_count > 0 && flow_reach(sim) < SCALAR_GHOSTS ? SCALAR_GHOSTS
                                                                    : flow_reach(sim);
}

/* Whether a stage takes sweeps, rather than one pass over a ring. */
static inline bool flow_is_swept(const struct flow *flow) {
    return flow->problem.reach > GHOSTS || flow->is_guarded;
}

/* `central` is the user's choice of no upwinding at all. */
static inline bool flow_has_guard(const struct flow *flow) {
    return flow->problem.flux == FLUX_HYBRID || flow->problem.flux == FLUX_QUADRATURE;
}

/* A single stage gets an empty second one, which brings the state home. */
static inline int flow_stage_count(const struct flow *flow) {
    int stages = flow->model.sim->time.stages;
    return flow->is_guarded ? 3 : stages > 1 ? stages : 2;
}

static inline bool flow_is_last_stage(const struct flow *flow, int stage) {
    return stage == flow_stage_count(flow) - 1;
}

/* In the frame, or -1. */
static inline int flow_implicit_axis(const struct sim_case *sim, const struct block *block) {
    return sim->time.implicit == IMPLICIT_NONE ? -1 : block->frame_axis[2];
}

/* Of a term that applies. */
static inline void *flow_term_memory(struct flow *flow, const struct term *term) {
    int place = 0;
    while (flow->terms.term[place] != term)
        place++;
    return flow->terms.own[place];
}

/* This share of the way through the planned step. */
static inline struct instant flow_instant(const struct flow *flow, double share) {
    return (struct instant){flow->model.clock, share};
}

#define flow_describe PER_PRECISION(flow_describe)
#define flow_describe_auto_step PER_PRECISION(flow_describe_auto_step)
#define flow_spacing PER_PRECISION(flow_spacing)
#define flow_wide_spacing PER_PRECISION(flow_wide_spacing)
#define flow_quadrature_rule PER_PRECISION(flow_quadrature_rule)
#define flow_view_of PER_PRECISION(flow_view_of)
#define flow_reserve_ledger PER_PRECISION(flow_reserve_ledger)
#define flow_sample_ledger PER_PRECISION(flow_sample_ledger)
#define flow_reserve PER_PRECISION(flow_reserve)
#define flow_prepare PER_PRECISION(flow_prepare)
#define flow_formula_scratch PER_PRECISION(flow_formula_scratch)
#define flow_set_initial PER_PRECISION(flow_set_initial)
#define flow_evaluate_initial PER_PRECISION(flow_evaluate_initial)
#define flow_limit_step PER_PRECISION(flow_limit_step)
#define flow_own_and_neighbours PER_PRECISION(flow_own_and_neighbours)
#define flow_fill_first_ghosts PER_PRECISION(flow_fill_first_ghosts)
#define flow_depth PER_PRECISION(flow_depth)
#define flow_fill_ghosts PER_PRECISION(flow_fill_ghosts)
#define flow_fill_flag_ghosts PER_PRECISION(flow_fill_flag_ghosts)
#define flow_moved_at_cuts PER_PRECISION(flow_moved_at_cuts)
#define flow_fill_stage_ghosts PER_PRECISION(flow_fill_stage_ghosts)
#define flow_choose_core PER_PRECISION(flow_choose_core)
#define flow_take_stage PER_PRECISION(flow_take_stage)
#define flow_start PER_PRECISION(flow_start)
#define flow_advance PER_PRECISION(flow_advance)
#define flow_finish_step PER_PRECISION(flow_finish_step)
#define flow_survey_anew PER_PRECISION(flow_survey_anew)
#define flow_choose_guard PER_PRECISION(flow_choose_guard)
#define flow_share_failure PER_PRECISION(flow_share_failure)
#define flow_count_limited PER_PRECISION(flow_count_limited)
#define flow_recover PER_PRECISION(flow_recover)
#define flow_last_good_state PER_PRECISION(flow_last_good_state)
#define flow_stage_job PER_PRECISION(flow_stage_job)
#define flow_stage_weight PER_PRECISION(flow_stage_weight)
#define flow_gravity_job PER_PRECISION(flow_gravity_job)
#define flow_sponge_job PER_PRECISION(flow_sponge_job)
#define flow_band_job PER_PRECISION(flow_band_job)
#define flow_held_force PER_PRECISION(flow_held_force)
#define flow_stop_solid PER_PRECISION(flow_stop_solid)
#define flow_measure_loads PER_PRECISION(flow_measure_loads)
#define flow_show_band PER_PRECISION(flow_show_band)
#define flow_sample_walls PER_PRECISION(flow_sample_walls)
#define flow_send_table PER_PRECISION(flow_send_table)
#define flow_take_subgrid_step PER_PRECISION(flow_take_subgrid_step)
#define flow_name_turbulence PER_PRECISION(flow_name_turbulence)
#define flow_reserve_turbulence_row PER_PRECISION(flow_reserve_turbulence_row)
#define flow_diagnose_turbulence PER_PRECISION(flow_diagnose_turbulence)
#define runge_kutta_stepper PER_PRECISION(runge_kutta_stepper)
#define characteristic_stepper PER_PRECISION(characteristic_stepper)

/* describe.c: the case in the kernels' terms, without its tables and terms. */
struct flow_problem flow_describe(const struct sim_case *sim, const struct block *block);
void flow_describe_auto_step(const struct sim_case *sim, struct flow_problem *problem);
/* Of the cell with this global index, from -1 on, along x, y or z. */
struct spacing flow_spacing(const struct sim_case *sim, int grid_axis, int64_t index);
struct wide_spacing flow_wide_spacing(const struct sim_case *sim, int grid_axis, int64_t index);
/* From an end of x, y or z to the centre of the cell that is so many layers behind it. */
double flow_depth(const struct sim_case *sim, int grid_axis, int side, int layer);
struct quadrature_rule flow_quadrature_rule(const struct sim_case *sim);

/* model.c */
struct flow_view flow_view_of(const struct flow *flow);

/* ledger.c */
void flow_reserve_ledger(struct model *model, struct ledger_task *task);
void flow_sample_ledger(struct model *model, const struct ledger_task *task, int64_t step);

/* memory.c */
void flow_reserve(struct model *model);
void flow_prepare(struct model *model);
/* Copies a table to the device, and frees it. */
void flow_send_table(struct device *device, void *to, void *table, size_t bytes);

/* initial.c */
size_t flow_formula_scratch(const struct model *model);
void flow_set_initial(struct model *model, const struct box *box, const double *values);
bool flow_evaluate_initial(struct model *model, const struct box *box, int64_t *fastest);

/* limit.c */
void flow_limit_step(const struct sim_case *sim, const struct box *box, const double *values,
                     struct step_limit *limit);

/* borders.c. The block's own cells, and the ghosts that are other ranks' cells. */
struct box flow_own_and_neighbours(const struct flow *flow);
void flow_fill_first_ghosts(struct flow *flow);
void flow_fill_ghosts(struct flow *flow, real *state, struct instant instant);
void flow_fill_flag_ghosts(struct flow *flow);
/* Those of the stage's next state, once other ranks' cells have come. */
void flow_fill_stage_ghosts(struct flow *flow, const struct stage_job *job);
/* `layers` more cells at each end that has a neighbour, or fewer if it is negative. */
struct box flow_moved_at_cuts(const struct flow *flow, const int64_t layers[3]);

/* stage.c */
struct box flow_choose_core(const struct flow *flow);
/* Advances all cells, with the terms, and fills the ghosts of the next state. */
void flow_take_stage(struct flow *flow, struct stage_job job);

/* step.c */
void flow_start(struct model *model);
void flow_advance(struct model *model, const struct clock *known, int64_t queued, int64_t steps);
/* Surveys the new state, whose ghosts are filled, counts the step, and plans the next. */
void flow_finish_step(struct flow *flow, const real *state);
/* For a state whose ghosts are filled, outside a step. */
void flow_survey_anew(struct flow *flow);

/* guard.c. Switches between plain and guarded steps as the clock asks; true if it did. */
bool flow_choose_guard(struct flow *flow, const struct clock_state *now);
void flow_share_failure(struct flow *flow);
void flow_count_limited(struct flow *flow);
void flow_recover(struct model *model);

/* runge_kutta.c. What a step that failed in this stage has left whole, and its share of the step.
 */
const real *flow_last_good_state(struct flow *flow, int stage, double *share);
struct stage_job flow_stage_job(struct flow *flow, int wanted);
/* How much of dt times a stage's rate is in the state that the first `stages` leave. */
double flow_stage_weight(const struct flow *flow, int stage, int stages);

/* turbulence_row.c. The last adds to a history row, once its volume's totals are known. */
void flow_name_turbulence(const struct sim_case *sim, struct name_list *columns);
void flow_reserve_turbulence_row(struct flow *flow);
void flow_diagnose_turbulence(struct flow *flow, const struct flow_view *view, double *row);

/* terms/les.c. From the last stage's result to the flow's state, with its ghosts. */
void flow_take_subgrid_step(struct flow *flow, const real *state);

/* terms/gravity.c. The steady force along the axes that have ends. */
struct body_force flow_held_force(const struct flow *flow);
/* False if there is none. */
bool flow_gravity_job(const struct flow *flow, const struct stage_job *stage,
                      struct gravity_job *job);

/* terms/sponge.c, for a case that has one. */
struct sponge_job flow_sponge_job(struct flow *flow, const struct stage_job *stage);

/* terms/bodies.c. The first brings the gas inside the bodies to rest, if there are any, and frees
 * the cut cells, which only the first state needs. */
void flow_stop_solid(struct flow *flow);
/* Adds the band's rates, as a term's show_force does. */
void flow_show_band(struct flow *flow, struct stage_job stage);
/* With the fluxes of the latest stage, or those that it now finds for `stage`. */
const struct band_job *flow_band_job(struct flow *flow, struct stage_job *stage);
void flow_measure_loads(struct model *model, double *row);
void flow_sample_walls(struct model *model, struct wall_sample *samples);

extern const struct stepper runge_kutta_stepper, characteristic_stepper;
