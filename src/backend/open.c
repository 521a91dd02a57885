/* The one place that knows which devices a build has. */
#include "backend/model.h"

struct device *device_open(enum device_kind kind, struct error *error) {
    if (kind == DEVICE_CPU)
        return cpu_open(error);
#if CFDSIM_CUDA
    return gpu_open(ranks()->own_on_node, error);
#else
    error_record(error, EXIT_DEVICE, "this cfdsim was built without CUDA");
    return NULL;
#endif
}
