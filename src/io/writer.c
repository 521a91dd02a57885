#include "io/writer.h"

#include "parallel/ranks.h"

static void do_job(void *argument) {
    struct writer *writer = argument;
    writer->job(writer->context, &writer->error);
    ranks_agree(&writer->error);
    writer->is_busy = false;
}

static void *work(void *argument) {
    struct writer *writer = argument;
    /* A CUDA-aware MPI looks at the calling thread's GPU, which is GPU 0 until it is set. */
    writer->device->ops->adopt_thread(writer->device);
    ranks_in_background(do_job, writer);
    return NULL;
}

bool writer_start(struct writer *writer, writer_job *job, void *context, struct error *error) {
    if (!ranks_agree(error))
        return false;
    writer->job = job;
    writer->context = context;
    writer->is_busy = true;
    writer->has_thread =
        ranks()->allows_threads && pthread_create(&writer->thread, NULL, work, writer) == 0;
    if (!writer->has_thread)
        work(writer);
    return true;
}

bool writer_wait(struct writer *writer, struct error *error) {
    if (writer->has_thread)
        pthread_join(writer->thread, NULL);
    writer->has_thread = false;
    return !failed(&writer->error) || FAIL(error, writer->error.code, "%s", writer->error.message);
}

bool writer_poll(struct writer *writer, struct error *error) {
    return writer->is_busy || writer_wait(writer, error);
}
