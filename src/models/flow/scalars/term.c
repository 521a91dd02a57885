/* The scalars' arrays and tables. */
#include <stdlib.h>

#include "backend/bodies.h"
#include "case/scalars.h"
#include "case/sites.h"
#include "models/flow/scalars/parts.h"

_Static_assert(7 + 8 * MAX_SCALARS <= MAX_TABLES, "six faces, a source and the sponge for each");

enum { AXIS_TABLES = 5, AXIS_PADDING = 20 };

static bool applies(const struct sim_case *sim) {
    return sim->scalar_count > 0;
}

/* In arrays of the layout. The characteristic scheme's state may lie in the first few. */
static int64_t scratch_place(const struct flow *flow, enum scalar_scratch which) {
    const struct sim_case *sim = flow->model.sim;
    const int counts[SCRATCH_END] = {1, 1, flow->problem.dimensions, sim->body_count > 0 ? 2 : 0,
                                     sim->scalar_count};
    int64_t place = flow->problem.flux == FLUX_CHARACTERISTIC ? VARIABLES : 0;
    for (enum scalar_scratch before = 0; before < which; before++)
        place += counts[before];
    return place;
}

real *scalars_scratch(const struct flow *flow, enum scalar_scratch which) {
    return (real *)flow->model.scratch + scratch_place(flow, which) * flow->problem.layout.size;
}

struct band_lists scalars_band(struct flow *flow) {
    const struct band_job *band = flow_band_job(flow, NULL);
    const struct grid *grid = &flow->model.sim->grid;
    double volume = grid->length[0] * grid->length[1] * grid->length[2];
    return (struct band_lists){band->own_nodes,
                               band->balanced_nodes,
                               band->fitted_nodes,
                               band->node_count,
                               band->cut_count,
                               band->plain_count,
                               band->nodes,
                               band->links,
                               band->sides,
                               band->cut_faces,
                               band->plain_faces,
                               band->walls,
                               (double)grid_cells(grid) / volume};
}

static void describe_grid(struct flow *flow) {
    const struct sim_case *sim = flow->model.sim;
    struct scalar_grid *grid = &flow->scalars.grid;
    *grid = (struct scalar_grid){flow->problem.layout, .dimensions = flow->problem.dimensions,
                                 .count = sim->scalar_count};
    for (int face = 0; face < 6; face++) {
        int axis = face / 2, side = face % 2, grid_axis = flow->model.block.grid_axis[axis];
        grid->per_mean_width[axis] =
            (real)((double)sim->grid.n[grid_axis] / sim->grid.length[grid_axis]);
        grid->has_end[axis][side] = sim->boundary[grid_axis][side].type != BOUNDARY_PERIODIC &&
                                    !block_is_cut_at(&flow->model.block, axis, side);
    }
}

static int64_t axis_entries(const struct flow *flow, int axis) {
    return flow->problem.layout.n[axis] + AXIS_PADDING;
}

static int64_t table_entries(const struct flow *flow) {
    return AXIS_TABLES * (axis_entries(flow, 0) + axis_entries(flow, 1) + axis_entries(flow, 2));
}

static void reserve_values(struct flow *flow) {
    struct scalars *scalars = &flow->scalars;
    struct model *model = &flow->model;
    int count = model->sim->scalar_count;
    struct array *values = DECLARE_ARRAY(&model->arrays, scalars->values, .block = &model->block,
                                         .layout = &flow->problem.layout, .components = count,
                                         .halo = &scalars->value_halo);
    for (int scalar = 0; scalar < count; scalar++)
        values->saved_as[scalar] = case_saved_scalar(model->sim, scalar);
    model->scalars = values;

    int64_t numbers = 2 * (int64_t)count;
    scalars->range_block = (struct block){1, {0, 1, 2}, {0, 1, 2}, .box.count = {numbers, 1, 1}};
    scalars->range_layout = (struct layout){{numbers, 1, 1},
                                            .stride = {1, numbers, numbers},
                                            .size = numbers,
                                            .global_n = {numbers, 1, 1}};
    array_declare(&model->arrays,
                  (struct array){&scalars->ranges, sizeof(real), .block = &scalars->range_block,
                                 .layout = &scalars->range_layout,
                                 .saved_as = {"ranges_of_scalars"}, .is_on_all_ranks = true});
}

static void declare_table(struct flow *flow, const struct formula *formula, int face,
                          enum sign_rule rule, struct box cells, struct table *table) {
    flow_declare_table_in(flow, &flow->scalars.tables,
                          (struct table_entry){formula, face, rule, cells, table});
}

static void describe_patch(const struct boundary_settings *face, int grid_axis, int number,
                           struct scalar_end *end) {
    const struct patch *patch = &face->patch[number];
    const struct formula *blowing = patch->velocity[grid_axis];
    bool is_solid = patch->type == BOUNDARY_WALL || patch->type == BOUNDARY_SLIP;
    bool lets_in = patch->type == BOUNDARY_INFLOW || patch->type == BOUNDARY_FARFIELD ||
                   (blowing && !(formula_is_constant(blowing) && formula_value(blowing) == 0));
    unsigned given = 0, all = (1 << MAX_SCALARS) - 1;
    for (int scalar = 0; scalar < MAX_SCALARS; scalar++)
        given |= (unsigned)(patch->scalars[scalar] != NULL) << scalar;
    end->is_brought[number] = (uint8_t)(lets_in ? all : given);
    end->is_held[number] = (uint8_t)(patch->type == BOUNDARY_INFLOW ? all : is_solid ? given : 0);
}

/* Every rank must know whether a scalar is driven, also one that does not reach the face. */
static void reserve_end(struct flow *flow, int axis, int side) {
    struct scalars *scalars = &flow->scalars;
    int grid_axis = flow->model.block.grid_axis[axis], face = 2 * grid_axis + side;
    const struct boundary_settings *settings = &flow->model.sim->boundary[grid_axis][side];
    struct scalar_end *end = &scalars->ends[2 * axis + side];
    for (int patch = 0; patch < settings->patch_count; patch++) {
        describe_patch(settings, grid_axis, patch, end);
        for (int scalar = 0; scalar < scalars->grid.count; scalar++)
            scalars->is_driven[scalar] |= end->is_brought[patch] >> scalar & 1;
    }
    if (!scalars->grid.has_end[axis][side])
        return;
    struct box cells = interior_of(&flow->problem.layout);
    cells.count[axis] = 1;
    declare_table(flow, settings->given[FACE_PATCH], face, ANY_SIGN, cells, &end->patch);
    for (int scalar = 0; scalar < scalars->grid.count; scalar++)
        declare_table(flow, settings->scalars[scalar], face, ANY_SIGN, cells, &end->value[scalar]);
}

static void reserve_sources(struct flow *flow) {
    struct scalars *scalars = &flow->scalars;
    const struct sim_case *sim = flow->model.sim;
    struct box cells = interior_of(&flow->problem.layout);
    bool is_any_relaxed = false;
    for (int scalar = 0; scalar < sim->scalar_count; scalar++) {
        const struct formula *relaxed = sim->sponge.scalars[scalar];
        if (has_scalar_source(sim, scalar))
            declare_table(flow, sim->scalars[scalar].source, IN_THE_VOLUME, ANY_SIGN, cells,
                          &scalars->source[scalar]);
        if (relaxed)
            declare_table(flow, relaxed, IN_THE_VOLUME, ANY_SIGN, cells,
                          &scalars->sponge_value[scalar]);
        scalars->is_driven[scalar] |= relaxed || has_scalar_source(sim, scalar);
        is_any_relaxed |= relaxed != NULL;
    }
    if (is_any_relaxed)
        declare_table(flow, sim->sponge.rate, IN_THE_VOLUME, NOT_NEGATIVE, cells,
                      &scalars->sponge_rate);
}

static void reserve(struct flow *flow, void *own) {
    (void)own;
    struct scalars *scalars = &flow->scalars;
    struct model *model = &flow->model;
    struct registry *arrays = &model->arrays;
    if (failed(model->refusal))
        return;
    scalars->kernels = KERNELS_FOR(arrays->kind, PER_PRECISION(scalars));
    scalars->mass_kernels = KERNELS_FOR(arrays->kind, PER_PRECISION(mass));
    describe_grid(flow);
    reserve_values(flow);
    for (int face = 0; face < 6; face++)
        reserve_end(flow, face / 2, face % 2);
    reserve_sources(flow);
    scalars_reserve_record(flow);
    DECLARE_ARRAY(arrays, scalars->axis_tables, .count = table_entries(flow));
    DECLARE_ARRAY(arrays, scalars->ends_on_device, .count = 6);
    DECLARE_ARRAY(arrays, scalars->control, .count = 1);
    DECLARE_ARRAY(arrays, scalars->diffusion_rate, .count = 1);
    DECLARE_ARRAY(arrays, scalars->found, .count = MAX_SCALARS);
    if (model->bodies) {
        DECLARE_ARRAY(arrays, scalars->unpaid, .count = model->bodies->band.node_count);
        DECLARE_ARRAY(arrays, scalars->bodies, .count = model->sim->body_count + 1);
    }
    model_need_scratch(model,
                       (size_t)(scratch_place(flow, SCRATCH_END) * flow->problem.layout.size) *
                           sizeof(real));
    if (model->sim->statistics.has_averages) {
        struct sites sites = case_sites(model->sim, &model->block.box);
        int64_t strips = site_strips(model->sim, &model->block.box, arrays->kind == DEVICE_GPU);
        model_need_scratch(model,
                           (size_t)(box_cells(&sites.held) * strips) * sizeof(struct plane_sums));
    }
}

static void prepare_axis_tables(struct flow *flow) {
    struct scalars *scalars = &flow->scalars;
    struct device *device = flow->model.device;
    real *all = allocate_zeroed((size_t)table_entries(flow), sizeof *all, &device->error);
    for (int64_t axis = 0, first = 1; all && axis < 3; axis++) {
        const struct layout *layout = &flow->problem.layout;
        const real *home = scalars->axis_tables + first;
        int64_t entries = axis_entries(flow, (int)axis);
        scalars->grid.along[axis] = (struct axis_tables){home, home + entries, home + 2 * entries,
                                                         home + 3 * entries, home + 4 * entries};
        for (int64_t i = -1; i < layout->n[axis]; i++) {
            struct spacing spacing = flow_spacing(
                flow->model.sim, flow->model.block.grid_axis[axis], layout->offset[axis] + i);
            const bool *has_end = scalars->grid.has_end[axis];
            bool is_end = (i < 0 && has_end[0]) || (i == layout->n[axis] - 1 && has_end[1]);
            const real row[AXIS_TABLES] = {
                spacing.inverse_width, spacing.two_point, spacing.four_point,
                spacing.share * (real)layout->global_n[axis], is_end ? 2 : 1};
            for (int table = 0; table < AXIS_TABLES; table++)
                all[first + table * entries + i] = row[table];
        }
        first += AXIS_TABLES * entries;
    }
    if (all)
        flow_send_table(device, scalars->axis_tables, all,
                        (size_t)table_entries(flow) * sizeof *all);
}

static void prepare_bodies(struct flow *flow) {
    const struct sim_case *sim = flow->model.sim;
    struct body_scalars bodies[MAX_BODIES] = {0};
    for (int body = 0; body < sim->body_count; body++)
        for (int scalar = 0; scalar < sim->scalar_count; scalar++) {
            const struct formula *value = sim->bodies[body].scalars[scalar];
            if (!value)
                continue;
            bodies[body].value[scalar] = (real)formula_value(value);
            bodies[body].is_held |= (uint8_t)(1 << scalar);
            flow->scalars.is_driven[scalar] = flow->scalars.is_held_by_body = true;
        }
    device_copy(flow->model.device, flow->scalars.bodies, bodies,
                (size_t)sim->body_count * sizeof *bodies, COPY_TO_DEVICE);
    flow->model.device->ops->wait(flow->model.device);
}

static void prepare(struct flow *flow, void *own) {
    (void)own;
    struct scalars *scalars = &flow->scalars;
    scalars->grid.marks = flow->problem.marks;
    flow_prepare_tables(flow, &scalars->tables);
    device_copy(flow->model.device, scalars->ends_on_device, scalars->ends, sizeof scalars->ends,
                COPY_TO_DEVICE);
    prepare_axis_tables(flow);
    if (flow->model.bodies)
        prepare_bodies(flow);
}

static void before_stage(struct flow *flow, void *own, struct stage_job *stage) {
    (void)own;
    scalars_record_stage(flow, stage);
}

const struct term PER_PRECISION(scalars_term) = {
    applies, reserve, prepare, .before_stage = before_stage, .reads_ghosts = true};
