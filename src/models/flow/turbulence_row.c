/* The history's columns for LES and for turbulence in a box. */
#include "backend/totals.h"
#include "case/box_waves.h"
#include "kernels/les.h"
#include "models/flow/flow.h"

static bool has_turbulence_row(const struct sim_case *sim) {
    return has_les(sim) || is_turbulent_box(sim);
}

void flow_name_turbulence(const struct sim_case *sim, struct name_list *columns) {
    if (has_les(sim))
        columns->names[columns->count++] = "subgrid_dissipation";
    if (is_turbulent_box(sim))
        columns->names[columns->count++] = "turbulent_mach";
    if (is_turbulent_box(sim) && sim->gas.viscosity > 0 && grid_dimensions(&sim->grid) == 3) {
        columns->names[columns->count++] = "re_lambda";
        columns->names[columns->count++] = "kmax_eta";
    }
}

void flow_reserve_turbulence_row(struct flow *flow) {
    const struct sim_case *sim = flow->model.sim;
    if (!has_turbulence_row(sim))
        return;
    DECLARE_ARRAY(&flow->model.arrays, flow->dissipation, .count = 1);
    for (int axis = 0; axis < 3; axis++)
        flow->widest_cell = fmax(flow->widest_cell, case_cell_sizes(sim, axis).widest);
}

static double *column_in(const struct model *model, double *row, const char *name) {
    int place = name_list_find(&model->columns, name);
    return place < 0 ? NULL : row + place;
}

DEFINE_MERGE(merge_rank_dissipations, merge_dissipation_totals)

void flow_diagnose_turbulence(struct flow *flow, const struct flow_view *view, double *row) {
    struct model *model = &flow->model;
    if (!has_turbulence_row(model->sim))
        return;
    const struct les_kernels *kernels = KERNELS_FOR(model->device->kind, PER_PRECISION(les));
    struct box cells = interior_of(&flow->problem.layout);
    kernels->find_dissipation(model->device, view, &cells, flow->dissipation);
    totals_merge(model, &TOTAL(flow->dissipation, merge_rank_dissipations), 1);
    struct turbulence_row_job job = {model->clock,
                                     &flow->totals->volume,
                                     flow->dissipation,
                                     model->sim->gas.gamma,
                                     flow->widest_cell,
                                     column_in(model, row, "dissipation"),
                                     column_in(model, row, "subgrid_dissipation"),
                                     column_in(model, row, "turbulent_mach"),
                                     column_in(model, row, "re_lambda"),
                                     column_in(model, row, "kmax_eta")};
    kernels->write_turbulence_row(model->device, &job);
}
