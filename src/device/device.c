#include "device/device.h"

void device_close(struct device *device) {
    if (device)
        device->ops->close(device);
}

static void count_copy(struct device *device, size_t bytes, enum copy_direction direction) {
    if (direction == COPY_TO_HOST) {
        device->bytes_to_host += (int64_t)bytes;
        device->copies_to_host++;
    }
}

void device_copy(struct device *device, void *to, const void *from, size_t bytes,
                 enum copy_direction direction) {
    count_copy(device, bytes, direction);
    device->ops->copy(device, to, from, bytes, direction);
}

void device_copy_aside(struct device *device, void *to, const void *from, size_t bytes,
                       enum copy_direction direction) {
    count_copy(device, bytes, direction);
    device->ops->copy_aside(device, to, from, bytes, direction);
}

bool device_wait(struct device *device, struct error *error) {
    device->ops->wait(device);
    return !failed(&device->error) || FAIL(error, device->error.code, "%s", device->error.message);
}
