/* A rectangular set of cells. Its values are stored densely, with axis 0 fastest. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct box {
    int64_t start[3];
    int64_t count[3];
};

static inline int64_t box_cells(const struct box *box) {
    return box->count[0] * box->count[1] * box->count[2];
}

/* The one cell at this place in a dense array of `box`. */
static inline struct box box_cell_at(const struct box *box, int64_t place) {
    struct box cell = {{0, 0, 0}, {1, 1, 1}};
    for (int axis = 0; axis < 3; place /= box->count[axis++])
        cell.start[axis] = box->start[axis] + place % box->count[axis];
    return cell;
}

/* The cells that are in both; it may be empty. */
static inline struct box box_overlap(const struct box *a, const struct box *b) {
    struct box both;
    for (int axis = 0; axis < 3; axis++) {
        int64_t a_end = a->start[axis] + a->count[axis], b_end = b->start[axis] + b->count[axis];
        int64_t end = a_end < b_end ? a_end : b_end;
        both.start[axis] = a->start[axis] > b->start[axis] ? a->start[axis] : b->start[axis];
        both.count[axis] = end > both.start[axis] ? end - both.start[axis] : 0;
    }
    return both;
}

/* Walks `whole` in storage order, in pieces of at most `max_cells` that are contiguous in it.
 * Begin with a zeroed `piece`; returns false after the last one. */
static inline bool box_next_piece(const struct box *whole, int64_t max_cells, struct box *piece) {
    if (box_cells(piece) == 0) {
        *piece = *whole;
    } else {
        int axis = 0;
        for (; axis < 3; axis++) {
            piece->start[axis] += piece->count[axis];
            if (piece->start[axis] < whole->start[axis] + whole->count[axis])
                break;
            piece->start[axis] = whole->start[axis];
        }
        if (axis == 3)
            return false;
    }
    int64_t room = max_cells;
    for (int axis = 0; axis < 3; axis++) {
        int64_t left = whole->start[axis] + whole->count[axis] - piece->start[axis];
        piece->count[axis] = room < 1 ? 1 : room < left ? room : left;
        room /= whole->count[axis];
    }
    return true;
}

static inline struct box turned_if(bool turns, struct box box) {
    return !turns ? box
                  : (struct box){{box.start[2], box.start[1], box.start[0]},
                                 {box.count[2], box.count[1], box.count[0]}};
}
