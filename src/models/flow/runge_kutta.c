/* A step as Runge-Kutta stages. */
#include "models/flow/flow.h"

/* An increment that follows from two states need not be written, which saves a fifth of a step's
 * traffic. But their round-off then counts a b/(the b before) times. */
static bool must_store_increments(const struct time_settings *time) {
    bool must = time->stages == 1;
    for (int stage = 1; stage < time->stages; stage++)
        must |= !(fabs(time->rk_a[stage] * time->rk_b[stage]) < 4 * fabs(time->rk_b[stage - 1]));
    return must;
}

/* A stage cannot write over the state whose neighbours it reads, but it can over its memory. So the
 * new states go to work 0 and work 1 in turn, and the last one to where the step began. A stored
 * increment goes to work 1 first, and then to the array of the first state. */
static void enqueue_step(void *context) {
    struct flow *flow = context;
    const struct time_settings *time = &flow->model.sim->time;
    /* A single stage gets an empty second one, which brings the state home. */
    int stages = time->stages > 1 ? time->stages : 2;
    struct stage_job job = {.problem = flow->problem,
                            .rule = flow->rule,
                            .workspace = flow->workspace,
                            .next_instant = flow_instant(flow, 0),
                            .plan = &flow->control->plan,
                            .state = flow->state,
                            .upwind_faces = flow->upwind_faces};
    bool stores = must_store_increments(time);
    double time_increment = 0; /* in steps: time goes through the stages as the state does */
    for (int stage = 0; stage < stages; stage++) {
        bool last = stage == stages - 1;
        double a = stage < time->stages ? time->rk_a[stage] : 0;
        double b = stage < time->stages ? time->rk_b[stage] : 0;
        job.stage = stage;
        bool from_states = stage > 0 && !stores;
        job.factors = (struct rk_factors){(real)(from_states ? -a / time->rk_b[stage - 1] : a),
                                          from_states,
                                          {1, (real)b},
                                          {0, 1}};
        time_increment = 1 - a * time_increment;
        job.instant = job.next_instant;
        job.next_instant.share += b * time_increment;
        job.next_state = last ? flow->state : flow->work[stage % 2];
        job.next_memory = last || !stores ? NULL : stage == 0 ? flow->work[1] : flow->state;
        flow_take_stage(flow, job);
        job.memory = stores ? job.next_memory : job.state;
        job.state = job.next_state;
    }
    flow_finish_step(flow, flow->state);
}

static void take_steps(struct flow *flow, int64_t steps) {
    struct model *model = &flow->model;
    model->step.enqueue = enqueue_step;
    model->device->ops->repeat(model->device, &model->step, steps);
}

const struct stepper runge_kutta_stepper = {
    .work_states = 2, .starts_gently = true, .take_steps = take_steps};
