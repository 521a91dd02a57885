/* A step as Runge-Kutta stages. */
#include "models/flow/flow.h"

/* A stage cannot write over the state whose neighbours it reads, but it can over the increment.
 * So three arrays take turns, and every step ends in the one in which it began:
 *
 *     stage      reads state, increment    writes state, increment
 *     first      state                     work 0, work 1
 *     second     work 0, work 1            work 1, state
 *     third      work 1, state             work 0, state      and so on, until
 *     last       ...                       state
 */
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
    double time_increment = 0; /* in steps: time goes through the stages as the state does */
    for (int stage = 0; stage < stages; stage++) {
        bool last = stage == stages - 1;
        double a = stage < time->stages ? time->rk_a[stage] : 0;
        double b = stage < time->stages ? time->rk_b[stage] : 0;
        job.a = (real)a;
        job.b = (real)b;
        time_increment = 1 - a * time_increment;
        job.instant = job.next_instant;
        job.next_instant.share += b * time_increment;
        job.next_state = last ? flow->state : flow->work[stage % 2];
        job.next_increment = last ? NULL : stage == 0 ? flow->work[1] : flow->state;
        flow_take_stage(flow, job);
        job.state = job.next_state;
        job.increment = job.next_increment;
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
