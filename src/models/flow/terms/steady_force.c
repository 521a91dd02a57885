/* Gravity and `forcing.force`: the same everywhere and always, so each plan begins with them. */
#include "models/flow/flow.h"

static bool applies(const struct sim_case *sim) {
    bool pushes = false;
    for (int axis = 0; axis < 3; axis++)
        pushes |= sim->forcing.force[axis] != 0 || sim->forcing.gravity[axis] != 0;
    return pushes;
}

static void reserve(struct flow *flow, void *own) {
    (void)own;
    const struct forcing_settings *forcing = &flow->model.sim->forcing;
    struct body_force *force = &flow->problem.force;
    bool per_mass = forcing->per == FORCING_PER_MASS;
    for (int a = 0; a < 3; a++) {
        int axis = flow->model.block.grid_axis[a];
        force->per_mass[a] = (real)(forcing->gravity[axis] + (per_mass ? forcing->force[axis] : 0));
        force->per_volume[a] = (real)(per_mass ? 0 : forcing->force[axis]);
    }
}

const struct term PER_PRECISION(steady_force_term) = {applies, .reserve = reserve};
