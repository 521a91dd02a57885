/* The wave model: its arrays, and how its steps are grouped into passes. */
#include "backend/totals.h"
#include "case/sample.h"
#include "kernels/wave.h"
#include "models/limit.h"
#include "physics/step_rule.h"

struct wave {
    struct model model;
    const struct wave_kernels *kernels;
    struct wave_medium medium;
    real *speed;
    struct component of_speed, of_u, of_velocity;
    struct wave_state state, spare;
    struct wave_totals *totals;
    struct halo halo;
    struct clock ahead; /* the clock once the passes that are enqueued have run */
};

static struct wave *as_wave(struct model *model) {
    return (struct wave *)model;
}

/* The stable step times the speed. */
static double crossing(const struct grid *grid) {
    return 1 / hypot(grid_inverse_width(grid, 0),
                     hypot(grid_inverse_width(grid, 1), grid_inverse_width(grid, 2)));
}

static void history_columns(const struct sim_case *sim, struct name_list *columns) {
    (void)sim;
    static const char *const names[] = {"mean_u", "min_u", "max_u", "energy"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        columns->names[columns->count++] = names[i];
}

static void limit_step(const struct sim_case *sim, const struct box *box, const double *values,
                       struct step_limit *limit) {
    (void)values;
    enum { PIECE_CELLS = 16384 };
    double speeds[PIECE_CELLS];
    for (struct box piece = {0}; box_next_piece(box, PIECE_CELLS, &piece);) {
        sample_formula(sim, sim->speed, &piece, speeds);
        int64_t fastest = 0;
        for (int64_t cell = 1; cell < box_cells(&piece); cell++)
            fastest = speeds[cell] > speeds[fastest] ? cell : fastest;
        lower_limit(limit, crossing(&sim->grid) / speeds[fastest], "the wave speed", &piece,
                    fastest);
    }
}

/* The leapfrog step is stable below 1. */
static double auto_cfl(const struct sim_case *sim) {
    (void)sim;
    return WAVE_MARGIN;
}

/* A pass along a line needs a ghost for each of its steps, and the kernels read at least a few.
 * Every device can take the most in one pass, so all ranks group their steps alike. */
enum { FEWEST_LINE_GHOSTS = 8, MOST_LINE_GHOSTS = 64 };

static int64_t reach(const struct sim_case *sim, int axis) {
    (void)axis;
    return grid_dimensions(&sim->grid) > 1 ? 1 : FEWEST_LINE_GHOSTS;
}

static int ghost_layers(const struct model *model) {
    if (!has_other_ranks() || model->block.dimensions > 1)
        return has_other_ranks();
    int64_t shortest_block = grid_cells(&model->sim->grid) / ranks()->count;
    return shortest_block < MOST_LINE_GHOSTS ? (int)shortest_block : MOST_LINE_GHOSTS;
}

static void reserve(struct model *model) {
    struct wave *wave = as_wave(model);
    const struct sim_case *sim = model->sim;
    struct wave_medium *medium = &wave->medium;
    medium->layout = block_layout(&model->block, &sim->grid, ghost_layers(model), sizeof(real));
    medium->cells = block_to_frame(&model->block, &model->block.box);
    for (int axis = 0; axis < 3; axis++) {
        int grid_axis = model->block.grid_axis[axis];
        double inverse = grid_inverse_width(&sim->grid, grid_axis);
        double ratio = inverse / grid_inverse_width(&sim->grid, model->block.grid_axis[0]);
        medium->inverse_width[axis] = (real)inverse;
        medium->weight[axis] = (real)(ratio * ratio);
        for (int side = 0; side < 2; side++)
            medium->ends[axis][side] = block_is_cut_at(&model->block, axis, side)
                                           ? BOUNDARY_CUT
                                           : sim->boundary[grid_axis][side].type;
    }

    struct registry *arrays = &model->arrays;
#define CELLS .block = &model->block, .layout = &medium->layout
    wave->of_speed.array = DECLARE_ARRAY(arrays, wave->speed, CELLS);
    wave->of_u.array =
        DECLARE_ARRAY(arrays, wave->state.u, CELLS, .halo = &wave->halo, .saved_as = {"u"});
    wave->of_velocity.array =
        DECLARE_ARRAY(arrays, wave->state.velocity, CELLS, .saved_as = {"u_t_of_last_step"});
    /* u_t follows from those two, and is saved for readers and for runs that start from a file. */
    DECLARE_ARRAY(arrays, wave->spare.u, CELLS, .saved_as = {"u_t"});
    /* Only a pass of many steps reads the velocities of other cells. */
    if (model->block.dimensions <= 1)
        DECLARE_ARRAY(arrays, wave->spare.velocity, CELLS);
    DECLARE_ARRAY(arrays, wave->state.diverged, .count = 1);
    DECLARE_ARRAY(arrays, wave->spare.diverged, .count = 1);
    DECLARE_ARRAY(arrays, wave->totals, .count = 1);
}

static void prepare(struct model *model) {
    struct wave *wave = as_wave(model);
    wave->kernels = KERNELS_FOR(model->device->kind, PER_PRECISION(wave));
    wave->medium.speed = wave->speed;
    if (!wave->spare.velocity)
        wave->spare.velocity = wave->state.velocity;
    model_sample_formula(model, wave->of_speed, model->sim->speed);
    halo_exchange(wave->model.device, &wave->halo, wave->speed);
}

static struct wave_survey survey_of(const struct wave *wave, double *row) {
    const struct sim_case *sim = wave->model.sim;
    return (struct wave_survey){
        .medium = wave->medium,
        .state = wave->state,
        .clock = wave->model.clock,
        .totals = wave->totals,
        .crossing = crossing(&sim->grid),
        .interval = sim->output.interval <= sim->time.end ? sim->output.interval : 0,
        .row = row,
        .u_t = wave->spare.u};
}

static void set_initial(struct model *model, const struct box *box, const double *values) {
    component_write(model->device, as_wave(model)->of_u, box, sizeof *values, values);
    component_write(model->device, as_wave(model)->of_velocity, box, sizeof *values,
                    values + box_cells(box));
}

static void before_save(struct model *model) {
    struct wave *wave = as_wave(model);
    struct wave_survey survey = survey_of(wave, NULL);
    wave->kernels->wave_store_u_t(model->device, &survey, &wave->medium.cells);
}

DEFINE_MERGE(merge_rank_totals, wave_merge_totals)

static void diagnose(struct model *model, double *row) {
    struct wave *wave = as_wave(model);
    struct wave_survey survey = survey_of(wave, row);
    wave->kernels->survey(model->device, &survey);
    totals_merge(model, &TOTAL(wave->totals, merge_rank_totals), 1);
    wave->kernels->wave_report(model->device, &survey);
}

static void fill_ghosts(const struct wave *wave) {
    halo_exchange(wave->model.device, &wave->halo, wave->state.u);
    if (wave->model.block.dimensions == 1)
        halo_exchange(wave->model.device, &wave->halo, wave->state.velocity);
}

static void start(struct model *model) {
    fill_ghosts(as_wave(model));
    diagnose(model, NULL);
}

/* Ticks the clock through up to `most` steps that the state's precision cannot tell apart. */
static struct wave_pass plan_pass(struct wave *wave, int64_t most) {
    struct clock clock = wave->ahead;
    clock_plan(&clock);
    struct wave_pass pass = {.medium = wave->medium,
                             .from = wave->state,
                             .to = wave->spare,
                             .last_dt = (real)clock.now.last_dt,
                             .dt = (real)clock.dt,
                             .clock = wave->model.clock};
    while (clock.running && pass.steps < most && (real)clock.dt == pass.dt &&
           (real)clock.now.last_dt == pass.last_dt) {
        clock_tick(&clock);
        clock_plan(&clock);
        pass.steps++;
    }
    pass.after = clock.now;
    wave->ahead = clock;
    return pass;
}

static void keep_either(bool *diverged, const bool *other) {
    *diverged |= *other;
}
DEFINE_MERGE(merge_rank_divergence, keep_either)

static void finish_pass(struct wave *wave) {
    const struct total verdict[] = {TOTAL(wave->state.diverged, merge_rank_divergence),
                                    total_of_bad_cell(&wave->model)};
    fill_ghosts(wave);
    totals_merge(&wave->model, verdict, 2);
}

static void advance(struct model *model, const struct clock *known, int64_t queued, int64_t steps) {
    struct wave *wave = as_wave(model);
    const struct wave_kernels *kernels = wave->kernels;
    bool is_line = model->block.dimensions <= 1;
    int64_t most = is_line ? kernels->line_steps(model->device, wave->medium.layout.n[0]) : 1;
    if (has_other_ranks())
        most = most < wave->medium.layout.ghosts[0] ? most : wave->medium.layout.ghosts[0];
    if (queued == 0)
        wave->ahead = *known;
    while (steps > 0 && !clock_has_stopped(&wave->ahead)) {
        struct wave_pass pass = plan_pass(wave, steps < most ? steps : most);
        (is_line ? kernels->step_line : kernels->step_grid)(model->device, &pass);
        wave->state = pass.to;
        wave->spare = pass.from;
        finish_pass(wave);
        steps -= pass.steps;
    }
}

static void extract(struct model *model, enum field field, const struct box *box,
                    enum precision precision, void *dense) {
    (void)field;
    component_read(model->device, as_wave(model)->of_u, box, precision_bytes(precision), dense);
}

const struct model_ops PER_PRECISION(wave_model) = {
    .size = sizeof(struct wave),
    .suspects = {1, {FIELD_U}},
    .history_columns = history_columns,
    .limit_step = limit_step,
    .auto_cfl = auto_cfl,
    .reach = reach,
    .reserve = reserve,
    .prepare = prepare,
    .set_initial = set_initial,
    .before_save = before_save,
    .start = start,
    .advance = advance,
    .diagnose = diagnose,
    .extract = extract,
};
