#include "case/ledgers.h"

#include <inttypes.h>
#include <string.h>

#include "case/bounds.h"
#include "case/keys.h"
#include "case/sites.h"
#include "case/source.h"

#define REFUSE(name, ...) FAIL_AT(error, case_locate(sim, name), __VA_ARGS__)

/* A transform's matrix has the square of this. */
enum { LONGEST_LINE = 8192 };

static bool is_kept(const struct sim_case *sim, int axis) {
    return !(sim->statistics.average >> axis & 1);
}

static bool has_waves(const struct sim_case *sim, int axis) {
    return sim->grid.n[axis] > 1 && sim->boundary[axis][0].type == BOUNDARY_PERIODIC &&
           grid_is_uniform(&sim->grid, axis);
}

bool has_spectra_along(const struct sim_case *sim, int axis) {
    return has_waves(sim, axis) && !is_kept(sim, axis);
}

bool has_ledger(const struct sim_case *sim, enum ledger_kind kind) {
    if (kind == LEDGER_BUDGET)
        return sim->statistics.budgets;
    int lines = 0, waves = 0;
    for (int axis = 0; axis < 3; axis++) {
        lines += has_spectra_along(sim, axis);
        waves += has_waves(sim, axis);
    }
    return sim->statistics.spectra &&
           (kind == LEDGER_LINES ? lines > 0 : waves > 1 && waves == grid_dimensions(&sim->grid));
}

static int64_t modes_along(const struct sim_case *sim, int axis) {
    return has_spectra_along(sim, axis) ? line_modes(sim->grid.n[axis]) : 0;
}

int64_t first_mode_along(const struct sim_case *sim, int axis, int pair) {
    int64_t first = FIRST_MODE + (pair > 0 ? pair * modes_along(sim, axis) : 0);
    for (int before = 0; before < axis; before++)
        first += WAVE_PAIRS * modes_along(sim, before);
    return first;
}

static struct stations listed_stations(const struct sim_case *sim, int axis) {
    struct stations stations = {0};
    for (int i = 0; i < sim->statistics.station_count[axis]; i++) {
        int64_t cell = grid_cell_at(&sim->grid, axis, sim->statistics.stations[axis][i]), at = 0;
        while (at < stations.count && stations.listed[at] < cell)
            at++;
        if (at < stations.count && stations.listed[at] == cell)
            continue;
        memmove(&stations.listed[at + 1], &stations.listed[at],
                (size_t)(stations.count++ - at) * sizeof cell);
        stations.listed[at] = cell;
    }
    return stations;
}

/* Unless the case lists more: for a ledger of 240 MB, whose correlations take a few seconds. */
static int64_t most_stations(const struct sim_case *sim) {
    int64_t modes = 1, products = 1;
    for (int axis = 0; axis < 3; axis++) {
        modes += modes_along(sim, axis);
        products += modes_along(sim, axis) * modes_along(sim, axis);
    }
    return (int64_t)fmin(0x1p18 / (double)modes, 0x1p26 / (double)products);
}

/* Where there is no room for all, z comes first. */
struct stations stations_along(const struct sim_case *sim, int axis) {
    const int *listed = sim->statistics.station_count;
    int64_t n = sim->grid.n[axis], most = most_stations(sim);
    if (!is_kept(sim, axis))
        return (struct stations){.count = n, .step = 1};
    if (listed[axis] > 0)
        return listed_stations(sim, axis);
    for (int other = 0; other < 3; other++)
        if (is_kept(sim, other) && (listed[other] > 0 || other > axis))
            most /= stations_along(sim, other).count;
    int64_t step = most > 1 ? (n - 1) / most + 1 : n;
    return (struct stations){(n - 1) / step + 1, (n - 1) % step / 2, step, {0}};
}

int64_t shell_count(const struct sim_case *sim) {
    double corner = 0;
    for (int axis = 0; axis < 3; axis++)
        corner = hypot(corner,
                       (double)(line_modes(sim->grid.n[axis]) - 1) * lowest_wavenumber(sim, axis));
    return (int64_t)(corner / shell_width(sim) + 0.500001) + 1;
}

bool has_budget_along(const struct sim_case *sim, int axis) {
    return sim->grid.n[axis] > 1 && is_kept(sim, axis);
}

int64_t first_budget_sum_along(const struct sim_case *sim, int axis) {
    int64_t first = BUDGET_ALONG_AXES;
    for (int before = 0; before < axis; before++)
        if (has_budget_along(sim, before))
            first += has_les(sim) ? ALONG_SUMS : ALONG_SUBGRID;
    return first;
}

/* A budget has the sites of the averages, but for those on the walls. */
static struct ledger_shape budget_shape(const struct sim_case *sim, const struct box *block) {
    struct sites sites = case_sites(sim, block);
    struct ledger_shape shape = {.averaged = sites.averaged,
                                 .held = sites.held,
                                 .is_shared = sites.are_shared,
                                 .notes = WORK_SUMS,
                                 .sums = first_budget_sum_along(sim, 3),
                                 .batches = sites.are_shared ? 8 : MAX_BATCHES};
    for (int axis = 0; axis < 3; axis++) {
        shape.n[axis] = is_kept(sim, axis) ? sim->grid.n[axis] : 1;
        shape.held.count[axis] -= 2 * (axis == sites.wall_axis);
    }
    return shape;
}

struct ledger_shape ledger_shape_of(const struct sim_case *sim, enum ledger_kind kind,
                                    const struct box *block) {
    if (kind == LEDGER_BUDGET)
        return budget_shape(sim, block);
    bool is_box = kind == LEDGER_SHELLS;
    struct ledger_shape shape = {.averaged = is_box ? 7 : sim->statistics.average,
                                 .notes = WAVE_FIELDS,
                                 .sums = is_box ? FIRST_MODE + shell_count(sim)
                                                : first_mode_along(sim, 3, 0),
                                 .batches = is_box ? MAX_BATCHES : 16};
    for (int axis = 0; axis < 3; axis++)
        shape.n[axis] = shape.held.count[axis] =
            !is_box && is_kept(sim, axis) ? stations_along(sim, axis).count : 1;
    return shape;
}

/* In steps. The constants bound what was measured on a CPU; a GPU takes half as much again. */
static double spectra_cost(const struct sim_case *sim) {
    const double products_per_step = 300 * grid_dimensions(&sim->grid), other_passes = 0.7;
    double lines = 0, shells = 0, share = 1, matrices = 0;
    for (int axis = 0; axis < 3; axis++) {
        double n = (double)sim->grid.n[axis];
        lines += has_spectra_along(sim, axis) ? WAVE_FIELDS * n : 0;
        shells += 3 * n;
        share *= (double)stations_along(sim, axis).count / n;
        matrices += has_waves(sim, axis) ? n * n / (double)grid_cells(&sim->grid) : 0;
    }
    return matrices +
           has_ledger(sim, LEDGER_LINES) * share * (other_passes + lines / products_per_step) +
           has_ledger(sim, LEDGER_SHELLS) * (other_passes + shells / products_per_step);
}

static double budget_cost(const struct sim_case *sim) {
    return sim->scheme.order > 4 ? (double)sim->scheme.order : 3;
}

/* A multiple of the averages' period. Who asks for denser averages than usual gets these too. */
int64_t ledger_period(const struct sim_case *sim, enum ledger_kind kind) {
    const double share_of_run = 0.0125, usual_every = 10, shortest = 50;
    const struct statistics_settings *settings = &sim->statistics;
    int64_t given = kind == LEDGER_BUDGET ? settings->budget_steps : settings->spectra_steps;
    if (given > 0)
        return given;
    double cost = kind == LEDGER_BUDGET ? budget_cost(sim) : spectra_cost(sim);
    double steps = fmax(shortest, cost / share_of_run);
    return settings->every_steps *
           (int64_t)ceil(steps / fmax(usual_every, (double)settings->every_steps));
}

static bool check_spectra_along(const struct sim_case *sim, int axis, struct error *error) {
    const char *name = axis_names[axis];
    const char *key = arena_format(&sim->source->arena, "statistics.spectra_at.%s", name);
    if (sim->statistics.station_count[axis] > 0 && !is_kept(sim, axis))
        return REFUSE(key, "%s chooses places along %s, over which statistics.average averages",
                      key, name);
    if (sim->statistics.station_count[axis] > 0 && !has_ledger(sim, LEDGER_LINES))
        return REFUSE(key, "%s needs a periodic axis in statistics.average", key);
    if ((has_spectra_along(sim, axis) || has_ledger(sim, LEDGER_SHELLS)) &&
        sim->grid.n[axis] > LONGEST_LINE)
        return REFUSE(
            "statistics.spectra",
            "statistics.spectra takes lines of at most %d cells, but grid.n%s is %" PRId64,
            LONGEST_LINE, name, sim->grid.n[axis]);
    return true;
}

bool check_ledgers(const struct sim_case *sim, struct error *error) {
    const struct statistics_settings *settings = &sim->statistics;
    if (settings->spectra && !has_ledger(sim, LEDGER_LINES) && !has_ledger(sim, LEDGER_SHELLS))
        return REFUSE("statistics.spectra",
                      "statistics.spectra needs an axis of several cells that is periodic, evenly "
                      "spaced, and in statistics.average");
    if (settings->budgets && sim->scheme.flux == FLUX_CHARACTERISTIC)
        return REFUSE("statistics.budgets", "the characteristic scheme has no fluxes through "
                                            "faces, of which statistics.budgets is made");
    const char *key = settings->spectra_steps > MAX_SAMPLE_PERIOD  ? "statistics.spectra_steps"
                      : settings->budget_steps > MAX_SAMPLE_PERIOD ? "statistics.budget_steps"
                                                                   : NULL;
    if (key)
        return REFUSE(key, "%s must be at most %d", key, MAX_SAMPLE_PERIOD);
    for (int axis = 0; settings->spectra && axis < 3; axis++)
        if (!check_spectra_along(sim, axis, error))
            return false;
    return true;
}
