#include "monitors/series.h"

bool series_take(struct listed_series *listed, struct model *model, int64_t index,
                 struct error *error) {
    const struct snapshot_series *series = &listed->series;
    struct snapshot *latest = &listed->latest;
    latest->contents = (struct snapshot_contents){.index = index,
                                                  .step = model->host_clock.now.step,
                                                  .time = model->host_clock.now.time,
                                                  .precision = model->sim->output.precision,
                                                  .layout = series->layout};
    for (int i = 0; i < series->field_count; i++) {
        enum field field = series->fields[i];
        latest->contents.has_field[field] = true;
        if (box_cells(&series->own) > 0 &&
            !model_download(model, field, &series->own, latest->contents.precision, series->layout,
                            latest->fields[i], error))
            return false;
        if (series->has_quantiles && !model_quantiles(model, field, latest->quantiles[i], error))
            return false;
    }
    return true;
}

bool series_store(struct listed_series *listed, const struct sim_case *sim, struct error *error) {
    return snapshot_write(sim, &listed->series, &listed->latest, error) &&
           xdmf_add(&listed->xdmf, &listed->latest.contents, error) &&
           xdmf_publish(&listed->xdmf, error);
}
