/* The scalars in the band beside a body. Its plain faces join those of the sweeps. Its cut faces,
 * and the shares that go along its links, take a pass of their own after each round of sweeps.
 *
 * The record's `band` has the mass through each cut face, and then each balanced node's moment. */
#pragma once

#include "physics/flow/scalars/diffusion.h"
#include "physics/flow/scalars/mass_flux.h"
#include "physics/flow/scalars/sweep.h"

/* The lists of a band_job. */
struct band_lists {
    int64_t own_nodes, balanced_nodes, fitted_nodes, node_count, cut_count, plain_count;
    const struct band_node *nodes;
    const struct band_link *links;
    const struct band_side *sides;
    const struct cut_face *cut_faces;
    const struct plain_face *plain_faces;
    const struct wall_patch *walls;
    double per_mean_volume;
};

struct band_record_job {
    struct band_job band;
    struct scalar_grid grid;
    struct mass_record record;
    double per_mean_volume;
};

/* Over the nodes that are balanced, or the cut faces if those are more. */
PHYSICS void record_band(const struct band_record_job *job, int64_t i, int64_t j, int64_t k) {
    const struct band_job *band = &job->band;
    const struct mass_record *record = &job->record;
    int64_t number = place_in_list(i, j, k);
    if (!is_recorded(&band->stage, record))
        return;
    real time = record->weight * band->stage.plan->dt;
    if (number < band->cut_count)
        record->band[number] =
            kept_part(record, &record->band[number]) + time * band->fluxes[number].of[MASS];
    for (int a = 0; number < band->balanced_nodes && a < 3; a++) {
        real *moment = &record->band[band->cut_count + 3 * number + a];
        *moment = kept_part(record, moment) + time * band->balances[number].moment[a].of[MASS];
    }
    for (int s = 0; number < band->own_nodes && s < band->nodes[number].side_count; s++) {
        const struct band_side side = band->sides[band->nodes[number].first_side + s];
        if (side.flux < band->cut_count || side.axis < 0)
            continue;
        const int32_t *cell = band->plain_faces[side.flux - band->cut_count].cell;
        if (side.area < 0 || (cell[side.axis] < 0 && job->grid.has_end[side.axis][0]))
            record->through[side.axis][cell_index(&job->grid.layout, cell[0], cell[1], cell[2])] +=
                time * (real)(fabs(side.area) * job->per_mean_volume) *
                band->fluxes[side.flux].of[MASS];
    }
}

/* Over the own nodes and then the rim. */
struct band_pass_job {
    struct band_lists band;
    struct scalar_grid grid;
    struct scalar_gate gate;
    const struct scalar_range *ranges;
    const real *record;
    bool is_first_round;
    real *unpaid;      /* for each in the list: the share of its outflow that is still owed */
    real *paid, *room; /* in their cells: the share that goes in this round, and as in a giving */
    real *values, *mass;
    real *next_values, *next_mass; /* only on their way */
    int *owes;
};

/* -1 beyond the list's end. */
PHYSICS int64_t node_in_list(const struct band_lists *band, int64_t place) {
    int64_t number = place + (place < band->own_nodes ? 0 : band->fitted_nodes - band->own_nodes);
    return number < band->node_count ? number : -1;
}

/* What a node gives to one other cell in the whole step: through a side, and then along a link. */
struct exchange {
    real mass;
    int64_t index;
    int32_t face; /* -1 for a link */
    int end;      /* of that face, at which the node is */
};

PHYSICS int exchange_count(const struct band_lists *band, int64_t number) {
    return (number < band->own_nodes ? band->nodes[number].side_count : 0) +
           band->nodes[number].link_count;
}

PHYSICS real moment_along(const struct band_lists *band, const real *record, int64_t number,
                          const float weight[3]) {
    return change_over(&record[band->cut_count + 3 * number], weight);
}

PHYSICS struct exchange exchange_of(const struct band_lists *band, const real *record,
                                    int64_t number, int which) {
    const struct band_node *node = &band->nodes[number];
    struct exchange exchange = {0, node->index, -1, 0};
    if (which < node->link_count) {
        const struct band_link link = band->links[node->first_link + which];
        real given = number < band->own_nodes ? moment_along(band, record, number, link.weight) : 0;
        real taken = link.node < 0
                         ? 0
                         : moment_along(band, record, link.node, band->links[link.back].weight);
        exchange.mass = (real)((double)(given - taken) * band->per_mean_volume);
        exchange.index = link.index;
        return exchange;
    }
    const struct band_side side = band->sides[node->first_side + which - node->link_count];
    if (side.flux < band->cut_count) {
        exchange.mass = -(real)(side.area * band->per_mean_volume) * record[side.flux];
        exchange.face = side.flux;
        exchange.end = side.area > 0;
        exchange.index = band->nodes[band->cut_faces[side.flux].node[!exchange.end]].index;
    }
    return exchange;
}

/* Adds to the first mass what the node's exchanges are going to take from it. */
PHYSICS void begin_node(const struct band_pass_job *job, int64_t i, int64_t j, int64_t k) {
    int64_t number = node_in_list(&job->band, place_in_list(i, j, k));
    if (number < 0 || !is_gate_open(job->gate))
        return;
    real lost = 0;
    for (int which = 0; which < exchange_count(&job->band, number); which++)
        lost += exchange_of(&job->band, job->record, number, which).mass;
    job->mass[job->band.nodes[number].index] += lost;
}

PHYSICS void share_out_node(const struct band_pass_job *job, int64_t i, int64_t j, int64_t k) {
    int64_t place = place_in_list(i, j, k), number = node_in_list(&job->band, place);
    if (number < 0 || !is_gate_open(job->gate))
        return;
    int64_t index = job->band.nodes[number].index;
    real asked = 0, unpaid = job->is_first_round ? 1 : job->unpaid[place];
    for (int which = 0; which < exchange_count(&job->band, number); which++)
        asked += larger(exchange_of(&job->band, job->record, number, which).mass, 0);
    struct giving giving = giving_of(job->mass[index], unpaid * asked);
    job->paid[index] = unpaid * giving.share;
    job->room[index] = giving.room;
    job->unpaid[place] = unpaid * (1 - giving.share);
    if (giving.share < 1)
        *job->owes = 1;
}

/* Returns the range of the values that it comes from. */
PHYSICS struct scalar_range node_slope(const struct band_lists *band, const struct band_node *node,
                                       const real *values, real slope[3]) {
    real own = values[node->index];
    struct scalar_range near = {own, own};
    slope[0] = slope[1] = slope[2] = 0;
    for (int l = 0; l < node->link_count; l++) {
        const struct band_link *link = &band->links[node->first_link + l];
        real other = values[link->index];
        UNROLL
        for (int a = 0; a < 3; a++)
            slope[a] += (real)link->weight[a] * (other - own);
        widen_range(&near, other, other);
    }
    return near;
}

/* From the donor's slope, and within its neighbours' values. */
PHYSICS real value_on_cut_face(const struct band_pass_job *job, const real *values,
                               const struct cut_face *face, int donor) {
    const struct band_node *node = &job->band.nodes[face->node[donor]];
    real own = values[node->index], room = job->room[node->index], slope[3];
    struct scalar_range near = node_slope(&job->band, node, values, slope);
    real step = change_over(slope, face->offset[donor]);
    real ahead = values[job->band.nodes[face->node[!donor]].index] - own;
    step = within(step * room * reciprocal(1 + room), smaller(ahead, 0), larger(ahead, 0));
    return own + step_within(near, room, step, own, own, own);
}

PHYSICS void exchange_node(const struct band_pass_job *job, int64_t i, int64_t j, int64_t k) {
    int64_t number = node_in_list(&job->band, place_in_list(i, j, k));
    if (number < 0 || !is_gate_open(job->gate))
        return;
    int64_t index = job->band.nodes[number].index;
    for (int scalar = 0; scalar < job->grid.count; scalar++) {
        const real *values = job->values + scalar * job->grid.layout.size;
        real own = values[index], lost = 0, gain = 0;
        struct scalar_range range = job->ranges[scalar];
        widen_range(&range, own, own);
        for (int which = 0; which < exchange_count(&job->band, number); which++) {
            struct exchange exchange = exchange_of(&job->band, job->record, number, which);
            bool gives = exchange.mass > 0;
            if (exchange.mass == 0)
                continue;
            real mass = exchange.mass * job->paid[gives ? index : exchange.index];
            real value = exchange.face < 0
                             ? values[gives ? index : exchange.index]
                             : value_on_cut_face(job, values, &job->band.cut_faces[exchange.face],
                                                 gives ? exchange.end : !exchange.end);
            lost += mass;
            gain -= mass * (value - own);
            widen_range(&range, values[exchange.index], values[exchange.index]);
        }
        real mass = job->next_mass[index] = larger(job->mass[index] - lost, REAL_MIN);
        job->next_values[scalar * job->grid.layout.size + index] =
            gain == 0 ? own
                      : without_dust(within(own + gain * reciprocal(mass), range.low, range.high));
    }
}

PHYSICS void settle_node(const struct band_pass_job *job, int64_t i, int64_t j, int64_t k) {
    int64_t number = node_in_list(&job->band, place_in_list(i, j, k));
    if (number < 0 || !is_gate_open(job->gate))
        return;
    int64_t index = job->band.nodes[number].index;
    job->mass[index] = job->next_mass[index];
    for (int scalar = 0; scalar < job->grid.count; scalar++, index += job->grid.layout.size)
        job->values[index] = job->next_values[index];
}

struct band_diffusion_job {
    struct diffusion_job diffusion;
    struct band_lists band;
    const struct body_scalars *bodies; /* and one more, for the walls that only close a gap */
};

/* Into the wall, as the flow's heat flux is found, but never against the two values' difference. */
PHYSICS real diffusive_flux_at_wall(const struct band_diffusion_job *job, int scalar,
                                    const struct wall_patch *wall) {
    const struct diffusion_job *all = &job->diffusion;
    const struct body_scalars *body = &job->bodies[wall->body];
    if (!(body->is_held >> scalar & 1))
        return 0;
    const struct band_node *node = &job->band.nodes[wall->node];
    const real *values = all->values + scalar * all->grid.layout.size;
    real own = values[node->index], slope[3], grip = (real)wall->grip;
    node_slope(&job->band, node, values, slope);
    real drop = own - body->value[scalar], most = HELD_WALL_STIFFNESS * grip * drop;
    real descent = grip * (drop + change_over(slope, wall->offset));
    UNROLL
    for (int a = 0; a < 3; a++)
        descent -= slope[a] * (real)wall->normal[a];
    return conductivity_between(all, all->inverse_schmidt[scalar], node->index, node->index) *
           within(descent, smaller(most, 0), larger(most, 0));
}

/* Along the face's axis. */
PHYSICS real diffusive_flux_of_side(const struct band_diffusion_job *job, int scalar,
                                    const struct band_side *side) {
    const struct band_lists *band = &job->band;
    const struct diffusion_job *all = &job->diffusion;
    if (side->axis < 0)
        return diffusive_flux_at_wall(
            job, scalar, &band->walls[side->flux - band->cut_count - band->plain_count]);
    if (side->flux >= band->cut_count) {
        const int32_t *cell = band->plain_faces[side->flux - band->cut_count].cell;
        return diffusive_flux(all, scalar, side->axis, cell[side->axis],
                              cell_index(&all->grid.layout, cell[0], cell[1], cell[2]));
    }
    const struct cut_face *face = &band->cut_faces[side->flux];
    const real *values = all->values + scalar * all->grid.layout.size;
    int64_t low = band->nodes[face->node[0]].index, high = band->nodes[face->node[1]].index;
    return conductivity_between(all, all->inverse_schmidt[scalar], low, high) *
           larger((real)face->lever[side->axis], 0) * (values[low] - values[high]);
}

/* Over the own nodes. */
PHYSICS void diffuse_node(const struct band_diffusion_job *job, int64_t i, int64_t j, int64_t k) {
    const struct diffusion_job *all = &job->diffusion;
    int64_t number = place_in_list(i, j, k);
    if (number >= job->band.own_nodes || !is_gate_open(all->gate))
        return;
    const struct band_node *node = &job->band.nodes[number];
    for (int scalar = 0; scalar < all->grid.count; scalar++) {
        int64_t index = scalar * all->grid.layout.size + node->index;
        real gain = 0;
        for (int s = 0; s < node->side_count; s++) {
            const struct band_side *side = &job->band.sides[node->first_side + s];
            gain +=
                (real)(side->area * node->per_volume) * diffusive_flux_of_side(job, scalar, side);
        }
        all->next_values[index] = without_dust(all->values[index] + all->control->substep * gain /
                                                                        all->state[node->index]);
    }
}
