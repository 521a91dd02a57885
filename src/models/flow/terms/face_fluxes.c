/* What the faces that are not plain do besides filling their ghosts: their memory, what they add to
 * the cells behind them, and their part in the step's limit. */
#include "backend/totals.h"
#include "kernels/boundary.h"
#include "models/flow/flow.h"

struct face_term {
    const struct boundary_kernels *kernels;
    struct face_rates *rates;
    unsigned limiting, own_limiting; /* the ends of the grid, and those that the block reaches */
};
_Static_assert(sizeof(struct face_term) <= TERM_BYTES, "a term's own memory");

static bool applies(const struct sim_case *sim) {
    for (int face = 0; face < 6; face++)
        if (!is_plain_face(sim, face / 2, face % 2))
            return true;
    return false;
}

/* A free outflow's ghosts are as fast as its cells. */
static bool may_limit_step(const struct boundary_settings *face) {
    for (int i = 0; i < face->patch_count; i++)
        if (face->patch[i].type != BOUNDARY_OUTFLOW || face->patch[i].p)
            return true;
    return false;
}

static void reserve(struct flow *flow, void *own) {
    struct face_term *term = own;
    term->kernels = KERNELS_FOR(flow->model.arrays.kind, PER_PRECISION(boundary));
    DECLARE_ARRAY(&flow->model.arrays, term->rates, .count = 1);
    for (int end = 0; end < 6; end++) {
        const struct face *face = &flow->faces[end / 2][end % 2];
        int grid_axis = flow->model.block.grid_axis[end / 2];
        bool limits =
            face->exists && may_limit_step(&flow->model.sim->boundary[grid_axis][end % 2]);
        term->limiting |= (unsigned)limits << end;
        term->own_limiting |= (unsigned)(limits && face->values.is_reached) << end;
    }
}

DEFINE_MERGE(merge_rank_rates, merge_face_rates)

static void step_limit(struct flow *flow, void *own, const real *state) {
    struct face_term *term = own;
    if (!term->limiting)
        return;
    struct face_rate_job job = {flow_face_job(flow, state), term->own_limiting, flow->flags};
    struct box columns = box_of_ends(&flow->problem.layout, job.ends);
    struct total total = TOTAL(term->rates, merge_rank_rates);
    total.is_left_out = !job.ends;
    if (job.ends)
        term->kernels->add_column_rate(flow->model.device, &job, &columns, term->rates);
    totals_merge(&flow->model, &total, 1);
    term->kernels->limit_by_faces(flow->model.device,
                                  &(struct face_limit_job){term->rates, &flow->control->survey});
}

/* As the state does, the memory goes to two work arrays in turn, and home in the last stage. */
static void advance_memory(struct flow *flow, const struct face_term *term,
                           const struct stage_job *stage) {
    const struct time_settings *time = &flow->model.sim->time;
    bool is_empty = stage->stage >= time->stages;
    struct memory_stage_job job = {
        flow_face_job(flow, stage->state),
        .a = flow->is_guarded ? stage->factors.a : (real)(is_empty ? 0 : time->rk_a[stage->stage]),
        .b = stage->factors.next_value.of_increment};
    for (int end = 0; end < 6; end++) {
        struct face *face = &flow->faces[end / 2][end % 2];
        int64_t size = face->values.memory.size;
        if (!face->current)
            continue;
        face->current = flow_is_last_stage(flow, stage->stage)
                            ? face->memory
                            : face->work + stage->stage % 2 * size;
        job.ends |= 1U << end;
        job.first[end] = flow->is_guarded ? face->memory : NULL;
        job.next_memory[end] = face->current;
        job.increment[end] = face->work + 2 * size;
    }
    struct box columns = box_of_ends(&flow->problem.layout, job.ends);
    term->kernels->advance_column_memory(flow->model.device, &job, &columns);
}

enum { FACE_LAYER = DAMPED_CELLS + 2 };

bool flow_is_near_face(const struct flow *flow, int axis, int side) {
    const struct layout *layout = &flow->problem.layout;
    int64_t below = layout->offset[axis], above = layout->global_n[axis] - below - layout->n[axis];
    return flow->faces[axis][side].exists && (side ? above : below) < FACE_LAYER;
}

static void add_fluxes(struct flow *flow, const struct face_term *term, int axis,
                       const struct stage_job *stage) {
    const struct layout *layout = &flow->problem.layout;
    bool low = flow_is_near_face(flow, axis, 0), high = flow_is_near_face(flow, axis, 1);
    struct face_flux_job job = {*stage, axis, flow->flags, flow_is_swept(flow)};
    /* Two threads must not add to one cell at once. */
    bool overlap = layout->global_n[axis] < 2 * (int64_t)FACE_LAYER;
    struct box turns[2] = {flow_face_columns(interior_of(layout), axis, low, high && !overlap),
                           flow_face_columns(interior_of(layout), axis, false, high && overlap)};
    for (int turn = 0; turn < 2; turn++)
        if (box_cells(&turns[turn]) > 0)
            term->kernels->add_column_fluxes(flow->model.device, &job, &turns[turn]);
}

static void after_stage(struct flow *flow, void *own, const struct stage_job *stage) {
    advance_memory(flow, own, stage);
    for (int axis = 0; axis < 3; axis++)
        add_fluxes(flow, own, axis, stage);
}

const struct term PER_PRECISION(face_fluxes_term) = {
    applies, .reserve = reserve, .step_limit = step_limit, .after_stage = after_stage,
    .reads_ghosts = true};
