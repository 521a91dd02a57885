#include "cli/devices.h"

#include "io/console.h"
#include "parallel/ranks.h"

static void keep_first_failure(void *error, const void *other) {
    if (!failed(error))
        *(struct error *)error = *(const struct error *)other;
}

/* A rank on a CPU would hold up those on GPUs, and round differently. */
static struct device *gpu_if_all_have_one(struct error *no_gpu, struct error *error) {
    struct device *gpu = device_open(DEVICE_GPU, no_gpu);
    if (ranks_merge(no_gpu, sizeof *no_gpu, keep_first_failure, error) && !failed(no_gpu))
        return gpu;
    device_close(gpu);
    return NULL;
}

struct device *devices_choose(enum device_choice choice, struct error *no_gpu,
                              struct error *error) {
    if (choice == CHOOSE_GPU)
        return device_open(DEVICE_GPU, error);
    struct device *gpu = choice == CHOOSE_AUTO ? gpu_if_all_have_one(no_gpu, error) : NULL;
    return gpu || failed(error) ? gpu : device_open(DEVICE_CPU, error);
}

static bool check_room(const struct sim_case *sim, const char *kind, double needed,
                       size_t available, const char *remedy, struct error *error) {
    return needed <= (double)available ||
           FAIL(error, EXIT_DEVICE,
                "too little %s memory: this case needs %s%s, and %s are free. Use fewer cells%s%s",
                kind, phrase_bytes(needed).text, has_other_ranks() ? " for each rank" : "",
                phrase_bytes((double)available).text,
                sim->precision == PRECISION_DOUBLE ? ", or precision = \"single\"" : "", remedy);
}

bool devices_check_memory(const struct model *model, struct device *device, struct error *error) {
    const struct sim_case *sim = model->sim;
    double solver = (double)registry_bytes(&model->arrays, ON_DEVICE);
    double host = (double)registry_bytes(&model->arrays, ON_HOST_FOR_OUTPUT) +
                  (device->kind == DEVICE_CPU ? solver : 0);
    if (device->kind == DEVICE_GPU &&
        !check_room(sim, "GPU", solver, device->ops->free_bytes(device), "", error))
        return false;
    return check_room(sim, "host", host, host_free_bytes(ranks()->count_on_node),
                      ", or ask the scheduler for more", error) &&
           ranks_agree(error);
}
