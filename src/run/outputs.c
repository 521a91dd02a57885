#include "run/outputs.h"

#include <errno.h>

#include "base/stopwatch.h"
#include "io/claim.h"
#include "io/console.h"
#include "io/directory.h"
#include "io/statistics_file.h"
#include "monitors/averages.h"
#include "parallel/ranks.h"

/* Shorter waits in all are not worth a word. */
#define NOTABLE_WAIT_SECONDS 1.0
/* A slow disk, assumed until the first file has been timed. */
#define ASSUMED_BYTES_PER_SECOND 1e8

static size_t quantile_bytes(const struct sim_case *sim) {
    return (size_t)sim->grid.n[2] * (size_t)sim->statistics.quantile_count * sizeof(double);
}

static int64_t own_cells(const struct sim_case *sim) {
    struct box own = backend_own_box(sim);
    return box_cells(&own);
}

static size_t field_bytes(int64_t cells, enum precision precision) {
    return (size_t)cells * precision_bytes(precision);
}

size_t outputs_snapshot_bytes(const struct sim_case *sim, int64_t cells) {
    return (size_t)sim->output.field_count *
           (field_bytes(cells, sim->output.precision) + quantile_bytes(sim));
}

size_t outputs_checkpoint_bytes(const struct sim_case *sim, int64_t cells) {
    return (size_t)backend_state_variables(sim).count * field_bytes(cells, sim->precision);
}

static size_t shared_buffer_bytes(const struct sim_case *sim) {
    size_t snapshot = outputs_snapshot_bytes(sim, own_cells(sim));
    size_t checkpoint = outputs_checkpoint_bytes(sim, own_cells(sim));
    return snapshot > checkpoint ? snapshot : checkpoint;
}

size_t outputs_buffer_bytes(const struct sim_case *sim) {
    struct box own = backend_own_box(sim);
    return shared_buffer_bytes(sim) + slices_bytes(sim, &own) + backend_averages_bytes(sim);
}

bool outputs_allocate(struct outputs *outputs, const struct sim_case *sim, struct device *device,
                      struct error *error) {
    outputs->sim = sim;
    outputs->device = outputs->writer.device = device;
    outputs->buffer = device_allocate_host(device, shared_buffer_bytes(sim), error);
    if (!outputs->buffer || !slices_allocate(&outputs->slices, sim, device, error))
        return false;
    if (sim->statistics.has_averages) {
        void *record = device_allocate_host(device, backend_averages_bytes(sim), error);
        if (!record)
            return false;
        outputs->averages = averages_at(record, sim->grid.n[2]);
    }
    /* The quantiles come first, as doubles have the stricter alignment. */
    size_t count = (size_t)sim->output.field_count;
    for (size_t i = 0; i < count; i++) {
        outputs->snapshot.quantiles[i] = (double *)(outputs->buffer + i * quantile_bytes(sim));
        outputs->snapshot.fields[i] = outputs->buffer + count * quantile_bytes(sim) +
                                      i * field_bytes(own_cells(sim), sim->output.precision);
    }
    outputs->snapshot.contents.step = outputs->averages_clock.step = -1;
    outputs->buffer_seconds = (double)outputs_buffer_bytes(sim) / ASSUMED_BYTES_PER_SECOND;
    struct box own = backend_own_box(sim);
    outputs->series = snapshot_series_of(sim, &own);
    outputs->xdmf = xdmf_begin(XDMF_FILE, &outputs->series);
    return true;
}

static bool open_history(struct outputs *outputs, int64_t last_step, struct error *error) {
    return history_open(&outputs->history, HISTORY_FILE, backend_history_columns(outputs->sim),
                        (struct history_past){last_step, last_step}, console_warn, error);
}

static bool add_history_row(struct outputs *outputs, struct error *error) {
    struct history_rows row;
    return outputs->history.last_step == backend_clock(outputs->backend)->now.step ||
           (backend_diagnose(outputs->backend, &row, error) &&
            history_append(&outputs->history, &row, error));
}

bool outputs_begin(struct outputs *outputs, struct backend *backend, struct error *error) {
    outputs->backend = backend;
    return (!is_first_rank() || directory_clear(case_resolved_text(outputs->sim), error)) &&
           open_history(outputs, -1, error) && add_history_row(outputs, error) &&
           probe_files_open(&outputs->probes, outputs->sim, NO_PAST, 0, error) &&
           probe_files_append(&outputs->probes, backend, error) && outputs_slices(outputs, error) &&
           outputs_snapshot(outputs, error);
}

/* Before the writer's job, which stores them too. */
static bool fetch_averages(struct outputs *outputs, struct error *error) {
    struct sample_log *log = outputs->averages.log;
    if (!log || outputs->averages_clock.step == backend_clock(outputs->backend)->now.step)
        return true;
    outputs->averages_clock = backend_clock(outputs->backend)->now;
    outputs->averages_are_stored = false;
    return backend_save_averages(outputs->backend, log, error);
}

static bool store_averages(struct outputs *outputs, struct error *error) {
    const struct sample_log *log = outputs->averages.log;
    if (!log || log->samples == 0 || outputs->averages_are_stored || !is_first_rank())
        return true;
    outputs->averages_are_stored = true;
    return statistics_file_write(outputs->sim, &outputs->averages, &outputs->averages_clock, error);
}

/* The file may be ahead of the checkpoint, or hold averages that are now begun anew. */
static bool rewind_averages(struct outputs *outputs, const struct resume *resume,
                            struct error *error) {
    if (resume->log.samples > 0)
        return fetch_averages(outputs, error) && store_averages(outputs, error);
    if (!resume->drops_averages || !file_exists(STATISTICS_FILE))
        return file_remove(STATISTICS_FILE, error);
    struct file_name previous;
    int64_t index = 0;
    do
        previous = series_file_name(PREVIOUS_STATISTICS_SERIES, index++);
    while (file_exists(previous.text));
    console_warn("the averages begin anew at t = %g; those so far are in %s",
                 outputs->sim->statistics.start, shown_path(previous.text).text);
    return rename(STATISTICS_FILE, previous.text) == 0 ||
           file_failure(error, "write", previous.text, errno);
}

/* Later snapshots and slices go only once the lists no longer name them. */
static bool rewind_directory(struct outputs *outputs, const struct resume *resume,
                             struct error *error) {
    return file_remove(SUMMARY_FILE, error) && directory_rewind(".", INT64_MAX, INT64_MAX, error) &&
           xdmf_relist(&outputs->xdmf, outputs->snapshot_count, console_warn, error) &&
           slices_relist(&outputs->slices, error) &&
           directory_rewind(".", outputs->snapshot_count, (int64_t)outputs->slices.count, error) &&
           rewind_averages(outputs, resume, error) &&
           file_write_text(CASE_FILE, case_resolved_text(outputs->sim), error);
}

bool outputs_continue(struct outputs *outputs, struct backend *backend, const struct resume *resume,
                      struct error *error) {
    const struct checkpoint_header *header = &resume->header;
    outputs->backend = backend;
    outputs->snapshot_count = header->snapshot_count;
    outputs->snapshot.contents.step = header->snapshot_step;
    outputs->slices.count = resume->slice_count;
    if ((is_first_rank() && !rewind_directory(outputs, resume, error)) ||
        !open_history(outputs, header->history_step, error) ||
        !probe_files_open(&outputs->probes, outputs->sim, resume->probe_past, resume->probe_count,
                          error))
        return false;
    /* At once, so that a second resume cannot set the new averages aside in their turn. */
    return !resume->drops_averages || outputs_checkpoint(outputs, error);
}

static bool wait_for_buffer(struct outputs *outputs, struct error *error) {
    double began = stopwatch_seconds(), before = outputs->waited_seconds;
    bool ok = writer_wait(&outputs->writer, error);
    outputs->waited_seconds += stopwatch_seconds() - began;
    if (before < NOTABLE_WAIT_SECONDS && outputs->waited_seconds >= NOTABLE_WAIT_SECONDS)
        console_warn("the disk is slower than the solver, which waits for it. Write fewer "
                     "snapshots or slices, fewer output.fields, or output.precision = \"single\"");
    return ok;
}

static void note_speed(struct outputs *outputs, double began, size_t bytes) {
    outputs->buffer_seconds =
        (stopwatch_seconds() - began) * (double)shared_buffer_bytes(outputs->sim) / (double)bytes;
}

static bool store_snapshot(void *context, struct error *error) {
    struct outputs *outputs = context;
    double began = stopwatch_seconds();
    bool ok = snapshot_write(outputs->sim, &outputs->series, &outputs->snapshot, error) &&
              xdmf_add(&outputs->xdmf, &outputs->snapshot.contents, error) &&
              xdmf_publish(&outputs->xdmf, error);
    note_speed(outputs, began, outputs_snapshot_bytes(outputs->sim, own_cells(outputs->sim)));
    return ok && store_averages(outputs, error);
}

bool outputs_snapshot(struct outputs *outputs, struct error *error) {
    const struct sim_case *sim = outputs->sim;
    const struct clock_state *now = &backend_clock(outputs->backend)->now;
    struct snapshot *snapshot = &outputs->snapshot;
    if (snapshot->contents.step == now->step)
        return true;
    if (!wait_for_buffer(outputs, error) || !fetch_averages(outputs, error))
        return false;
    for (int i = 0; i < sim->output.field_count; i++) {
        enum field field = sim->output.fields[i];
        if (!backend_download(outputs->backend, field, snapshot->fields[i], error))
            return false;
        if (sim->statistics.quantile_count > 0 &&
            !backend_quantiles(outputs->backend, field, snapshot->quantiles[i], error))
            return false;
    }
    snapshot->contents = snapshot_contents_of(sim, &outputs->series, outputs->snapshot_count++,
                                              now->step, now->time);
    return writer_start(&outputs->writer, store_snapshot, outputs, error);
}

bool outputs_slices(struct outputs *outputs, struct error *error) {
    return wait_for_buffer(outputs, error) &&
           slices_take(&outputs->slices, outputs->backend, &outputs->writer, error);
}

struct checkpoint_array outputs_state_array(const struct outputs *outputs, int variable) {
    const struct sim_case *sim = outputs->sim;
    return (struct checkpoint_array){
        .name = backend_state_variables(sim).names[variable],
        .precision = sim->precision,
        .n = {sim->grid.n[0], sim->grid.n[1], sim->grid.n[2]},
        .own = backend_own_box(sim),
        .values = outputs->buffer + (size_t)variable * field_bytes(own_cells(sim), sim->precision)};
}

static bool store_checkpoint(void *context, struct error *error) {
    struct outputs *outputs = context;
    double began = stopwatch_seconds();
    bool ok = history_sync(&outputs->history, error) && probe_files_sync(&outputs->probes, error) &&
              checkpoint_write(outputs->sim, &outputs->checkpoint, error);
    note_speed(outputs, began, outputs_checkpoint_bytes(outputs->sim, own_cells(outputs->sim)));
    return ok && store_averages(outputs, error);
}

/* A history row that only closes the file is left out of the count, so a resumed run drops it. */
static bool start_checkpoint(struct outputs *outputs, bool closes_history, struct error *error) {
    struct checkpoint *checkpoint = &outputs->checkpoint;
    checkpoint->header =
        (struct checkpoint_header){.clock = backend_clock(outputs->backend)->now,
                                   .snapshot_count = outputs->snapshot_count,
                                   .snapshot_step = outputs->snapshot.contents.step,
                                   .history_step = outputs->history.last_step};
    if (closes_history && !add_history_row(outputs, error))
        return false;
    checkpoint->array_count = backend_state_variables(outputs->sim).count;
    for (int variable = 0; variable < checkpoint->array_count; variable++) {
        checkpoint->arrays[variable] = outputs_state_array(outputs, variable);
        if (!backend_save(outputs->backend, variable, checkpoint->arrays[variable].values, error))
            return false;
    }
    if (!fetch_averages(outputs, error))
        return false;
    if (outputs->averages.log)
        averaging_add_arrays(&outputs->averages, checkpoint);
    slices_add_array(&outputs->slices, checkpoint);
    return writer_start(&outputs->writer, store_checkpoint, outputs, error);
}

bool outputs_checkpoint(struct outputs *outputs, struct error *error) {
    return wait_for_buffer(outputs, error) && start_checkpoint(outputs, false, error);
}

bool outputs_finish(struct outputs *outputs, bool has_ended, struct error *error) {
    return (!has_ended || outputs_snapshot(outputs, error)) &&
           writer_wait(&outputs->writer, error) && start_checkpoint(outputs, true, error) &&
           writer_wait(&outputs->writer, error);
}

void outputs_close(struct outputs *outputs) {
    writer_wait(&outputs->writer, &(struct error){0});
    xdmf_close(&outputs->xdmf);
    history_close(&outputs->history);
    probe_files_close(&outputs->probes);
    slices_close(&outputs->slices, outputs->device);
    device_release_host(outputs->device, outputs->averages.log);
    device_release_host(outputs->device, outputs->buffer);
}
