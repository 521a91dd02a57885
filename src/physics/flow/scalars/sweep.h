/* The scalars' transport, one axis at a time. Each cell's mass goes along with them, so a uniform
 * scalar stays so however the axes are split (Easter 1993).
 *
 * A cell cannot give more than it has. What a face is still owed waits for another round of
 * sweeps, when the cell has been filled again. */
#pragma once

#include "physics/flow/scalars/face_value.h"

#define MOST_GIVEN REAL(0.98) /* of a cell's mass, in one sweep */

struct scalar_sweep_job {
    struct scalar_grid grid;
    struct scalar_gate gate;
    int axis;
    const struct scalar_range *ranges;
    const real *values, *mass, *through;
    real *next_values, *next_mass, *owed;
    int *owes; /* set to 1 if any face is */
};

/* How a cell meets what is asked of it through all its faces. */
struct giving {
    real share, room;
};

PHYSICS struct giving giving_of(real mass, real asked) {
    real given = smaller(asked, MOST_GIVEN * mass);
    real inverse = reciprocal(larger(asked, REAL(1e-6) * mass + REAL_MIN));
    struct giving giving = {given < asked ? given * inverse : 1, (mass - given) * inverse};
    return giving;
}

struct crossing {
    real mass; /* along the axis */
    real courant, room;
};

/* At the high face of this cell. */
PHYSICS struct crossing crossing_at(const real *mass, const real *through, int64_t index,
                                    int64_t stride) {
    real asked = through[index], below = through[index - stride], above = through[index + stride];
    real low = mass[index], high = mass[index + stride],
         donor = larger(asked >= 0 ? low : high, REAL_MIN);
    struct giving giving =
        giving_of(donor, magnitude(asked) + larger(asked >= 0 ? -below : above, 0));
    struct crossing crossing = {giving.share * asked, 0, giving.room};
    crossing.courant = magnitude(crossing.mass) * reciprocal(donor);
    return crossing;
}

/* `values` and `marks` are at the cell below the face. Beyond a body's wall the last value goes on.
 */
PHYSICS real crossing_value(const real *values, const cell_mark *marks, int axis, int64_t stride,
                            struct crossing crossing, struct scalar_range range) {
    real line[2 * SCALAR_GHOSTS], cells[5];
    UNROLL
    for (int c = 0; c < 2 * SCALAR_GHOSTS; c++)
        line[c] = values[(c - 2) * stride];
    if (marks) {
        int low = 1 << 2 * axis, high = 2 * low;
        int down[2] = {marks[0] & low, marks[0] & marks[-stride] & low};
        int up[2] = {marks[stride] & high, marks[stride] & marks[2 * stride] & high};
        UNROLL
        for (int c = 0; c < 2; c++) {
            line[1 - c] = down[c] ? line[1 - c] : line[2 - c];
            line[4 + c] = up[c] ? line[4 + c] : line[3 + c];
        }
    }
    UNROLL
    for (int c = 0; c < 5; c++)
        cells[c] = crossing.mass >= 0 ? line[c] : line[5 - c];
    return cells[2] + crossing_step(cells, crossing.courant, crossing.room, range);
}

/* `moved` and `carried` are the mass and the scalar's value on the low and the high face. Only
 * round-off would leave the range. */
PHYSICS real swept_value(const real *values, int64_t stride, const real moved[2],
                         const real carried[2], real per_next_mass, struct scalar_range range) {
    real own = values[0], below = values[-stride], above = values[stride];
    real next =
        own + (moved[0] * (carried[0] - own) - moved[1] * (carried[1] - own)) * per_next_mass;
    return without_dust(within(next, smaller(smaller(range.low, own), smaller(below, above)),
                               larger(larger(range.high, own), larger(below, above))));
}

PHYSICS real swept_mass(real mass, const real moved[2]) {
    return larger(mass + (moved[0] - moved[1]), REAL_MIN);
}

/* The mass at the step's start is not kept, but follows from that at its end. So mass that came
 * from no face, as the sponge's, has the values of the cell that it came to. */
struct scalar_begin_job {
    struct scalar_grid grid;
    struct scalar_gate gate;
    const real *rho, *through[3];
    real *mass;
    const real *values;
    real *copy; /* of the values, or NULL: the last pass must bring them home */
};

PHYSICS real mass_lost(const struct scalar_begin_job *job, int dimensions, int64_t index) {
    real lost = 0;
    UNROLL
    for (int a = 0; a < 3; a++)
        if (is_active(dimensions, a))
            lost += job->through[a][index] - job->through[a][index - job->grid.layout.stride[a]];
    return lost;
}

/* `dimensions` is the grid's own; it stands apart so that a vector loop can make it a constant. */
PHYSICS real first_mass(const struct scalar_begin_job *job, int dimensions, const int64_t cell[3],
                        int64_t index) {
    return job->rho[index] * cell_volume(&job->grid, cell, index) +
           mass_lost(job, dimensions, index);
}

/* What the implicit solves have moved is all that the other fluxes do not account for. */
struct solved_mass_job {
    struct scalar_begin_job begin;
    int axis;
    const real *first_rho, *gained; /* the latter may be NULL */
    real *through;                  /* along that axis */
};

/* Over the lowest plane. */
PHYSICS void add_solved_mass(const struct solved_mass_job *job, int64_t i, int64_t j, int64_t k) {
    const struct scalar_grid *grid = &job->begin.grid;
    if (!is_gate_open(job->begin.gate))
        return;
    for (int64_t plane = 0; plane < grid->layout.n[job->axis] - 1; plane++) {
        const int64_t cell[3] = {job->axis == 0 ? plane : i, j, job->axis == 0 ? k : plane};
        int64_t index = cell_index(&grid->layout, cell[0], cell[1], cell[2]);
        real left =
            (job->first_rho[index] - job->begin.rho[index]) * cell_volume(grid, cell, index);
        left -= mass_lost(&job->begin, grid->dimensions, index);
        job->through[index] += left + (job->gained ? job->gained[index] : 0);
    }
}
