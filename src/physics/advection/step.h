/* One step of the advection model, and the bookkeeping around it. */
#pragma once

#include "physics/advection/lines.h"
#include "physics/tally.h"

enum { ADVECTION_FIELDS = 2, ADVECTION_MAX_STAGES = 32 };

/* The bits of |value|. As integers they keep the order, and put NaN above infinity. */
PHYSICS real_bits magnitude_bits(real value) {
    return bits_of(value) & (~(real_bits)0 >> 1);
}

/* All stages of a step for one field, in one pass through memory. While the clock is not running a
 * sweep only copies, so that the host always knows which array is the present one. */
struct advection_sweep {
    struct lines lines;
    const real *from;
    real *to;
    const real *d4_ubar; /* NULL where it is 0 */
    double mixing;
    int stages;
    real rk_a[ADVECTION_MAX_STAGES], rk_b[ADVECTION_MAX_STAGES];
    struct clock *clock;
    real_bits *peak; /* raised to the greatest magnitude_bits of `to` */
};

struct advection_totals {
    struct tally fields[ADVECTION_FIELDS];
};

struct advection_control {
    struct lines lines[ADVECTION_FIELDS];
    const real *values[ADVECTION_FIELDS];
    double mixing;
    struct clock *clock;
    real_bits *peaks;
    struct advection_totals *totals;
    double *row; /* for advection_report */
};

PHYSICS void advection_limit_step(const struct advection_control *control, const double *speeds) {
    double rate = 0;
    for (int field = 0; field < ADVECTION_FIELDS; field++)
        rate = fmax(rate, advection_rate(speeds[field], control->lines[field].inverse_width,
                                         control->mixing));
    control->clock->stable_dt = 1 / rate;
}

PHYSICS void advection_plan(const struct advection_control *control) {
    clock_plan(control->clock);
}

/* After the sweeps: counts their step and plans the next. */
PHYSICS void advection_tick(const struct advection_control *control) {
    double speeds[ADVECTION_FIELDS];
    for (int field = 0; field < ADVECTION_FIELDS; field++) {
        speeds[field] = (double)from_bits(control->peaks[field]);
        control->peaks[field] = 0;
    }
    if (control->clock->running) {
        clock_tick(control->clock);
        advection_limit_step(control, speeds);
    }
    clock_plan(control->clock);
}

PHYSICS struct advection_totals empty_advection_totals(void) {
    struct advection_totals totals = {{empty_tally(), empty_tally()}};
    return totals;
}

PHYSICS void advection_add_cell(const struct advection_control *control, int64_t i, int64_t j,
                                int64_t k, struct advection_totals *totals) {
    UNROLL
    for (int field = 0; field < ADVECTION_FIELDS; field++)
        tally_add(&totals->fields[field], &control->lines[field].layout, control->values[field], i,
                  j, k);
}

PHYSICS void merge_advection_totals(struct advection_totals *totals,
                                    const struct advection_totals *other) {
    UNROLL
    for (int field = 0; field < ADVECTION_FIELDS; field++)
        tally_merge(&totals->fields[field], &other->fields[field]);
}

/* From the totals: writes the history row or, without one, sets the clock at the start. */
PHYSICS void advection_report(const struct advection_control *control) {
    const struct tally *tallies = control->totals->fields;
    if (control->row) {
        clock_stamp(control->clock, control->row);
        for (int field = 0; field < ADVECTION_FIELDS; field++)
            tally_report(&tallies[field], &control->lines[field].layout,
                         control->row + HISTORY_MODEL_COLUMNS + field * TALLY_COLUMNS);
        return;
    }
    double speeds[ADVECTION_FIELDS];
    struct tally both = empty_tally();
    for (int field = 0; field < ADVECTION_FIELDS; field++) {
        speeds[field] = fmax(-tallies[field].least, tallies[field].most);
        tally_merge(&both, &tallies[field]);
    }
    control->clock->bad_cell = both.bad_cell;
    advection_limit_step(control, speeds);
}
