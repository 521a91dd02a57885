/* The force along x that holds the flow rate. */
#pragma once

#include "physics/flow/control.h"

/* What the controller did in the step that it planned last. */
struct flow_rate_memory {
    int64_t next_step;               /* the clock's count once that step is taken */
    double full_dt, momentum, force; /* the momentum before it, and the force per volume */
};

struct flow_rate_job {
    struct clock *clock;
    struct flow_control *control;
    struct flow_rate_memory *last;
    double bulk_velocity;
    int axis; /* x, in the frame */
    bool per_mass;
};

PHYSICS void hold_flow_rate(const struct flow_rate_job *job) {
    struct clock *clock = job->clock;
    struct clock_state *now = &clock->now;
    struct flow_rate_memory *last = job->last;
    const struct survey *survey = &job->control->survey;
    /* The force that did not become momentum went into the walls, wherever they are. After a
     * sliver of a step that difference is mostly round-off. */
    if (now->step > 0 && now->step == last->next_step && now->last_dt > 0.1 * last->full_dt)
        now->drag = last->force - (survey->momentum - last->momentum) / now->last_dt;

    /* Dividing by a step that was shortened to meet an output would give a huge kick. */
    double missing = survey->mass * job->bulk_velocity - survey->momentum;
    double force = now->drag + missing / clock->full_dt;
    struct flow_rate_memory planned = {now->step + 1, clock->full_dt, survey->momentum, force};
    *last = planned;
    struct body_force *total = &job->control->plan.force;
    if (job->per_mass)
        total->per_mass[job->axis] += (real)(force / survey->mass);
    else
        total->per_volume[job->axis] += (real)force;
}
