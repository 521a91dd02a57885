#include "monitors/probes.h"

#include <stdlib.h>

#include "io/console.h"
#include "io/directory.h"

bool probe_files_open(struct probe_files *probes, const struct sim_case *sim,
                      struct history_past past, int old_count, struct error *error) {
    int count = sim->output.probe_count;
    if (count > 0 && !(probes->files = calloc((size_t)count, sizeof *probes->files)))
        return FAIL(error, EXIT_DEVICE, "out of host memory");
    probes->count = count;
    struct name_list columns = backend_probe_columns(sim);
    for (int probe = 0; probe < count; probe++) {
        if (probe == old_count)
            past.expected_step = -1;
        if (!history_open(&probes->files[probe], probe_file_name(probe).text, columns, past,
                          console_warn, error))
            return false;
    }
    return true;
}

bool probe_files_append(struct probe_files *probes, struct backend *backend, struct error *error) {
    for (int probe = 0; probe < probes->count; probe++) {
        struct history_rows rows = backend_probe_rows(backend, probe);
        if (!history_append(&probes->files[probe], &rows, error))
            return false;
    }
    return true;
}

bool probe_files_sync(const struct probe_files *probes, struct error *error) {
    for (int probe = 0; probe < probes->count; probe++)
        if (!history_sync(&probes->files[probe], error))
            return false;
    return true;
}

void probe_files_close(struct probe_files *probes) {
    for (int probe = 0; probe < probes->count; probe++)
        history_close(&probes->files[probe]);
    free(probes->files);
}
