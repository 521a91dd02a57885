/* `forcing.bulk_velocity`: each plan gets the force that holds the flow rate. */
#include "models/flow/flow.h"

_Static_assert(sizeof(struct flow_rate_job) <= TERM_BYTES, "a term's own memory");

static bool applies(const struct sim_case *sim) {
    return sim->forcing.holds_flow_rate;
}

static void reserve(struct flow *flow, void *own) {
    struct flow_rate_job *job = own;
    const struct forcing_settings *forcing = &flow->model.sim->forcing;
    *job = (struct flow_rate_job){.bulk_velocity = forcing->bulk_velocity,
                                  .axis = flow->model.block.frame_axis[0],
                                  .per_mass = forcing->per == FORCING_PER_MASS};
    DECLARE_ARRAY(&flow->model.arrays, job->last, .count = 1);
    flow->sums_flow_rate = true;
}

static void before_step(struct flow *flow, void *own) {
    struct flow_rate_job *job = own;
    job->clock = flow->model.clock;
    job->control = flow->control;
    flow->kernels->hold_flow_rate(flow->model.device, job);
}

const struct term PER_PRECISION(flow_rate_term) = {applies, .reserve = reserve,
                                                   .before_step = before_step};
