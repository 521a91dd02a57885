/* Several ends of a block in one launch. Its box has the two axes along an end, and then the end,
 * 2 axis + side. A set of ends has one bit for each. */
#pragma once

#include "physics/layout.h"

/* The first is one with several cells, if there is any. */
PHYSICS int other_axis(const struct layout *layout, int axis, int which) {
    int first = axis != 0 ? 0 : layout->n[1] > 1 ? 1 : 2;
    return which == 0 ? first : 3 - axis - first;
}

/* Empty for no ends. */
PHYSICS struct box box_of_ends(const struct layout *layout, unsigned ends) {
    struct box box = {{0, 0, 0}, {0, 0, 0}};
    for (int end = 0; end < 6; end++) {
        if (!(ends >> end & 1))
            continue;
        box.start[2] = box.count[2] > 0 ? box.start[2] : end;
        box.count[2] = end + 1 - box.start[2];
        for (int which = 0; which < 2; which++) {
            int64_t n = layout->n[other_axis(layout, end / 2, which)];
            box.count[which] = n > box.count[which] ? n : box.count[which];
        }
    }
    return box;
}

/* The block's last cell at that place of the box, if one of the ends has it. */
PHYSICS bool find_end_cell(const struct layout *layout, unsigned ends, int64_t i, int64_t j,
                           int64_t end, int64_t cell[3]) {
    int axis = (int)end / 2, first = other_axis(layout, axis, 0);
    bool exists = ends >> end & 1;
    UNROLL
    for (int a = 0; a < 3; a++) {
        cell[a] = a == axis ? end % 2 * (layout->n[a] - 1) : a == first ? i : j;
        exists &= cell[a] < layout->n[a];
    }
    return exists;
}
