#include "io/history.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "io/claim.h"
#include "io/old_rows.h"
#include "parallel/ranks.h"

static bool open_file(struct history *history, int64_t expected_step, struct error *error) {
    const char *path = history->path.text;
    history_close(history);
    if (!old_rows_keep(path, &history->columns, &history->last_step, history->warn, error))
        return false;
    if (history->last_step < expected_step)
        history->warn("%s has lost rows up to step %" PRId64
                      "; new rows follow those that are left",
                      shown_path(path).text, expected_step);
    history->stream = fopen(path, "a");
    return (history->stream && fstat(fileno(history->stream), &history->left_as) == 0) ||
           file_failure(error, "write", path, errno);
}

bool history_open(struct history *history, const char *path, struct name_list columns,
                  struct history_past past, warning_printer *warn, struct error *error) {
    *history = (struct history){.columns = columns, .warn = warn, .last_step = past.last_step};
    snprintf(history->path.text, sizeof history->path.text, "%s", path);
    return (!is_first_rank() || open_file(history, past.expected_step, error)) &&
           ranks_share(&history->last_step, sizeof history->last_step, 0, error);
}

/* An editor may have saved over the file, and then the stream leads nowhere. */
static bool is_as_left(const struct history *history) {
    struct stat now;
    return stat(history->path.text, &now) == 0 && is_same_file(&now, &history->left_as) &&
           now.st_size == history->left_as.st_size;
}

static bool flush(struct history *history, struct error *error) {
    if (fflush(history->stream) == 0 && !ferror(history->stream)) {
        history->left_as.st_size = ftello(history->stream);
        return true;
    }
    file_failure(error, "write", history->path.text, errno);
    history_close(history);
    if (truncate(history->path.text, history->left_as.st_size) != 0)
        file_failure(error, "shorten", history->path.text, errno);
    return false;
}

bool history_append(struct history *history, const struct history_rows *rows, struct error *error) {
    if (rows->count > 0 && is_first_rank() && !is_as_left(history) &&
        !open_file(history, history->last_step, error))
        return false;
    for (int64_t i = 0; i < rows->count; i++) {
        const double *row = rows->values + i * history->columns.count;
        history->last_step = (int64_t)row[HISTORY_STEP];
        if (!is_first_rank())
            continue;
        fprintf(history->stream, "%.0f", row[HISTORY_STEP]);
        for (int column = 1; column < history->columns.count; column++)
            fprintf(history->stream, ",%.17g", row[column]);
        fputc('\n', history->stream);
        /* Before the stream's buffer fills and cuts a row in two, for those who read along. */
        if ((i % 4 == 3 || i + 1 == rows->count) && !flush(history, error))
            return false;
    }
    return true;
}

bool history_sync(const struct history *history, struct error *error) {
    return !is_first_rank() || file_sync(history->path.text) || errno == ENOENT ||
           file_failure(error, "write", history->path.text, errno);
}

void history_close(struct history *history) {
    if (history->stream)
        fclose(history->stream);
    history->stream = NULL;
}
