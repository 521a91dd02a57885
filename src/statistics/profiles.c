#include "statistics/profiles.h"

#include <stdlib.h>

#include "statistics/batch_means.h"
#include "statistics/walls.h"

// clang-format off
const char *const PROFILE_NAMES[PROFILE_COUNT] = {
    "rho", "u", "v", "w", "p", "T", "mu", "u_favre", "T_favre", "uu", "vv", "ww", "uw",
    "rho_rms", "p_rms", "T_rms", "turbulent_heat_flux", "viscous_stress", "total_stress",
    "z_plus", "u_plus", "u_van_driest", "z_star", "u_trettel_larsson"};
const char *const FIGURE_NAMES[FIGURE_COUNT] = {
    "centre_temperature", "bulk_density", "bulk_velocity", "tau_wall", "rho_wall", "mu_wall",
    "u_tau", "re_tau", "cf", "b_q"};
// clang-format on

/* Of the largest speed relative to a wall: a smaller bulk velocity is that of a closed cavity. */
#define LEAST_BULK_SHARE 0.01

struct results {
    const struct sim_case *sim;
    int64_t planes;
    double *figure, *profile[PROFILE_COUNT];
    double momentum[2]; /* volume means, along x and y */
};

static void set_plane(struct results *out, int64_t k, const struct plane_moments *m) {
    double r = out->sim->gas.r;
    double *const *profile = out->profile;
    for (int a = 0; a < 3; a++) {
        profile[PROFILE_VELOCITY + a][k] = m->velocity[a];
        profile[PROFILE_NORMAL_STRESS + a][k] = m->normal_stress[a];
    }
    double layer = m->rho * grid_width(&out->sim->grid, 2, k) / out->sim->grid.length[2];
    out->figure[FIGURE_BULK_DENSITY] += layer;
    for (int a = 0; a < 2; a++)
        out->momentum[a] += layer * m->favre_velocity[a];
    profile[PROFILE_RHO][k] = m->rho;
    profile[PROFILE_P][k] = m->p;
    profile[PROFILE_T][k] = m->rt / r;
    profile[PROFILE_MU][k] = m->mu;
    profile[PROFILE_U_FAVRE][k] = m->favre_velocity[0];
    profile[PROFILE_T_FAVRE][k] = m->favre_rt / r;
    profile[PROFILE_UW][k] = m->uw;
    profile[PROFILE_RHO_RMS][k] = sqrt(m->rho_variance);
    profile[PROFILE_P_RMS][k] = sqrt(m->p_variance);
    profile[PROFILE_T_RMS][k] = sqrt(m->rt_variance) / r;
    profile[PROFILE_TURBULENT_HEAT_FLUX][k] = specific_heat(&out->sim->gas) * m->rho * m->w_rt / r;
    profile[PROFILE_VISCOUS_STRESS][k] = m->viscous_stress;
    profile[PROFILE_TOTAL_STRESS][k] = m->viscous_stress - m->rho * m->uw;
}

static void set_bulk(const struct results *out) {
    const double *temperature = out->profile[PROFILE_T];
    out->figure[FIGURE_BULK_VELOCITY] = out->momentum[0] / out->figure[FIGURE_BULK_DENSITY];
    out->figure[FIGURE_CENTRE_TEMPERATURE] =
        (temperature[(out->planes - 1) / 2] + temperature[out->planes / 2]) / 2;
}

static bool is_driven_along(const struct sim_case *sim, int axis) {
    const struct forcing_settings *forcing = &sim->forcing;
    return (axis == 0 && forcing->holds_flow_rate) || forcing->force[axis] != 0 ||
           forcing->gravity[axis] != 0 || sim->boundary[2][0].velocity[axis] != 0 ||
           sim->boundary[2][1].velocity[axis] != 0;
}

/* Relative to a wall, and along its stress. Driven along x alone, a flow's y stress is noise. */
static double streamwise(const struct sim_case *sim, int side, const double *wall, double u,
                         double v) {
    const double *moving = sim->boundary[2][side].velocity;
    double x = wall[WALL_STRESS_X];
    double y = is_driven_along(sim, 0) && !is_driven_along(sim, 1) ? 0 : wall[WALL_STRESS_Y];
    return (u - moving[0]) * (x / hypot(x, y)) + (v - moving[1]) * (y / hypot(x, y));
}

static double plane_speed(const struct results *out, int side, const double *wall, int64_t k) {
    return streamwise(out->sim, side, wall, out->profile[PROFILE_VELOCITY][k],
                      out->profile[PROFILE_VELOCITY + 1][k]);
}

/* NaN if no gas passes the wall on balance. */
static double bulk_speed(const struct results *out, int side, const double *wall) {
    double mass = out->figure[FIGURE_BULK_DENSITY], fastest = 0;
    double speed =
        streamwise(out->sim, side, wall, out->momentum[0] / mass, out->momentum[1] / mass);
    for (int64_t k = 0; k < out->planes; k++)
        fastest = fmax(fastest, fabs(plane_speed(out, side, wall, k)));
    return fabs(speed) > LEAST_BULK_SHARE * fastest ? speed : (double)NAN;
}

/* One plane in wall units, with its density and viscosity over the wall's. */
struct wall_layer {
    double z_plus, z_star, u_plus, rho, mu;
};

/* Integrates by the midpoint rule from the wall outwards (van Driest 1951, Trettel and Larsson
 * 2016). With an odd number of planes, the middle one belongs to the high wall. */
static void set_wall_units(const struct results *out, int side, const double *wall, double u_tau) {
    const struct sim_case *sim = out->sim;
    double *const *profile = out->profile;
    double face = grid_face(&sim->grid, 2, side ? out->planes : 0);
    double van_driest = 0, trettel_larsson = 0;
    struct wall_layer before = {0, 0, 0, 1, 1};
    int64_t reach = z_wall_count(sim) == 2 ? (out->planes + 1) / 2 : out->planes;
    for (int64_t away = 0; away < reach; away++) {
        int64_t k = side ? out->planes - 1 - away : away;
        struct wall_layer here = {.z_plus = fabs(grid_centre(&sim->grid, 2, k) - face) *
                                            wall[WALL_RHO] * u_tau / wall[WALL_MU],
                                  .u_plus = plane_speed(out, side, wall, k) / u_tau,
                                  .rho = profile[PROFILE_RHO][k] / wall[WALL_RHO],
                                  .mu = profile[PROFILE_MU][k] / wall[WALL_MU]};
        here.z_star = here.z_plus * sqrt(here.rho) / here.mu;
        double rise = here.u_plus - before.u_plus;
        van_driest += sqrt((here.rho + before.rho) / 2) * rise;
        trettel_larsson += (here.mu + before.mu) / 2 * (here.z_star - before.z_star) /
                           (here.z_plus - before.z_plus) * rise;
        profile[PROFILE_Z_PLUS][k] = here.z_plus;
        profile[PROFILE_Z_STAR][k] = here.z_star;
        profile[PROFILE_U_PLUS][k] = here.u_plus;
        profile[PROFILE_U_VAN_DRIEST][k] = van_driest;
        profile[PROFILE_U_TRETTEL_LARSSON][k] = trettel_larsson;
        before = here;
    }
}

static void add_wall(const struct results *out, int side, const double *scalars) {
    const struct sim_case *sim = out->sim;
    const struct boundary_settings *boundary = &sim->boundary[2][side];
    const double *wall = wall_values(scalars, side);
    double *figure = out->figure, share = 1.0 / z_wall_count(sim);
    double tau = wall_friction(scalars, side), rho = wall[WALL_RHO], u_tau = sqrt(tau / rho);
    double temperature = boundary->temperature > 0
                             ? boundary->temperature
                             : out->profile[PROFILE_T][side ? out->planes - 1 : 0];
    figure[FIGURE_TAU_WALL] += share * tau;
    figure[FIGURE_RHO_WALL] += share * rho;
    figure[FIGURE_MU_WALL] += share * wall[WALL_MU];
    figure[FIGURE_U_TAU] += share * u_tau;
    figure[FIGURE_RE_TAU] += share * rho * u_tau * wall_height(sim) / wall[WALL_MU];
    double velocity = bulk_speed(out, side, wall);
    if (!walls_have_friction(sim, scalars))
        u_tau = velocity = NAN;
    figure[FIGURE_CF] += share * 2 * tau / (figure[FIGURE_BULK_DENSITY] * velocity * velocity);
    figure[FIGURE_B_Q] -=
        share * wall[WALL_HEAT_FLUX] / (rho * specific_heat(&sim->gas) * u_tau * temperature);
    set_wall_units(out, side, wall, u_tau);
}

enum { ALL_SAMPLES = -1 };

/* The mean of all samples, or else of the full batches but one. */
static double mean_without(int left_out, const double *batches, int64_t stride, int64_t samples) {
    if (left_out == ALL_SAMPLES)
        return mean_of_batches(batches, stride, samples);
    struct series means = batch_means(batches, stride, samples);
    double sum = 0;
    for (int i = 0; i < means.count; i++)
        sum += i == left_out ? 0 : means.of[i];
    return sum / (means.count - 1);
}

/* Into zeroed `values`. */
static void derive(const struct sim_case *sim, const struct averages *averages, int left_out,
                   double *values) {
    int64_t planes = averages->planes, samples = (int64_t)averages->log->samples;
    struct results out = {.sim = sim, .planes = planes};
    out.figure = values;
    for (enum profile profile = 0; profile < PROFILE_COUNT; profile++)
        out.profile[profile] = values + profile_offset(profile, planes);
    for (int64_t k = 0; k < planes; k++) {
        const double *sums = (const double *)&averages->batches[k];
        struct plane_sums means;
        for (int sum = 0; sum < PLANE_SUMS; sum++)
            means.of[sum] = mean_without(left_out, sums + sum, planes * PLANE_SUMS, samples);
        struct plane_moments moments = moments_of(&averages->origins[k], &means);
        set_plane(&out, k, &moments);
    }
    set_bulk(&out);
    double scalars[SCALARS];
    for (int scalar = 0; scalar < SCALARS; scalar++)
        scalars[scalar] = mean_without(left_out, &averages->log->batches[scalar], SCALARS, samples);
    for (int side = 0; side < 2; side++)
        if (sim->boundary[2][side].type == BOUNDARY_WALL)
            add_wall(&out, side, scalars);
}

/* Most results are not linear in the sums. The jackknife turns each into a series that is: a
 * batch's term is what leaving that batch out does to the result. */
double *profiles_with_errors(const struct sim_case *sim, const struct averages *averages) {
    int64_t samples = (int64_t)averages->log->samples;
    int64_t size = profile_offset(PROFILE_COUNT, averages->planes);
    struct series terms = {.count = (int)(samples / batch_length(samples))};
    double *values = calloc((size_t)(size * (2 + terms.count)), sizeof *values);
    if (!values)
        return NULL;
    double *errors = values + size, *partial = errors + size;
    derive(sim, averages, ALL_SAMPLES, values);
    for (int batch = 0; batch < terms.count; batch++)
        derive(sim, averages, batch, partial + batch * size);
    for (int64_t i = 0; i < size; i++) {
        for (int batch = 0; batch < terms.count; batch++)
            terms.of[batch] = (terms.count - 1) * (values[i] - partial[batch * size + i]);
        errors[i] = standard_error(&terms, samples);
    }
    return values;
}
