/* Stores files in the background, one job at a time, while stepping goes on. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "device/device.h"

typedef bool writer_job(void *context, struct error *error);

/* Begin with a zeroed one, and its device. */
struct writer {
    struct device *device;
    pthread_t thread;
    bool has_thread;
    atomic_bool is_busy;
    writer_job *job;
    void *context;
    struct error error;
};

/* Only after writer_wait. All that the job uses is the writer's until the next writer_wait.
 * All ranks start it or none does, and it fails on all or on none. */
bool writer_start(struct writer *writer, writer_job *job, void *context, struct error *error);
/* Returns when the job is done: false if any job has failed. */
bool writer_wait(struct writer *writer, struct error *error);
/* The same without waiting. */
bool writer_poll(struct writer *writer, struct error *error);
