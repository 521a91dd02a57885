#include "run/divergence.h"

#include <inttypes.h>
#include <math.h>

#include "io/claim.h"
#include "io/console.h"
#include "io/directory.h"

static const char *other_remedy(const struct sim_case *sim) {
    if (sim->model == MODEL_WAVE)
        return "";
    if (sim->model == MODEL_ADVECTION)
        return ", or more scheme.mixing";
    return sim->scheme.flux == FLUX_CENTRAL  ? ", or scheme.flux = \"hybrid\" if there are shocks"
           : sim->scheme.flux == FLUX_HYBRID ? ", scheme.flux = \"quadrature\", or a finer grid"
                                             : ", or a finer grid";
}

static bool report(const struct sim_case *sim, const struct clock *clock, const char *symptom,
                   struct error *error) {
    bool is_fixed = sim->time.dt > 0;
    struct path checkpoint = shown_path(CHECKPOINT_FILE);
    bool has_checkpoint = clock->now.step > 0 && file_exists(CHECKPOINT_FILE);
    return FAIL(
        error, EXIT_DIVERGED,
        "the solution diverged at step %" PRId64 ", time %.9g: %s.\n"
        "Try a time.%s below %g%s.%s%s",
        clock->now.step, clock->now.time, symptom, is_fixed ? "dt" : "cfl",
        is_fixed ? sim->time.dt : sim->time.cfl, other_remedy(sim),
        has_checkpoint ? "\nWith a shorter step, --resume goes on from the last good state: " : "",
        has_checkpoint ? checkpoint.text : "");
}

bool divergence_check(const struct sim_case *sim, struct backend *backend, struct error *error) {
    const struct clock *clock = backend_clock(backend);
    char symptom[256];
    if (clock->bad_cell == NO_BAD_CELL) {
        /* A solution can also run away with every value finite, and would then never end. */
        if (clock->now.time + clock_full_dt(clock) > clock->now.time)
            return true;
        snprintf(symptom, sizeof symptom, "the time step has shrunk to %g", clock_full_dt(clock));
        return report(sim, clock, symptom, error);
    }
    struct divergence bad;
    if (!backend_explain_divergence(backend, &bad, error))
        return false;
    const struct grid *grid = &sim->grid;
    snprintf(symptom, sizeof symptom, "%s = %g in cell %s, at (x, y, z) = (%g, %g, %g)",
             field_name(bad.field), isnan(bad.value) ? (double)NAN : bad.value,
             phrase_cell(bad.cell).text, grid_centre(grid, 0, bad.cell[0]),
             grid_centre(grid, 1, bad.cell[1]), grid_centre(grid, 2, bad.cell[2]));
    return report(sim, clock, symptom, error);
}
