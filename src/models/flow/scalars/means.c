/* The scalars' part of the history and of the averages. */
#include "backend/totals.h"
#include "case/sites.h"
#include "models/flow/scalars/parts.h"

DEFINE_MERGE(merge_rank_means, merge_scalar_mean)

void scalars_diagnose(struct flow *flow, double *columns) {
    const struct scalars *scalars = &flow->scalars;
    struct box cells = interior_of(&flow->problem.layout);
    struct scalar_mean *means = (struct scalar_mean *)columns;
    struct total totals[MAX_SCALARS];
    for (int scalar = 0; scalar < scalars->grid.count; scalar++) {
        struct scalar_mean_job job = {flow->problem, flow->state,
                                      scalars->values + scalar * flow->problem.layout.size};
        scalars->kernels->add_scalar_mass(flow->model.device, &job, &cells, &means[scalar]);
        totals[scalar] = TOTAL(&means[scalar], merge_rank_means);
    }
    if (scalars->grid.count > 0)
        totals_merge(&flow->model, totals, scalars->grid.count);
}

void scalars_begin_sample(struct flow *flow, struct sample_job *job) {
    struct scalars *scalars = &flow->scalars;
    job->strips = site_strips(flow->model.sim, &job->block, flow->model.arrays.kind == DEVICE_GPU);
    halo_exchange(flow->model.device, &scalars->value_halo, scalars->values);
    scalars_fill_ghosts(
        flow, (struct scalar_ghost_job){.values = scalars->values, .state = flow->state}, -1);
}

void scalars_measure_sites(struct flow *flow, const struct sample_job *job, int scalar) {
    const struct scalars *scalars = &flow->scalars;
    struct scalar_sample_job own = {*job, scalars_diffusion_job(flow, flow->state), scalar,
                                    is_averaged(&job->averages.sites, 0)};
    own.diffusion.values = scalars->values;
    struct box all = {.count = {job->site_count, job->site_count, 1}};
    all.count[!own.is_x_averaged] = job->strips;
    scalars->kernels->measure_scalar_site(flow->model.device, &own, &all);
}
