/* Exports of types that no route has today. The end-to-end tests walk the routes. */
#include "tests/unit/support.h"

#include "server/export/export.h"
#include "server/export/leaves.h"

#define TREE_FIELDS(X)                  \
    X(name, "name", str, 0)             \
    X(secret, "secret", str, AG_HIDDEN) \
    X(children, "children", tree_list, 0)
AG_DECLARE(tree, TREE_FIELDS);
AG_DEFINE(tree, NULL, TREE_FIELDS);

static void assert_csv(const ag_type *type, const void *row, const char *expected)
{
    ag_export export;
    ag_export_begin(&export, AG_AS_CSV, type);
    assert_true(ag_export_add(&export, row, 1));
    ag_export_end(&export);
    assert_str(ag_buf_str(&export.json.out), expected);
    ag_export_free(&export);
}

static void a_row_that_is_no_record_is_one_column(void **state)
{
    (void)state;
    assert_csv(&ag_i64_type, &(int64_t){-7}, "value\r\n-7\r\n");
    assert_csv(&ag_date_type, &(int64_t){-1}, "value\r\n1969-12-31T23:59:59.999Z\r\n");
    assert_csv(&ag_date_type, &(int64_t){-70000000000000}, "value\r\n'-249-10-15T19:33:20.000Z\r\n");
}

static void a_record_within_itself_becomes_leaves(void **state)
{
    (void)state;
    ag_tree twig = {AG_STR("c")}, branch = {AG_STR("b"), AG_STR("hidden"), {&twig, 1}};
    ag_tree root = {AG_STR("a"), AG_STR("hidden"), {&branch, 1}};
    ag_arena arena = {0};
    ag_shape shape = ag_shape_of(&ag_tree_type, &arena);
    assert_int_equal(shape.children.count, 2);
    assert_int_equal(shape.children.items[1].kind, AG_SHAPE_MAP);
    const ag_leaf_map *leaves = ag_shape_value(&shape.children.items[1], &root, &arena);
    assert_int_equal(leaves->count, 3);
    assert_str(leaves->items[1].key, "0/children/0/name");
    assert_str(leaves->items[1].value.text, "c");
    ag_arena_free(&arena);
    assert_csv(&ag_tree_type, &branch, "name,children\r\nb,\"[{\"\"name\"\":\"\"c\"\",\"\"children\"\":[]}]\"\r\n");
}

static ag_leaf_entry only_leaf(ag_str json, ag_arena *arena)
{
    ag_leaf_map leaves = ag_leaves_of(json, arena);
    assert_int_equal(leaves.count, 1);
    return leaves.items[0];
}

static void a_scalar_is_the_leaf_without_a_path(void **state)
{
    (void)state;
    ag_arena arena = {0};
    ag_leaf_entry leaf = only_leaf((ag_str){"-129", 3}, &arena);
    assert_str(leaf.key, "");
    assert_int_equal(*leaf.value.integer, -12);
    assert_true(*only_leaf(AG_STR("true"), &arena).value.boolean);
    assert_null(only_leaf(AG_STR("null"), &arena).value.text.ptr);
    assert_str(only_leaf(AG_STR("{\"cut"), &arena).value.text, "{\"cut");
    ag_arena_free(&arena);
}

static void deep_nesting_stays_text(void **state)
{
    (void)state;
    ag_arena arena = {0};
    static const size_t depths[] = {200, 50000};
    for (size_t i = 0; i < AG_COUNT(depths); i++) {
        char *json = ag_arena_take(&arena, 2 * depths[i]);
        memset(json, '[', depths[i]);
        memset(json + depths[i], ']', depths[i]);
        ag_leaf_entry leaf = only_leaf((ag_str){json, 2 * depths[i]}, &arena);
        assert_in_range(leaf.key.len, 0, 260);
        assert_int_equal((leaf.key.len + 1) / 2 + leaf.value.text.len / 2, depths[i]); /* no level is lost */
    }
    ag_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_that_is_no_record_is_one_column),
        cmocka_unit_test(a_record_within_itself_becomes_leaves),
        cmocka_unit_test(a_scalar_is_the_leaf_without_a_path),
        cmocka_unit_test(deep_nesting_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
