#include "io/statistics_file.h"

#include "io/directory.h"
#include "io/h5_grid.h"

static void set_real(struct h5_file *file, const char *name, double value) {
    h5_set_number(file, file->id, name, H5T_NATIVE_DOUBLE, &value);
}

static void add_result(struct h5_file *file, const struct statistic *result, hsize_t planes,
                       const char *suffix, const double *values) {
    char name[64];
    snprintf(name, sizeof name, "%s%s", result->name, suffix);
    if (!result->is_profile) {
        set_real(file, name, *values);
        return;
    }
    hid_t dataset = h5_add_array(file, name, H5T_NATIVE_DOUBLE, 1, &planes, values);
    h5_attach_scale(file, dataset, 0, CENTRE_NAMES[2]);
    h5_set_text(file, dataset, "coordinates", "dz");
    h5_close_dataset(file, dataset);
}

bool statistics_file_write(const struct sim_case *sim, const struct clock_state *now,
                           const struct sample_log *log, const char *verdict,
                           const struct statistic *results, int count, struct error *error) {
    struct h5_file file = h5_create(STATISTICS_FILE, false);
    h5_set_provenance(&file, sim, now->step, now->time);
    h5_set_number(&file, file.id, "samples", H5T_NATIVE_INT64, &(int64_t){(int64_t)log->samples});
    set_real(&file, "start_time", log->start_time);
    set_real(&file, "end_time", log->end_time);
    if (verdict)
        h5_set_text(&file, file.id, "verdict", verdict);
    int64_t planes = sim->grid.n[2];
    h5_add_cells(&file, &sim->grid, 2, 0, planes);
    for (int i = 0; i < count; i++)
        add_result(&file, &results[i], (hsize_t)planes, "", results[i].values);
    for (int i = 0; i < count; i++)
        add_result(&file, &results[i], (hsize_t)planes, "_error", results[i].errors);
    return h5_finish(&file, error) && file_publish(STATISTICS_FILE, error);
}
