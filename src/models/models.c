#include "models/models.h"

extern const struct model_ops flow_model_double, flow_model_single;
extern const struct model_ops advection_model_double, advection_model_single;
extern const struct model_ops wave_model_double, wave_model_single;

const struct model_ops *model_for_case(const struct sim_case *sim) {
    static const struct model_ops *const models[][2] = {
        [MODEL_NAVIER_STOKES] = {&flow_model_double, &flow_model_single},
        [MODEL_ADVECTION] = {&advection_model_double, &advection_model_single},
        [MODEL_WAVE] = {&wave_model_double, &wave_model_single},
    };
    return models[sim->model][sim->precision];
}
