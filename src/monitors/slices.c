#include "monitors/slices.h"

#include <stdlib.h>

#include "io/console.h"
#include "io/directory.h"

static size_t plane_bytes(const struct sim_case *sim, const struct box *box, int axis) {
    return (size_t)(box_cells(box) / box->count[axis]) * precision_bytes(sim->output.precision);
}

size_t slices_bytes(const struct sim_case *sim, const struct box *box) {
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

bool slices_allocate(struct slices *slices, const struct sim_case *sim, struct device *device,
                     struct error *error) {
    const struct slice_settings *settings = &sim->output.slices;
    slices->sim = sim;
    if (slice_count(sim) == 0)
        return true;
    struct box own = backend_own_box(sim);
    char *memory = slices->buffer = device_allocate_host(device, slices_bytes(sim, &own), error);
    slices->planes = calloc((size_t)slice_count(sim), sizeof *slices->planes);
    if (!memory || !slices->planes)
        return FAIL(error, EXIT_DEVICE, "out of host memory");
    for (int axis = 0; axis < 3; axis++)
        for (int place = 0; place < settings->count[axis]; place++) {
            struct slice_plane *plane = &slices->planes[slices->plane_count++];
            plane->series = series_of(sim, axis, place);
            plane->series.own = box_overlap(&plane->series.box, &own);
            plane->xdmf = xdmf_begin(slice_list_name(axis, place).text, &plane->series);
            for (int i = 0; i < settings->field_count; i++, memory += plane_bytes(sim, &own, axis))
                plane->snapshot.fields[i] = memory;
        }
    return true;
}

static bool store(void *context, struct error *error) {
    struct slices *slices = context;
    for (int i = 0; i < slices->plane_count; i++) {
        struct slice_plane *plane = &slices->planes[i];
        if (!snapshot_write(slices->sim, &plane->series, &plane->snapshot, error) ||
            !xdmf_add(&plane->xdmf, &plane->snapshot.contents, error) ||
            !xdmf_publish(&plane->xdmf, error))
            return false;
    }
    return true;
}

bool slices_take(struct slices *slices, struct backend *backend, struct writer *writer,
                 struct error *error) {
    const struct clock_state *now = &backend_clock(backend)->now;
    if (slices->plane_count == 0)
        return true;
    for (int i = 0; i < slices->plane_count; i++) {
        struct slice_plane *plane = &slices->planes[i];
        const struct snapshot_series *series = &plane->series;
        for (int field = 0; field < series->field_count && box_cells(&series->own) > 0; field++)
            if (!backend_download_box(backend, series->fields[field], &series->own,
                                      plane->snapshot.fields[field], error))
                return false;
        plane->snapshot.contents =
            snapshot_contents_of(slices->sim, series, (int64_t)slices->count, now->step, now->time);
    }
    slices->count++;
    return writer_start(writer, store, slices, error);
}

static struct checkpoint_array count_array(double *count) {
    return checkpoint_table("slice_count", 1, 1, 1, count);
}

void slices_add_array(struct slices *slices, struct checkpoint *checkpoint) {
    if (slices->count > 0)
        checkpoint->arrays[checkpoint->array_count++] = count_array(&slices->count);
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

bool slices_decide(const struct sim_case *sim, const char *checkpoint, double *count,
                   struct error *error) {
    struct checkpoint_array array = count_array(count);
    bool ok = !checkpoint_has(checkpoint, array.name) || checkpoint_read(checkpoint, &array, error);
    for (int axis = 0; axis < 3; axis++)
        for (int place = 0; ok && place < sim->output.slices.count[axis]; place++)
            ok = check_same_plane(sim, axis, place, (int64_t)*count, error);
    return ok;
}

/* A plane that the case no longer has is still one layer of the grid. */
static bool relist_dropped(const struct slices *slices, int axis, int place, struct error *error) {
    struct snapshot_series series = series_of(slices->sim, axis, place);
    struct xdmf xdmf = xdmf_begin(slice_list_name(axis, place).text, &series);
    bool ok = !file_exists(xdmf.path.text) ||
              xdmf_relist(&xdmf, (int64_t)slices->count, console_warn, error);
    xdmf_close(&xdmf);
    return ok;
}

bool slices_relist(struct slices *slices, struct error *error) {
    bool ok = true;
    for (int i = 0; ok && i < slices->plane_count; i++)
        ok = xdmf_relist(&slices->planes[i].xdmf, (int64_t)slices->count, console_warn, error);
    for (int axis = 0; axis < 3; axis++)
        for (int place = slices->sim->output.slices.count[axis]; ok && place < MAX_SLICES; place++)
            ok = relist_dropped(slices, axis, place, error);
    return ok;
}

void slices_close(struct slices *slices, struct device *device) {
    for (int i = 0; i < slices->plane_count; i++)
        xdmf_close(&slices->planes[i].xdmf);
    free(slices->planes);
    device_release_host(device, slices->buffer);
}
