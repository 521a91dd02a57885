#include "backend/arrays.h"

#include <assert.h>
#include <string.h>

#include "kernels/copy.h"

static void declare_halo(struct registry *registry, const struct array *field) {
    struct halo *halo = field->halo;
    *halo = halo_plan(field->block, field->layout, field->element_bytes, field->components);
    int64_t bytes = (int64_t)halo->bytes;
    DECLARE_ARRAY(registry, halo->sent, .count = bytes);
    DECLARE_ARRAY(registry, halo->received, .count = bytes);
    if (registry->kind == DEVICE_GPU && !ranks()->reaches_gpus) {
        DECLARE_ARRAY(registry, halo->sent_on_host, .count = bytes, .place = ON_HOST);
        DECLARE_ARRAY(registry, halo->received_on_host, .count = bytes, .place = ON_HOST);
    }
}

struct array *array_declare(struct registry *registry, struct array array) {
    if (array.layout) {
        array.components = array.components > 0 ? array.components : 1;
        array.count = array.components * array.layout->size;
    }
    if (array.halo)
        declare_halo(registry, &array);
    assert(registry->count < MAX_ARRAYS);
    registry->arrays[registry->count] = array;
    return &registry->arrays[registry->count++];
}

size_t registry_bytes(const struct registry *registry, enum place place) {
    size_t sum = 0, bytes;
    for (int i = 0; i < registry->count; i++) {
        const struct array *array = &registry->arrays[i];
        if (array->place == place &&
            (__builtin_mul_overflow(array->count, array->element_bytes, &bytes) ||
             __builtin_add_overflow(sum, bytes, &sum)))
            return SIZE_MAX;
    }
    return sum;
}

void registry_allocate(struct registry *registry, struct device *device) {
    registry->device = device;
    for (int i = 0; i < registry->count && !failed(&device->error); i++) {
        struct array *array = &registry->arrays[i];
        size_t bytes = (size_t)array->count * array->element_bytes;
        if (bytes > 0 && !array->memory) {
            array->memory = array->place != ON_DEVICE ? device->ops->allocate_host(device, bytes)
                                                      : device->ops->allocate(device, bytes);
            memcpy(array->home, &array->memory, sizeof array->memory);
        }
    }
}

void registry_release(struct registry *registry) {
    struct device *device = registry->device;
    while (registry->count > 0) {
        const struct array *array = &registry->arrays[--registry->count];
        if (array->memory)
            (array->place != ON_DEVICE ? device->ops->release_host
                                       : device->ops->release)(device, array->memory);
    }
}

const char *registry_next_saved(const struct registry *registry, struct component *component) {
    const struct array *array = component->array ? component->array : registry->arrays;
    int index = component->array ? component->index + 1 : 0;
    for (; array < registry->arrays + registry->count; array++, index = 0)
        for (; index < array->components; index++)
            if (array->saved_as[index]) {
                *component = (struct component){array, index};
                return array->saved_as[index];
            }
    return NULL;
}

static void convert(struct device *device, struct component component, const struct box *box,
                    size_t bytes, void *dense, bool to_dense) {
    const struct array *array = component.array;
    char *values; /* from its home, since owners swap their arrays */
    memcpy(&values, array->home, sizeof values);
    values += (size_t)(component.index * array->layout->size) * array->element_bytes;
    struct convert_job job = {{*array->layout, block_to_frame(array->block, box),
                               array->element_bytes, 1, values, dense, to_dense},
                              bytes};
    KERNELS_FOR(device->kind, copy)->convert(device, &job);
}

void component_write(struct device *device, struct component to, const struct box *box,
                     size_t bytes, const void *dense) {
    convert(device, to, box, bytes, (void *)dense, false);
}

void component_read(struct device *device, struct component from, const struct box *box,
                    size_t bytes, void *dense) {
    convert(device, from, box, bytes, dense, true);
}
