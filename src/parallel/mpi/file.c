/* Collective writes, with MPI-IO. A rank that has failed still makes every call, or the others
 * would wait for it. */
#include <errno.h>

#include "parallel/mpi/world.h"

/* Some MPI libraries count a write's bytes in 32 bits. */
enum { MOST_BYTES_AT_ONCE = 1 << 30 };

static void note(int status, int *cause) {
    if (status == MPI_SUCCESS || *cause != 0)
        return;
    int kind;
    MPI_Error_class(status, &kind);
    *cause = kind == MPI_ERR_NO_SPACE       ? ENOSPC
             : kind == MPI_ERR_QUOTA        ? EDQUOT
             : kind == MPI_ERR_NO_SUCH_FILE ? ENOENT
             : kind == MPI_ERR_ACCESS       ? EACCES
             : kind == MPI_ERR_READ_ONLY    ? EROFS
                                            : EIO;
}

static bool on_any_rank(bool condition) {
    int64_t count = condition;
    transport_reduce(&count, 1, SUM_OF_INTEGERS);
    return count > 0;
}

/* The piece's rows, as they lie in the file from its first element on. */
static MPI_Datatype rows_of(const struct file_part *part, const struct box *piece,
                            MPI_Datatype element) {
    MPI_Aint row_bytes = (MPI_Aint)part->element_bytes * part->n[0];
    MPI_Datatype plane, rows;
    MPI_Type_create_hvector((int)piece->count[1], (int)piece->count[0], row_bytes, element, &plane);
    MPI_Type_create_hvector((int)piece->count[2], 1, row_bytes * part->n[1], plane, &rows);
    MPI_Type_commit(&rows);
    MPI_Type_free(&plane);
    return rows;
}

static void write_piece(MPI_File file, const struct file_part *part, const struct box *piece,
                        const void *values, int *cause) {
    MPI_Datatype element = part->element_bytes == sizeof(float) ? MPI_FLOAT : MPI_DOUBLE;
    int count = (int)box_cells(piece), written = 0;
    MPI_Datatype rows = count > 0 ? rows_of(part, piece, element) : element;
    int64_t first = piece->start[0] + part->n[0] * (piece->start[1] + part->n[1] * piece->start[2]);
    note(MPI_File_set_view(file, part->offset + first * (int64_t)part->element_bytes, element, rows,
                           "native", MPI_INFO_NULL),
         cause);
    MPI_Status status;
    note(MPI_File_write_all(file, values, count, element, &status), cause);
    if (count == 0)
        return;
    if (*cause == 0 &&
        (MPI_Get_count(&status, element, &written) != MPI_SUCCESS || written != count))
        *cause = EIO;
    MPI_Type_free(&rows);
}

static void write_part(MPI_File file, const struct file_part *part, int *cause) {
    int64_t most = MOST_BYTES_AT_ONCE / (int64_t)part->element_bytes;
    const char *values = part->values;
    struct box piece = {0};
    bool has_more = box_cells(&part->box) > 0;
    while (on_any_rank(has_more = has_more && box_next_piece(&part->box, most, &piece))) {
        write_piece(file, part, has_more ? &piece : &(struct box){0}, values, cause);
        if (has_more)
            values += (size_t)box_cells(&piece) * part->element_bytes;
    }
}

int transport_write(const char *path, const struct file_part *parts, int count) {
    int cause = 0;
    /* ROMIO locks what it sieves, and aborts the job on a file system without locks. */
    MPI_Info hints;
    MPI_Info_create(&hints);
    MPI_Info_set(hints, "romio_ds_write", "disable");
    MPI_File file;
    note(MPI_File_open(world(), path, MPI_MODE_WRONLY, hints, &file), &cause);
    MPI_Info_free(&hints);
    if (on_any_rank(cause != 0))
        return cause;
    for (int i = 0; i < count; i++)
        write_part(file, &parts[i], &cause);
    note(MPI_File_sync(file), &cause);
    note(MPI_File_close(&file), &cause);
    return cause;
}
