#include "io/statistics_file.h"

#include <stdlib.h>

#include "io/directory.h"
#include "io/h5_grid.h"
#include "statistics/profiles.h"
#include "statistics/verdict.h"

static void set_real(struct h5_file *file, const char *name, double value) {
    h5_set_number(file, file->id, name, H5T_NATIVE_DOUBLE, &value);
}

/* `values` are the results or their errors. A result that does not apply is left out. */
static void add_results(struct h5_file *file, const struct sim_case *sim, const double *results,
                        const char *suffix, const double *values) {
    bool has_wall = z_wall_count(sim) > 0;
    int64_t planes = sim->grid.n[2];
    char name[64];
    for (enum figure figure = 0; figure < (has_wall ? FIGURE_COUNT : FIGURE_TAU_WALL); figure++) {
        snprintf(name, sizeof name, "%s%s", FIGURE_NAMES[figure], suffix);
        if (!isnan(results[figure]))
            set_real(file, name, values[figure]);
    }
    for (enum profile which = 0; which < (has_wall ? PROFILE_COUNT : PROFILE_Z_PLUS); which++) {
        if (isnan(results[profile_offset(which, planes)]))
            continue;
        snprintf(name, sizeof name, "%s%s", PROFILE_NAMES[which], suffix);
        hid_t dataset = h5_add_array(file, name, H5T_NATIVE_DOUBLE, 1, &(hsize_t){(hsize_t)planes},
                                     values + profile_offset(which, planes));
        h5_attach_scale(file, dataset, 0, CENTRE_NAMES[2]);
        h5_set_text(file, dataset, "coordinates", "dz");
        h5_close_dataset(file, dataset);
    }
}

bool statistics_file_write(const struct sim_case *sim, const struct averages *averages,
                           const struct clock_state *now, struct error *error) {
    double *values = profiles_with_errors(sim, averages);
    if (!values)
        return FAIL(error, EXIT_DEVICE, "out of host memory for " STATISTICS_FILE);
    const struct sample_log *log = averages->log;
    struct h5_file file = h5_create(STATISTICS_FILE, false);
    h5_set_provenance(&file, sim, now->step, now->time);
    h5_set_number(&file, file.id, "samples", H5T_NATIVE_INT64, &(int64_t){(int64_t)log->samples});
    set_real(&file, "start_time", log->start_time);
    set_real(&file, "end_time", log->end_time);
    const char *verdict = verdict_name(sim, log);
    if (verdict)
        h5_set_text(&file, file.id, "verdict", verdict);
    h5_add_cells(&file, &sim->grid, 2, 0, averages->planes);
    add_results(&file, sim, values, "", values);
    add_results(&file, sim, values, "_error",
                values + profile_offset(PROFILE_COUNT, averages->planes));
    free(values);
    return h5_finish(&file, error) && file_publish(STATISTICS_FILE, error);
}
