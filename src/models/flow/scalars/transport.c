/* The scalars follow the recorded mass: rounds of a sweep along each axis and a pass over the band.
 */
#include "backend/totals.h"
#include "models/flow/scalars/parts.h"

/* What a sweep reads, or writes. */
struct scalar_arrays {
    real *values, *mass, *through[3];
};

struct transport {
    struct flow *flow;
    struct scalar_arrays now, next;
};

bool scalars_is_needed(struct flow *flow, struct scalar_gate gate) {
    struct device *device = flow->model.device;
    int count;
    if (!has_other_ranks())
        return true;
    device_copy(device, &count, gate.count, sizeof count, COPY_TO_HOST);
    device->ops->wait(device);
    /* All ranks must send the same messages, also if one has lost its device. */
    int64_t opened = !failed(&device->error) && count > gate.above;
    transport_reduce(&opened, 1, SUM_OF_INTEGERS);
    return opened > 0;
}

void scalars_fill_ghosts(struct flow *flow, struct scalar_ghost_job job, int axis) {
    const struct scalars *scalars = &flow->scalars;
    job.grid = scalars->grid;
    job.ends = scalars->ends_on_device;
    job.ranges = scalars->ranges;
    for (int a = 0; a < 3; a++) {
        if (!is_active(job.grid.dimensions, a) || (axis >= 0 && a != axis))
            continue;
        job.wraps[a] = flow->problem.boundary[a][0].type == BOUNDARY_PERIODIC &&
                       !block_is_cut_at(&flow->model.block, a, 0);
        for (int side = 0; side < 2; side++)
            job.filled |= (unsigned)(job.wraps[a] || job.grid.has_end[a][side]) << (2 * a + side);
    }
    struct box ends = box_of_ends(&job.grid.layout, job.filled);
    scalars->kernels->fill_scalar_ghosts(flow->model.device, &job, &ends);
}

static void exchange(struct flow *flow, real *array) {
    if (array)
        halo_exchange(flow->model.device, &flow->scalars.single_halo, array);
}

static void swap(real **a, real **b) {
    real *was = *a;
    *a = *b;
    *b = was;
}

static struct band_pass_job band_job_of(const struct transport *transport,
                                        struct scalar_gate gate) {
    struct flow *flow = transport->flow;
    const struct scalars *scalars = &flow->scalars;
    real *paid = scalars_scratch(flow, SCRATCH_BAND);
    return (struct band_pass_job){scalars_band(flow),
                                  scalars->grid,
                                  gate,
                                  scalars->ranges,
                                  scalars_mass_record(flow, scalars->record).band,
                                  .unpaid = scalars->unpaid,
                                  .paid = paid,
                                  .room = paid + flow->problem.layout.size,
                                  .values = transport->now.values,
                                  .mass = transport->now.mass,
                                  .next_values = transport->next.values,
                                  .next_mass = transport->next.mass};
}

static struct box band_list(const struct band_lists *band) {
    return box_of_list(band->own_nodes + band->node_count - band->fitted_nodes);
}

static void pass_over_band(const struct transport *transport, struct scalar_gate gate, int round) {
    struct flow *flow = transport->flow;
    const struct scalars *scalars = &flow->scalars;
    struct device *device = flow->model.device;
    struct band_pass_job job = band_job_of(transport, gate);
    struct box list = band_list(&job.band);
    job.is_first_round = round == 0;
    job.owes = &scalars->control->owes[round];
    scalars->kernels->share_out_node(device, &job, &list);
    exchange(flow, job.paid);
    exchange(flow, job.room);
    halo_exchange(device, &scalars->value_halo, job.values);
    scalars->kernels->exchange_node(device, &job, &list);
    scalars->kernels->settle_node(device, &job, &list);
}

static void sweep_axis(const struct transport *transport, struct scalar_gate gate, int axis,
                       int round) {
    struct flow *flow = transport->flow;
    const struct scalars *scalars = &flow->scalars;
    const struct scalar_arrays *now = &transport->now, *next = &transport->next;
    struct scalar_ghost_job ghosts = {.gate = gate, .values = now->values, .mass = now->mass};
    ghosts.through[axis] = now->through[axis];
    scalars_fill_ghosts(flow, ghosts, axis);
    struct scalar_sweep_job job = {scalars->grid,
                                   gate,
                                   axis,
                                   scalars->ranges,
                                   now->values,
                                   now->mass,
                                   now->through[axis],
                                   next->values,
                                   next->mass,
                                   next->through[axis],
                                   &scalars->control->owes[round]};
    scalars->kernels->sweep(flow->model.device, &job);
}

static int axis_at(int dimensions, int place) {
    return place == dimensions - 1 ? last_active_axis(dimensions) : place;
}

static void merge_flags(void *total, const void *other) {
    *(int *)total |= *(const int *)other;
}

/* The first round takes the axes in turning order, which makes its splitting of second order. */
static void take_round(struct transport *transport, struct scalar_gate gate, int round) {
    struct flow *flow = transport->flow;
    struct scalar_control *control = flow->scalars.control;
    int dimensions = flow->problem.dimensions;
    for (int axis = 0; round > 0 && axis < 3; axis++)
        exchange(flow, transport->now.through[axis]);
    for (int place = 0; place < dimensions; place++) {
        const int axes[2] = {axis_at(dimensions, place),
                             axis_at(dimensions, dimensions - 1 - place)};
        halo_exchange(flow->model.device, &flow->scalars.value_halo, transport->now.values);
        exchange(flow, transport->now.mass);
        if (round > 0 || axes[0] == axes[1])
            sweep_axis(transport, gate, axes[round % 2], round);
        else
            for (int odd = 0; odd < 2; odd++)
                sweep_axis(transport, (struct scalar_gate){&control->in_order[odd], 0}, axes[odd],
                           round);
        swap(&transport->now.values, &transport->next.values);
        swap(&transport->now.mass, &transport->next.mass);
    }
    for (int axis = 0; axis < 3; axis++)
        swap(&transport->now.through[axis], &transport->next.through[axis]);
    if (flow->model.bodies)
        pass_over_band(transport, gate, round);
}

static void begin(const struct transport *transport, struct scalar_gate gate, const real *state) {
    struct flow *flow = transport->flow;
    const struct scalars *scalars = &flow->scalars;
    struct device *device = flow->model.device;
    const struct scalar_arrays *now = &transport->now;
    struct scalar_ghost_job ghosts = {.gate = gate};
    struct scalar_begin_job job = {scalars->grid,
                                   gate,
                                   state,
                                   .mass = now->mass,
                                   .values = scalars->values,
                                   .copy = now->values == scalars->values ? NULL : now->values};
    for (int axis = 0; axis < 3; axis++) {
        job.through[axis] = ghosts.through[axis] = now->through[axis];
        exchange(flow, now->through[axis]);
    }
    scalars_fill_ghosts(flow, ghosts, -1);
    int axis = flow_implicit_axis(flow->model.sim, &flow->model.block);
    if (axis >= 0) {
        struct box plane = flow_face_columns(interior_of(&flow->problem.layout), axis, true, false);
        struct solved_mass_job solved = {job, axis, scalars->first_rho,
                                         scalars_mass_record(flow, scalars->record).gained,
                                         now->through[axis]};
        scalars->mass_kernels->add_solved_mass(device, &solved, &plane);
    }
    scalars->kernels->begin(device, &job);
    if (flow->model.bodies) {
        struct band_pass_job band = band_job_of(transport, gate);
        struct box list = band_list(&band.band);
        scalars->kernels->begin_node(device, &band, &list);
    }
}

void scalars_transport(struct flow *flow, const real *state, real *to) {
    struct scalars *scalars = &flow->scalars;
    real *other = to == scalars->values ? scalars_scratch(flow, SCRATCH_VALUES) : scalars->values;
    struct transport transport = {flow,
                                  {.mass = scalars_scratch(flow, SCRATCH_MASS)},
                                  {other, .mass = scalars_scratch(flow, SCRATCH_NEXT_MASS)}};
    transport.now.values = to;
    if (flow->problem.dimensions % 2)
        swap(&transport.now.values, &transport.next.values);
    memcpy(transport.now.through, scalars_mass_record(flow, scalars->record).through,
           sizeof transport.now.through);
    memcpy(transport.next.through,
           scalars_mass_record(flow, scalars_scratch(flow, SCRATCH_OWED)).through,
           sizeof transport.next.through);
    struct scalar_gate gate = {&scalars->control->runs, 0};
    begin(&transport, gate, state);
    take_round(&transport, gate, 0);
    /* Later rounds come in pairs, which leave the values where they were. */
    for (int round = 1; round < scalars_last_round(flow); round += 2) {
        int *owes = &scalars->control->owes[round - 1];
        totals_merge(&flow->model, &TOTAL(owes, merge_flags), 1);
        gate.count = owes;
        if (!scalars_is_needed(flow, gate))
            return;
        take_round(&transport, gate, round);
        take_round(&transport, gate, round + 1);
    }
    totals_merge(&flow->model,
                 &TOTAL(&scalars->control->owes[scalars_last_round(flow)], merge_flags), 1);
}
