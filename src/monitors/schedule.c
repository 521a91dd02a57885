#include "monitors/schedule.h"

#include <float.h>
#include <stdlib.h>

/* Times within this share of each other are the same time, computed in two ways. */
#define ROUND_OFF (4 * DBL_EPSILON)

/* A product, not a sum, so that nothing drifts; and 3 * 0.7 is 2.1, as a user would write it. */
static double multiple(double index, double interval) {
    char text[32];
    double product = index * interval;
    snprintf(text, sizeof text, "%.12g", product);
    double decimal = strtod(text, NULL);
    return fabs(decimal - product) <= ROUND_OFF / 2 * product ? decimal : product;
}

static double next_time(double interval, double now, double end) {
    if (interval <= 0)
        return end;
    double index = round(now / interval), time = multiple(index, interval);
    if (time <= now * (1 + ROUND_OFF))
        time = multiple(index + 1, interval);
    /* An end that is the multiple gives way to it, so that a longer run takes the same steps. An
     * end that misses it by a hair stands in for it. */
    bool is_the_end = time * (1 + ROUND_OFF) >= end && time <= end * (1 + ROUND_OFF);
    return is_the_end || time < end - CLOCK_SLACK * interval ? time : end;
}

static int64_t next_step(int64_t period, int64_t now, int64_t end) {
    if (period <= 0)
        return end;
    int64_t left = period - now % period;
    return left < end - now ? now + left : end;
}

struct stop schedule_next_snapshot(const struct sim_case *sim, const struct clock_state *now) {
    return (struct stop){next_time(sim->output.interval, now->time, sim->time.end), INFINITY,
                         next_step(sim->output.every_steps, now->step, sim->time.steps)};
}

/* A hair before the next multiple, so that round-off never makes a slice wait for another step. */
static double next_pause(double interval, double now) {
    if (interval <= 0)
        return INFINITY;
    for (int ahead = 0; ahead < 3; ahead++) {
        double time = (floor(now / interval) + ahead - CLOCK_SLACK) * interval;
        if (time > now && isfinite(time))
            return time;
    }
    return nextafter(now, INFINITY);
}

struct stop schedule_next_slices(const struct sim_case *sim, const struct clock_state *now) {
    const struct slice_settings *slices = &sim->output.slices;
    return (struct stop){INFINITY, next_pause(slices->interval, now->time),
                         next_step(slices->every_steps, now->step, INT64_MAX)};
}

bool schedule_has_ended(const struct sim_case *sim, const struct clock_state *now) {
    return now->time * (1 + ROUND_OFF) >= sim->time.end || now->step >= sim->time.steps;
}

double schedule_periods(double interval, int64_t every_steps, double steps, double end) {
    return interval > 0      ? end / interval
           : every_steps > 0 ? steps / (double)every_steps
                             : fmin(steps, 1);
}
