/* The planes of `output.slices`: each is a series of snapshots one cell thick. */
#include "monitors/monitor.h"
#include "monitors/series.h"

struct slices {
    struct monitor monitor;
    char *buffer;
    double count; /* of those taken so far; a double, as a checkpoint stores it */
    int plane_count;
    struct listed_series planes[3 * MAX_SLICES];
};

static size_t plane_bytes(const struct sim_case *sim, const struct box *box, int axis) {
    return (size_t)(box_cells(box) / box->count[axis]) * precision_bytes(sim->output.precision);
}

/* Of all planes at one time, were each to cross `box`. */
static size_t bytes_of(const struct sim_case *sim, const struct box *box) {
    const struct slice_settings *settings = &sim->output.slices;
    size_t bytes = 0;
    for (int axis = 0; axis < 3; axis++)
        bytes +=
            (size_t)(settings->count[axis] * settings->field_count) * plane_bytes(sim, box, axis);
    return bytes;
}

static struct snapshot_series series_of(const struct sim_case *sim, int axis, int place) {
    const struct slice_settings *settings = &sim->output.slices;
    struct snapshot_series series = {.name = slice_series_name(axis, place),
                                     .box = grid_box(&sim->grid),
                                     .field_count = settings->field_count,
                                     .fields = settings->fields,
                                     .layout = LAYOUT_ZYX};
    series.box.start[axis] = grid_cell_at(&sim->grid, axis, settings->at[axis][place]);
    series.box.count[axis] = 1;
    return series;
}

static struct checkpoint_array count_array(double *count) {
    return checkpoint_table("slice_count", 1, 1, 1, count);
}

static bool read_count(const struct past *past, double *count, struct error *error) {
    struct checkpoint_array array = count_array(count);
    return !checkpoint_has(past->path.text, array.name) ||
           checkpoint_read(past->path.text, &array, error);
}

static bool check_same_plane(const struct sim_case *sim, int axis, int place, int64_t count,
                             struct error *error) {
    struct snapshot_series series = series_of(sim, axis, place);
    double was;
    while (count > 0 && !snapshot_position(sim->output.directory, &series, count - 1, axis, &was))
        count--;
    if (count <= 0 || grid_cell_at(&sim->grid, axis, was) == series.box.start[axis])
        return true;
    char key[32];
    snprintf(key, sizeof key, "output.slices.%c", 'x' + axis);
    return FAIL(error, EXIT_BAD_INPUT,
                "%s: the series %s in %s is the plane at %g, which --resume cannot move to %g. "
                "Keep each plane's place in the list, and add new ones at its end",
                case_locate(sim, key), series.name.text, sim->output.directory, was,
                sim->output.slices.at[axis][place]);
}

static bool may_resume(const struct sim_case *sim, struct past *past, struct error *error) {
    double count = 0;
    bool ok = read_count(past, &count, error);
    for (int axis = 0; axis < 3; axis++)
        for (int place = 0; ok && place < sim->output.slices.count[axis]; place++)
            ok = check_same_plane(sim, axis, place, (int64_t)count, error);
    return ok;
}

static void reserve(struct monitor *monitor) {
    struct model *model = monitor->model;
    DECLARE_ARRAY(&model->arrays, ((struct slices *)monitor)->buffer, .is_output = true,
                  .count = (int64_t)bytes_of(model->sim, &model->block.box));
}

static void estimate(const struct monitor *monitor, struct disk_use *disk) {
    const struct sim_case *sim = monitor->sim;
    struct box whole = grid_box(&sim->grid);
    double periods = schedule_periods(sim->output.slices.interval, sim->output.slices.every_steps,
                                      disk->steps, disk->end);
    disk->probes_and_slices +=
        (1 + fmin(disk->steps, periods)) *
        ((double)bytes_of(sim, &whole) + slice_count(sim) * FILE_OVERHEAD_BYTES);
}

static void prepare(struct monitor *monitor) {
    struct slices *slices = (struct slices *)monitor;
    const struct sim_case *sim = monitor->sim;
    const struct box *own = &monitor->model->block.box;
    char *memory = slices->buffer;
    for (int axis = 0; axis < 3; axis++)
        for (int place = 0; place < sim->output.slices.count[axis]; place++) {
            struct listed_series *plane = &slices->planes[slices->plane_count++];
            plane->series = series_of(sim, axis, place);
            plane->series.own = box_overlap(&plane->series.box, own);
            plane->xdmf = xdmf_begin(slice_list_name(axis, place).text, &plane->series);
            for (int i = 0; i < plane->series.field_count;
                 i++, memory += plane_bytes(sim, own, axis))
                plane->latest.fields[i] = memory;
        }
}

static bool restore(struct monitor *monitor, const struct past *past, struct error *error) {
    return read_count(past, &((struct slices *)monitor)->count, error);
}

/* A plane that the case no longer has is still one layer of the grid. */
static bool relist_dropped(const struct slices *slices, int axis, int place, struct error *error) {
    struct snapshot_series series = series_of(slices->monitor.sim, axis, place);
    struct xdmf xdmf = xdmf_begin(slice_list_name(axis, place).text, &series);
    bool ok = !file_exists(xdmf.path.text) || xdmf_relist(&xdmf, (int64_t)slices->count, error);
    xdmf_close(&xdmf);
    return ok;
}

/* Later slices go only once the lists no longer name them. */
static bool rewind_lists(struct monitor *monitor, const struct past *past, struct error *error) {
    struct slices *slices = (struct slices *)monitor;
    if (!past || !is_first_rank())
        return true;
    bool ok = true;
    for (int i = 0; ok && i < slices->plane_count; i++)
        ok = xdmf_relist(&slices->planes[i].xdmf, (int64_t)slices->count, error);
    for (int axis = 0; axis < 3; axis++)
        for (int place = monitor->sim->output.slices.count[axis]; ok && place < MAX_SLICES; place++)
            ok = relist_dropped(slices, axis, place, error);
    return ok && directory_rewind(".", INT64_MAX, (int64_t)slices->count, error);
}

static struct stop next_stop(struct monitor *monitor) {
    return schedule_next_slices(monitor->sim, monitor->now);
}

static bool take(struct monitor *monitor, struct error *error) {
    struct slices *slices = (struct slices *)monitor;
    if (slices->plane_count == 0)
        return true;
    bool ok = monitor_book_writer(monitor, error);
    for (int i = 0; ok && i < slices->plane_count; i++)
        ok = series_take(&slices->planes[i], monitor->model, (int64_t)slices->count, error);
    slices->count++;
    return ok;
}

static bool save(struct monitor *monitor, struct checkpoint *checkpoint, bool is_last,
                 struct error *error) {
    (void)is_last, (void)error;
    struct slices *slices = (struct slices *)monitor;
    if (slices->count > 0)
        checkpoint_add(checkpoint, count_array(&slices->count));
    return true;
}

static bool store(struct monitor *monitor, struct error *error) {
    struct slices *slices = (struct slices *)monitor;
    for (int i = 0; i < slices->plane_count; i++)
        if (!series_store(&slices->planes[i], monitor->sim, error))
            return false;
    return true;
}

static void close_lists(struct monitor *monitor) {
    struct slices *slices = (struct slices *)monitor;
    for (int i = 0; i < slices->plane_count; i++)
        xdmf_close(&slices->planes[i].xdmf);
}

const struct monitor_ops slice_monitor = {
    .size = sizeof(struct slices),
    .may_resume = may_resume,
    .reserve = reserve,
    .estimate = estimate,
    .prepare = prepare,
    .restore = restore,
    .open = rewind_lists,
    .next_stop = next_stop,
    .take = take,
    .save = save,
    .store = store,
    .close = close_lists,
};
