/* A scalar's mean value in the gas that crosses a face during a step. */
#pragma once

#include "physics/flow/scalars/grid.h"

/* The one nearest to 0 if all have one sign, and else 0. */
PHYSICS real agreed_value(real a, real b, real c, real d) {
    return larger(smaller(smaller(a, b), smaller(c, d)), 0) +
           smaller(larger(larger(a, b), larger(c, d)), 0);
}

/* Between two cells, where their second differences show a smooth curve (Suresh and Huynh 1997). */
PHYSICS real smooth_curvature(real a, real b) {
    return agreed_value(a, b, 4 * a - b, 4 * b - a);
}

/* Cuts back the step from a cell's value to that of the gas which leaves it, so that both this gas
 * and what stays keep to the range. `room` is the mass that stays over all that leaves. */
PHYSICS real step_within(struct scalar_range range, real room, real step, real behind, real own,
                         real ahead) {
    real rise = smaller(larger(range.high, larger(own, ahead)) - own,
                        room * (own - smaller(range.low, smaller(own, behind))));
    real fall = larger(smaller(range.low, smaller(own, ahead)) - own,
                       room * (own - larger(range.high, larger(own, behind))));
    return within(step, fall, rise);
}

/* From five cells in the direction of the flow, of whose middle one the face takes the share
 * `courant`. Fifth order in space and time, with no new extremes but smooth ones (Daru and Tenaud
 * 2004). Returns the step from that cell's value. */
PHYSICS real crossing_step(const real cells[5], real courant, real room,
                           struct scalar_range range) {
    real behind = cells[2] - cells[1], ahead = cells[3] - cells[2];
    real curve[3] = {behind - (cells[1] - cells[0]), ahead - behind, (cells[4] - cells[3]) - ahead};
    real third = curve[2] - curve[1], fourth = third - (curve[1] - curve[0]);
    real step = REAL(0.5) * (1 - courant) *
                (ahead - REAL(1.0 / 3) * (1 + courant) *
                             (curve[1] + REAL(0.25) * (2 - courant) *
                                             (third - REAL(0.2) * (2 + courant) * fourth)));

    real median = REAL(0.5) * (ahead - smooth_curvature(curve[1], curve[2]));
    real steepest = room * behind;
    real curved = REAL(0.5) * room * (behind + smooth_curvature(curve[0], curve[1]));
    real least = smaller(larger(smaller(ahead, median), smaller(steepest, curved)), 0);
    real most = larger(smaller(larger(ahead, median), larger(steepest, curved)), 0);
    return step_within(range, room, within(step, least, most), cells[1], cells[2], cells[3]);
}
