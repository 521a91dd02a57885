/* Cutting grids for more ranks than a test can start. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "mesh/partition.h"

static struct partition channel_of(int64_t nx, int64_t ny, int64_t nz) {
    return (struct partition){{nx, ny, nz}, {2, 2, 2}, {true, true, false}, {0}};
}

static void blocks_cover_the_grid_once(void **state) {
    (void)state;
    for (int ranks = 1; ranks <= 60; ranks++) {
        struct partition partition = channel_of(131, 23, 17);
        assert_true(partition_cut(&partition, ranks));
        int64_t cells = 0;
        for (int rank = 0; rank < ranks; rank++) {
            struct box box = partition_box(&partition, rank);
            cells += box_cells(&box);
            for (int axis = 0; axis < 3; axis++)
                assert_in_range(box.count[axis], 2, partition.n[axis] - box.start[axis]);
            for (int other = 0; other < rank; other++) {
                struct box theirs = partition_box(&partition, other);
                struct box both = box_overlap(&box, &theirs);
                assert_int_equal(box_cells(&both), 0);
            }
        }
        assert_int_equal(cells, 131 * 23 * 17);
    }
}

static void neighbours_touch_and_wrap_only_where_periodic(void **state) {
    (void)state;
    struct partition partition = channel_of(8, 9, 8);
    partition.parts[0] = 1;
    partition.parts[1] = 3;
    partition.parts[2] = 2;
    assert_int_equal(partition_neighbour(&partition, 0, (int[]){0, 1, 0}), 1);
    assert_int_equal(partition_neighbour(&partition, 0, (int[]){0, -1, 1}), 5);
    assert_int_equal(partition_neighbour(&partition, 0, (int[]){0, 0, -1}), -1);
    assert_int_equal(partition_neighbour(&partition, 0, (int[]){1, 0, 0}), -1);
}

static void rows_stay_whole_while_they_can(void **state) {
    (void)state;
    struct partition volume = channel_of(1024, 512, 512), line = channel_of(1000, 1, 1);
    assert_true(partition_cut(&volume, 64) && partition_cut(&line, 7));
    assert_memory_equal(volume.parts, ((int[]){1, 8, 8}), sizeof volume.parts);
    assert_memory_equal(line.parts, ((int[]){7, 1, 1}), sizeof line.parts);
}

static void no_block_is_thinner_than_its_ghosts(void **state) {
    (void)state;
    struct partition partition = channel_of(8, 8, 8);
    assert_true(partition_cut(&partition, 64));
    assert_false(partition_cut(&partition, 5));
    assert_false(partition_cut(&partition, 128));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_cover_the_grid_once),
        cmocka_unit_test(neighbours_touch_and_wrap_only_where_periodic),
        cmocka_unit_test(rows_stay_whole_while_they_can),
        cmocka_unit_test(no_block_is_thinner_than_its_ghosts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
