/* What Windows's folder of src/os does itself, where Linux has a library or nothing to do. */
#include "os/tree.h"
#include "os/windows/groups.h"
#include "os/windows/spawn.h"
#include "support/harness.h"

#include <shellapi.h>

static size_t comparisons;

static int compare(const void *left, const void *right)
{
    comparisons++;
    return (left > right) - (left < right);
}

static void count_item(__attribute__((unused)) void *item)
{
    comparisons++;
}

HOST_TEST(a_tree_stays_shallow_whatever_the_order)
{
    enum { COUNT = 4096, MOST_DEPTH = 17 };
    static char items[COUNT];
    for (size_t step = 1; step < COUNT; step = 4 * step + 3) {
        void *root = NULL;
        for (size_t i = 0; i < 2 * COUNT; i++)
            assert_ptr_equal(tree_add(&root, &items[i * step % COUNT], compare), &items[i * step % COUNT]);
        for (size_t i = 0; i < COUNT; i++)
            if (i % 4)
                tree_remove(&root, &items[i], compare);
        for (size_t i = 0; i < COUNT; i++) {
            comparisons = 0;
            assert_ptr_equal(tree_find(&root, &items[i], compare), i % 4 ? NULL : &items[i]);
            assert_true(comparisons <= MOST_DEPTH);
        }
        comparisons = 0;
        tree_free(root, count_item);
        assert_int_equal(comparisons, COUNT / 4);
    }
}

static int compare_tens(const void *left, const void *right)
{
    return *(const int *)left / 10 - *(const int *)right / 10;
}

HOST_TEST(sorting_keeps_the_order_of_equals)
{
    int items[] = {35, 12, 31, 19, 20, 33, 11, 5, 39, 15, 2};
    qsort(items, COUNT_OF(items), sizeof *items, compare_tens);
    ASSERT_ELEMENTS(items, 5, 2, 12, 19, 11, 15, 20, 35, 31, 33, 39);
}

HOST_TEST(each_group_of_cores_gets_its_share_of_threads)
{
    struct cores cores = {{UINT64_MAX, 0, 0xf0, UINT32_MAX}};
    unsigned threads[4] = {0};
    for (unsigned rank = 7; rank < 7 + cores_count(&cores); rank++) {
        GROUP_AFFINITY group = group_of_rank(&cores, rank);
        assert_int_equal(group.Mask, cores.words[group.Group]);
        threads[group.Group]++;
    }
    ASSERT_ELEMENTS(threads, 64, 0, 4, 32);
}

HOST_TEST(a_command_line_gives_its_arguments_back)
{
    char *given[] = {"a b", "", "c:\\x y\\", "say \\\"it\"", "\\\\", "\xc3\xa9", NULL};
    const wchar_t *expected[] = {L"a b", L"", L"c:\\x y\\", L"say \\\"it\"", L"\\\\", L"\xe9"};
    int count;
    wchar_t **arguments = CommandLineToArgvW(command_line(given), &count);
    assert_int_equal(count, COUNT_OF(expected));
    for (int i = 0; i < count; i++)
        assert_int_equal(wcscmp(arguments[i], expected[i]), 0);
}
