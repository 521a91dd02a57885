#include "initial/solids.h"

#include "backend/bodies.h"
#include "physics/given_values.h"

bool is_solid_cell(const struct model *model, const struct box *box, int64_t cell) {
    if (!model->bodies)
        return false;
    struct box one = box_cell_at(box, cell);
    struct cell place = {{one.start[0], one.start[1], one.start[2]}};
    return !(cut_grid_links(&model->bodies->cut, place) & HAS_CENTRE);
}

void settle_solid_gas(const struct model *model, const struct box *box, double *values) {
    const struct sim_case *sim = model->sim;
    const struct limits limits = limits_of(sim->precision == PRECISION_SINGLE);
    int64_t count = model->bodies ? box_cells(box) : 0;
#pragma omp parallel for if (count >= CELLS_WORTH_THREADS)
    for (int64_t cell = 0; cell < count; cell++) {
        if (!is_solid_cell(model, box, cell))
            continue;
        double q[GIVEN_FIELDS] = {[GIVEN_RHO] = values[GIVEN_RHO * count + cell],
                                  [GIVEN_P] = values[GIVEN_P * count + cell]};
        if (value_fault(q[GIVEN_RHO], true, &limits) || value_fault(q[GIVEN_P], true, &limits) ||
            energy_fault(q, sim->gas.gamma, sim->gas.r, &limits))
            q[GIVEN_RHO] = q[GIVEN_P] = 1;
        for (int field = 0; field < GIVEN_FIELDS; field++)
            values[field * count + cell] = q[field];
    }
}
