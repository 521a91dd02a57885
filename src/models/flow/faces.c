#include "kernels/boundary.h"
#include "models/flow/flow.h"

static const struct boundary_kernels *kernels_of(const struct flow *flow) {
    return KERNELS_FOR(flow->model.arrays.kind, PER_PRECISION(boundary));
}

/* A pressure that is the same at all heights would drain or fill an atmosphere. */
static bool follows_weight(const struct sim_case *sim, int face_axis, const struct patch *patch) {
    const struct formula *given[] = {patch->p, patch->state.p, patch->state.rho};
    bool follows = false;
    for (int axis = 0; axis < 3; axis++) {
        if (!is_height_on(sim, face_axis, axis))
            continue;
        follows = patch->p || patch->type == BOUNDARY_FARFIELD;
        for (int i = 0; i < 3; i++)
            if (given[i] && formula_varies_along(given[i], axis))
                return false;
    }
    return follows;
}

static void reserve_memory(struct flow *flow, int axis, int side) {
    struct face *face = &flow->faces[axis][side];
    struct registry *arrays = &flow->model.arrays;
    int grid_axis = flow->model.block.grid_axis[axis];
    struct grid flat = flow->model.sim->grid;
    flat.n[grid_axis] = 1;
    face->block = flow->model.block;
    face->block.box.start[grid_axis] = 0;
    face->block.box.count[grid_axis] = face->values.is_reached ? MEMORY_VALUES : 0;
    struct layout *layout = &face->values.memory;
    *layout = block_layout(&face->block, &flat, flow->problem.ghosts, sizeof(real));
    layout->global_n[axis] = MEMORY_VALUES;
    snprintf(face->name, sizeof face->name, "memory_%c_%s", "xyz"[grid_axis], side ? "max" : "min");
    DECLARE_ARRAY(arrays, face->memory, .block = &face->block, .layout = layout,
                  .halo = &face->halo, .saved_as = {face->name}, .may_be_missing = true);
    DECLARE_ARRAY(arrays, face->work, .layout = layout, .components = 3);
    model_need_scratch(&flow->model, (size_t)layout->size * sizeof(double));
}

static void reserve_face(struct flow *flow, int axis, int side) {
    const struct sim_case *sim = flow->model.sim;
    const struct block *block = &flow->model.block;
    int grid_axis = block->grid_axis[axis];
    const struct boundary_settings *settings = &sim->boundary[grid_axis][side];
    struct face *face = &flow->faces[axis][side];
    struct face_values *values = &face->values;
    face->exists = true;
    values->is_reached = !block_is_cut_at(block, axis, side);
    /* The implicit step's matrix knows only mirror images. */
    values->leans = !has_open_patch(settings) && !flow->problem.is_implicit &&
                    (is_porous(settings, grid_axis) || has_force_formula(sim, grid_axis));
    values->known = flow_own_and_neighbours(flow);
    values->known.start[axis] = 0;
    values->known.count[axis] = 1;
    values->length = (real)sim->grid.length[grid_axis];
    values->r = (real)sim->gas.r;
    for (int layer = 0; layer < MAX_GHOSTS; layer++)
        values->depth[layer] = (real)flow_depth(sim, grid_axis, side, layer);
    for (int i = 0; i < settings->patch_count; i++) {
        const struct patch *patch = &settings->patch[i];
        values->kind[i] = (struct patch_kind){
            patch->type, patch->state.rho, patch->p || patch->state.p,
            patch->temperature || patch->state.temperature, follows_weight(sim, grid_axis, patch)};
    }
    for (int quantity = 0; quantity < FACE_QUANTITIES; quantity++) {
        bool is_velocity = quantity >= FACE_VELOCITY && quantity < FACE_P;
        int given =
            is_velocity ? FACE_VELOCITY + block->grid_axis[quantity - FACE_VELOCITY] : quantity;
        flow_declare_table(flow, (struct table_entry){settings->given[given], 2 * grid_axis + side,
                                                      sign_rule_of(quantity), values->known,
                                                      &values->given[quantity]});
    }
    DECLARE_ARRAY(&flow->model.arrays, face->on_device, .count = 1);
    if (has_patch(settings, BOUNDARY_OUTFLOW) || has_patch(settings, BOUNDARY_FARFIELD))
        reserve_memory(flow, axis, side);
}

void flow_reserve_faces(struct flow *flow) {
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++)
            if (!is_plain_face(flow->model.sim, flow->model.block.grid_axis[axis], side))
                reserve_face(flow, axis, side);
}

void flow_prepare_faces(struct flow *flow) {
    struct device *device = flow->model.device;
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++) {
            struct face *face = &flow->faces[axis][side];
            if (!face->exists)
                continue;
            flow->problem.boundary[axis][side].values = face->on_device;
            face->current = face->values.is_reached ? face->memory : NULL;
            device_copy(device, face->on_device, &face->values, sizeof face->values,
                        COPY_TO_DEVICE);
            device->ops->wait(device);
        }
}

struct face_job flow_face_job(const struct flow *flow, const real *state) {
    struct face_job job = {flow->problem, flow->model.clock, .state = state};
    for (int end = 0; end < 6; end++)
        job.memory[end / 2][end % 2] = flow->faces[end / 2][end % 2].current;
    return job;
}

struct box flow_face_columns(struct box cells, int axis, bool low, bool high) {
    cells.start[axis] = !low;
    cells.count[axis] = low + high;
    return cells;
}

static void start_face(struct flow *flow, int axis, int side) {
    struct face *face = &flow->faces[axis][side];
    struct memory_start_job job = {flow_face_job(flow, flow->state), axis, .memory = face->memory};
    for (int i = 0; i < MAX_PATCHES; i++)
        if (face->values.kind[i].follows_weight) {
            job.weight = flow_weigh_atmosphere(flow, axis, side);
            break;
        }
    struct box columns = flow_face_columns(interior_of(&flow->problem.layout), axis, !side, side);
    if (face->current)
        kernels_of(flow)->start_column_memory(flow->model.device, &job, &columns);
}

void flow_start_faces(struct flow *flow) {
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++)
            if (flow->faces[axis][side].memory)
                start_face(flow, axis, side);
}

static void fill_axis(struct flow *flow, int axis, real *state, struct box *filled) {
    struct face *ends = flow->faces[axis];
    bool low = ends[0].values.is_reached, high = ends[1].values.is_reached;
    if (!low && !high)
        return;
    for (int side = 0; side < 2; side++)
        if (ends[side].current)
            halo_exchange(flow->model.device, &ends[side].halo, ends[side].current);
    struct face_ghost_job job = {flow_face_job(flow, state), .axis = axis};
    job.state = state;
    struct box columns = flow_face_columns(*filled, axis, low, high);
    kernels_of(flow)->fill_column_ghosts(flow->model.device, &job, &columns);
    filled->start[axis] -= (int64_t)low * flow->problem.ghosts;
    filled->count[axis] += (int64_t)(low + high) * flow->problem.ghosts;
}

/* Each axis also fills the edges of those before it, so that a wall has the last word. */
void flow_fill_face_ghosts(struct flow *flow, real *state, struct box *filled) {
    for (int turn = 0; turn < 2; turn++)
        for (int axis = 0; axis < 3; axis++) {
            const struct boundary_settings *ends =
                flow->model.sim->boundary[flow->model.block.grid_axis[axis]];
            if ((ends[0].type == BOUNDARY_WALL || ends[1].type == BOUNDARY_WALL) == turn)
                fill_axis(flow, axis, state, filled);
        }
}
