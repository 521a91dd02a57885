/* The longest stable step of an initial state and what sets it, found on the host. */
#include "models/limit.h"
#include "models/flow/flow.h"

struct limit_scan {
    const struct sim_case *sim;
    const struct block *block;
    const struct flow_problem *problem;
    const struct box *box; /* in the frame */
    const double *values;
};

static struct cell_spacing spacing_of(const struct limit_scan *scan, int64_t index) {
    const struct box *box = scan->box;
    struct cell_spacing spacing;
    for (int axis = 0; axis < 3; index /= box->count[axis++])
        spacing.along[axis] = scan->problem->is_stretched[axis]
                                  ? flow_spacing(scan->sim, scan->block->grid_axis[axis],
                                                 box->start[axis] + index % box->count[axis])
                                  : scan->problem->first_spacing[axis];
    return spacing;
}

static struct primitive primitive_of(const struct limit_scan *scan, int64_t index) {
    return sampled_primitive(scan->block->grid_axis, scan->values, box_cells(scan->box), index);
}

static real rate_of(const struct limit_scan *scan, const struct flow_problem *problem, double cfl,
                    int64_t index, const struct cell_spacing *spacing) {
    struct primitive q = primitive_of(scan, index);
    return initial_rate(problem, flow_implicit_axis(scan->sim, scan->block), cfl, &q, spacing);
}

static struct fastest find_fastest(const struct limit_scan *scan) {
    /* A run is cells that share their spacing. */
    int64_t run = scan->problem->is_stretched[0] ? 1 : scan->box->count[0];
    double cfl = is_cfl_auto(scan->sim) ? 1 : scan->sim->time.cfl;
    struct fastest fastest = empty_fastest();
#pragma omp parallel
    {
        struct fastest best = empty_fastest();
#pragma omp for schedule(static) nowait
        for (int64_t first = 0; first < box_cells(scan->box); first += run) {
            struct cell_spacing spacing = spacing_of(scan, first);
            for (int64_t index = first; index < first + run; index++) {
                real rate = rate_of(scan, scan->problem, cfl, index, &spacing);
                if (rate > best.rate)
                    best = (struct fastest){.rate = rate, .index = index};
            }
        }
#pragma omp critical
        merge_fastest(&fastest, &best);
    }
    return fastest;
}

static const char *main_cause(const struct limit_scan *scan, int64_t index) {
    static const char *const causes[3][3] = {
        {"sound and flow along x", "viscosity and conduction along x", "the mixing filter"},
        {"sound and flow along y", "viscosity and conduction along y", "the mixing filter"},
        {"sound and flow along z", "viscosity and conduction along z", "the mixing filter"}};
    static const char *const samples[3] = {"the fastest samples along x",
                                           "the fastest samples along y",
                                           "the fastest samples along z"};
    if (scan->sim->time.implicit != IMPLICIT_NONE)
        return "x and y, or ten cells of sound along z";
    bool is_traced = scan->problem->flux == FLUX_CHARACTERISTIC;
    struct cell_spacing spacing = spacing_of(scan, index);
    struct primitive q = primitive_of(scan, index);
    const char *cause = causes[0][0];
    real largest = 0;
    for (int axis = 0; axis < 3; axis++) {
        struct axis_rates rates =
            rates_along(scan->problem, &q, viscosity(&scan->problem->gas, q.rt), &spacing, axis);
        real parts[3] = {rates.sound_and_flow, rates.diffusion, rates.mixing};
        for (int part = 0; part < 3; part++)
            if (parts[part] > largest) {
                largest = parts[part];
                int grid_axis = scan->block->grid_axis[axis];
                cause = is_traced ? samples[grid_axis] : causes[grid_axis][part];
            }
    }
    return cause;
}

void flow_limit_step(const struct sim_case *sim, const struct box *box, const double *values,
                     struct step_limit *limit) {
    struct block block = block_of_grid(&sim->grid);
    struct flow_problem problem = flow_describe(sim, &block);
    struct box frame_box = block_to_frame(&block, box);
    struct limit_scan scan = {sim, &block, &problem, &frame_box, values};
    struct fastest fastest = find_fastest(&scan);
    double dt = 1 / (double)fastest.rate;
    if (!(dt < limit->dt))
        return;
    lower_limit(limit, dt, main_cause(&scan, fastest.index), box, fastest.index);
    if (is_cfl_auto(sim))
        return;
    struct cell_spacing spacing = spacing_of(&scan, fastest.index);
    flow_describe_auto_step(sim, &problem);
    limit->auto_dt = 1 / (double)rate_of(&scan, &problem, 1, fastest.index, &spacing);
}
