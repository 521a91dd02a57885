#include "monitors/monitor.h"

#include "base/stopwatch.h"

/* Shorter waits in all are not worth a word. */
#define NOTABLE_WAIT_SECONDS 1.0

void monitor_gather(struct monitor *monitor, int64_t period, int64_t capacity, int64_t row_length) {
    struct registry *arrays = &monitor->model->arrays;
    monitor->period = period;
    monitor->capacity = capacity;
    monitor->row_length = row_length;
    DECLARE_ARRAY(arrays, monitor->device_rows, .count = capacity * row_length);
    DECLARE_ARRAY(arrays, monitor->rows, .count = capacity * row_length, .place = ON_HOST);
}

bool monitor_book_writer(struct monitor *monitor, struct error *error) {
    struct monitors *all = monitor->all;
    double began = stopwatch_seconds(), before = all->waited_seconds;
    bool ok = writer_wait(&all->writer, error);
    all->waited_seconds += stopwatch_seconds() - began;
    if (before < NOTABLE_WAIT_SECONDS && all->waited_seconds >= NOTABLE_WAIT_SECONDS)
        console_warn("the disk is slower than the solver, which waits for it. Write fewer "
                     "snapshots or slices, fewer output.fields, or output.precision = \"single\"");
    monitor->has_work = all->is_booked = true;
    return ok;
}

void monitor_note_speed(struct monitor *monitor, double began, size_t bytes) {
    monitor->all->buffer_seconds =
        (stopwatch_seconds() - began) * (double)monitor->all->buffer_array->count / (double)bytes;
}
