/* A model's bodies on the host. */
#pragma once

#include "case/case.h"
#include "geometry/band.h"
#include "geometry/measure.h"

struct model_bodies {
    struct cut_grid cut; /* until the model has its first state */
    struct band band;
    struct body_measure measures[MAX_BODIES]; /* over all ranks */
    double *gas_of_planes; /* once it is prepared: the share of each z plane that is gas */
};

/* For all ranks together. They come zeroed from the heap; free them also after a failure. */
bool bodies_make(const struct sim_case *sim, const struct block *block, const struct layout *layout,
                 struct face_reach reach, struct model_bodies *bodies, struct error *error);
void bodies_free(struct model_bodies *bodies);

/* The place in the band's list of the body's first wall. With the number of bodies, of the end. */
int64_t first_wall_of(const struct band *band, int body);
