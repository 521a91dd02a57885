/* `bodies`: the band's own stage takes the place of the kernel's, and the inside is kept as it is.
 */
#include <stdlib.h>

#include "backend/bodies.h"
#include "backend/totals.h"
#include "kernels/bodies.h"
#include "models/flow/flow.h"

struct bodies {
    const struct body_kernels *kernels;
    struct band_job job;
    cell_mark *marks;
    struct box solid; /* holds the block's solid cells */
    char *loads_on_host;
};
_Static_assert(sizeof(struct bodies) <= TERM_BYTES, "a term's own memory");

static bool applies(const struct sim_case *sim) {
    return sim->body_count > 0;
}

static bool make_bodies(struct flow *flow) {
    struct model *model = &flow->model;
    struct face_reach reach = {flow_reach(model->sim), 1, 1};
    if (flow_is_swept(flow) && model->sim->gas.viscosity > 0)
        reach.spread = reach.across = flow->problem.stencil.pairs;
    model->bodies = allocate_zeroed(1, sizeof *model->bodies, model->refusal);
    return model->bodies && bodies_make(model->sim, &model->block, &flow->problem.layout, reach,
                                        model->bodies, model->refusal);
}

static void reserve(struct flow *flow, void *own) {
    struct bodies *bodies = own;
    struct model *model = &flow->model;
    flow->bodies = bodies;
    if (!model->bodies && !make_bodies(flow))
        return;
    const struct band *band = &model->bodies->band;
    struct band_job *job = &bodies->job;
    struct registry *arrays = &model->arrays;
    bodies->kernels = KERNELS_FOR(arrays->kind, PER_PRECISION(bodies));
    *job = (struct band_job){.own_nodes = band->own_nodes,
                             .balanced_nodes = band->balanced_nodes,
                             .fitted_nodes = band->fitted_nodes,
                             .node_count = band->node_count,
                             .cut_count = band->cut_count,
                             .plain_count = band->plain_count,
                             .wall_count = band->wall_count};
    for (int axis = 0; axis < 3; axis++)
        if (model->sim->grid.n[axis] > 1)
            job->gravity[model->block.frame_axis[axis]] = (real)model->sim->forcing.gravity[axis];
    DECLARE_ARRAY(arrays, bodies->marks, .layout = &flow->problem.layout);
    DECLARE_ARRAY(arrays, job->nodes, .count = band->node_count);
    DECLARE_ARRAY(arrays, job->links, .count = band->link_count);
    DECLARE_ARRAY(arrays, job->sides, .count = band->side_count);
    DECLARE_ARRAY(arrays, job->cut_faces, .count = band->cut_count);
    DECLARE_ARRAY(arrays, job->plain_faces, .count = band->plain_count);
    DECLARE_ARRAY(arrays, job->walls, .count = band->wall_count);
    DECLARE_ARRAY(arrays, job->bodies, .count = model->sim->body_count + 1);
    DECLARE_ARRAY(arrays, job->states, .count = band->fitted_nodes);
    DECLARE_ARRAY(arrays, job->balances, .count = band->balanced_nodes);
    DECLARE_ARRAY(arrays, job->excesses, .count = 2 * band->cut_count + band->wall_count);
    DECLARE_ARRAY(arrays, job->fluxes,
                  .count = band->cut_count + band->plain_count + band->wall_count);
    DECLARE_ARRAY(arrays, job->memories, .count = band->own_nodes);
    DECLARE_ARRAY(arrays, bodies->loads_on_host, .place = ON_HOST,
                  .count = totals_list_bytes(model->sim->body_count, sizeof(struct body_loads)));
}

static void send(struct device *device, void *to, const void *from, int64_t count, size_t bytes) {
    if (count > 0)
        device_copy(device, to, from, (size_t)count * bytes, COPY_TO_DEVICE);
    device->ops->wait(device);
}
#define SEND(device, to, from, count) send(device, to, from, count, sizeof *(to))

/* Over the grid's volume. It also fills in that of each plane. */
static double gas_volume(const struct flow *flow, const cell_mark *marks) {
    const struct model *model = &flow->model;
    const struct layout *layout = &flow->problem.layout;
    struct box own = interior_of(layout);
    const struct grid *grid = &model->sim->grid;
    double *planes = model->bodies->gas_of_planes =
        allocate_zeroed((size_t)grid->n[2], sizeof *planes, &model->device->error);
    if (!planes)
        return 1;
    FOR_CELLS_OF (&own, local) {
        double share = gas_share(marks, cell_index(layout, local.at[0], local.at[1], local.at[2]));
        if (share == 1)
            continue;
        struct cell cell;
        for (int axis = 0; axis < 3; axis++)
            cell.at[model->block.grid_axis[axis]] = layout->offset[axis] + local.at[axis];
        planes[cell.at[2]] += (1 - share) * cut_grid_volume(&model->bodies->cut, cell);
    }
    ranks_reduce(planes, grid->n[2], SUM_OF_DOUBLES, &model->device->error);
    double lost = 0, area = grid->length[0] * grid->length[1];
    for (int64_t k = 0; k < grid->n[2]; k++) {
        lost += planes[k];
        planes[k] = 1 - planes[k] / (area * grid_width(grid, 2, k));
    }
    return 1 - lost / (area * grid->length[2]);
}

static void prepare_marks(struct flow *flow, struct bodies *bodies) {
    struct model *model = &flow->model;
    const struct layout *layout = &flow->problem.layout;
    cell_mark *marks = allocate_zeroed((size_t)layout->size, sizeof *marks, &model->device->error);
    if (!marks)
        return;
    bodies->solid =
        band_mark_cells(&model->bodies->cut, &model->block, layout, &model->bodies->band, marks);
    flow->problem.marks = bodies->marks;
    flow->problem.per_gas_volume = 1 / gas_volume(flow, marks);
    SEND(model->device, bodies->marks, marks, layout->size);
    free(marks);
}

static void prepare(struct flow *flow, void *own) {
    struct bodies *bodies = own;
    struct device *device = flow->model.device;
    const struct sim_case *sim = flow->model.sim;
    const struct band *band = &flow->model.bodies->band;
    struct band_job *job = &bodies->job;
    struct body_wall walls[MAX_BODIES + 1];
    for (int body = 0; body < sim->body_count; body++)
        walls[body] = (struct body_wall){sim->bodies[body].type == BODY_SLIP,
                                         (real)(sim->gas.r * sim->bodies[body].temperature)};
    walls[sim->body_count] = (struct body_wall){.slips = true};
    SEND(device, job->bodies, walls, sim->body_count + 1);
    SEND(device, job->nodes, band->nodes, band->node_count);
    SEND(device, job->links, band->links, band->link_count);
    SEND(device, job->sides, band->sides, band->side_count);
    SEND(device, job->cut_faces, band->cut_faces, band->cut_count);
    SEND(device, job->plain_faces, band->plain_faces, band->plain_count);
    SEND(device, job->walls, band->walls, band->wall_count);
    prepare_marks(flow, bodies);
}

#define OVER_LIST(flow, kernel, job, count)                                                        \
    do {                                                                                           \
        struct box list = box_of_list(count);                                                      \
        (flow)->bodies->kernels->kernel((flow)->model.device, job, &list);                         \
    } while (0)

static void before_stage(struct flow *flow, void *own, struct stage_job *stage) {
    struct band_job *job = &((struct bodies *)own)->job;
    job->stage = *stage;
    OVER_LIST(flow, fit_node, job, job->fitted_nodes);
    job->is_swept = flow_is_swept(flow);
    OVER_LIST(flow, find_plain_flux, job, job->plain_count);
    if (job->is_swept)
        OVER_LIST(flow, find_swept_flux, job, job->plain_count);
    job->held = flow_held_force(flow);
    if (flow->problem.flux != FLUX_CENTRAL &&
        (has_weight(&job->held, 0) || has_weight(&job->held, 1) || has_weight(&job->held, 2)))
        OVER_LIST(flow, balance_plain_flux, job, job->plain_count);
    OVER_LIST(flow, find_cut_flux, job, job->cut_count + job->wall_count);
    OVER_LIST(flow, balance_node, job, job->balanced_nodes);
}

const struct band_job *flow_band_job(struct flow *flow, struct stage_job *stage) {
    if (stage)
        before_stage(flow, flow->bodies, stage);
    return &flow->bodies->job;
}

static void advance_band(struct flow *flow, void *own, const struct stage_job *stage) {
    struct band_job *job = &((struct bodies *)own)->job;
    job->stage = *stage;
    OVER_LIST(flow, advance_node, job, job->own_nodes + job->node_count - job->fitted_nodes);
}

void flow_show_band(struct flow *flow, struct stage_job stage) {
    const struct band_job *job = &flow->bodies->job;
    before_stage(flow, flow->bodies, &stage);
    OVER_LIST(flow, show_node, job, job->own_nodes + job->node_count - job->fitted_nodes);
}

static void keep_solid(struct flow *flow, const struct step_plan *plan, const real *state,
                       real *next_state) {
    const struct bodies *bodies = flow->bodies;
    struct solid_job job = {bodies->marks, flow->problem.layout, plan, .state = state};
    job.next_state = next_state;
    bodies->kernels->keep_solid_cell(flow->model.device, &job, &bodies->solid);
}

static void keep_solid_in_stage(struct flow *flow, void *own, const struct stage_job *stage) {
    (void)own;
    keep_solid(flow, stage->plan, stage->state, stage->next_state);
}

void flow_stop_solid(struct flow *flow) {
    if (!applies(flow->model.sim))
        return;
    keep_solid(flow, NULL, flow->state, flow->state);
    cut_grid_free(&flow->model.bodies->cut);
}

const struct term PER_PRECISION(band_term) = {applies,
                                              reserve,
                                              prepare,
                                              .before_stage = before_stage,
                                              .after_stage = advance_band,
                                              .reads_ghosts = true};
const struct term PER_PRECISION(solid_term) = {applies, .after_stage = keep_solid_in_stage};

/* Fits the nodes to the present state. */
static struct load_job load_job_of(struct flow *flow) {
    struct load_job job = {.band = flow->bodies->job};
    job.band.stage = (struct stage_job){.problem = flow->problem, .state = flow->state};
    memcpy(job.frame_axis, flow->model.block.frame_axis, sizeof job.frame_axis);
    OVER_LIST(flow, fit_node, &job.band, job.band.fitted_nodes);
    return job;
}

DEFINE_MERGE(merge_rank_loads, merge_body_loads)

void flow_measure_loads(struct model *model, double *row) {
    const struct bodies *bodies = as_flow(model)->bodies;
    struct load_job job = load_job_of(as_flow(model));
    struct body_loads *loads = (struct body_loads *)(row + HISTORY_TIME + 1);
    bodies->kernels->stamp_row(model->device, &(struct stamp_job){model->clock, row});
    for (int body = 0; body < model->sim->body_count; body++) {
        job.reference_pressure = model->sim->bodies[body].reference_pressure;
        job.first_wall = first_wall_of(&model->bodies->band, body);
        job.wall_count = first_wall_of(&model->bodies->band, body + 1) - job.first_wall;
        struct box list = box_of_list(job.wall_count + 1); /* a fold needs a cell */
        bodies->kernels->add_wall_load(model->device, &job, &list, &loads[body]);
    }
    totals_merge_list(model, TOTAL(loads, merge_rank_loads), model->sim->body_count,
                      bodies->loads_on_host);
}

void flow_sample_walls(struct model *model, struct wall_sample *samples) {
    struct load_job job = load_job_of(as_flow(model));
    job.wall_count = job.band.wall_count;
    job.samples = samples;
    OVER_LIST(as_flow(model), sample_wall, &job, job.wall_count);
}
