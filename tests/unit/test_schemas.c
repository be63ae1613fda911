#include <inttypes.h>

#include "base/map.h"
#include "errors/signs.h"
#include "schemas/tables.h"
#include "tests/unit/support.h"
#include "tests/unit/values.h"

enum { ROUNDS = 30 };

static uint64_t seed = 1;
static ag_arena arena;

static void fill(const ag_type *type, void *value);

static void fill_items(const ag_type *type, ag_any_list *list)
{
    size_t size = ag_item_size(type), key_size = type->kind == AG_KIND_MAP ? sizeof(ag_str) : 0;
    list->count = random_below(&seed, 3);
    list->items = ag_arena_alloc(&arena, list->count * size);
    for (size_t at = 0; at < list->count * size; at += size) {
        if (key_size)
            fill(&ag_str_type, list->items + at);
        fill(type->item, list->items + at + key_size);
    }
}

/* Random stored fields; the derived ones stay absent. */
static void fill(const ag_type *type, void *value)
{
    static const char letters[200] = "any \xFF text \0 at all";
    static const int64_t edges[] = {AG_NONE, INT64_MIN + 1, -1, 0, INT64_MAX};
    uint64_t bits = random_next(&seed);
    switch (type->kind) {
    case AG_KIND_BOOL:
        *(bool *)value = bits & 1;
        break;
    case AG_KIND_ENUM:
        *(unsigned *)value = (unsigned)(bits % type->count);
        break;
    case AG_KIND_STR:
    case AG_KIND_TEXT:
    case AG_KIND_JSON:
        *(ag_str *)value = bits % 5 ? (ag_str){letters, (bits >> 8) % (bits & 1 ? 3 : sizeof letters)} : AG_NO_STR;
        break;
    case AG_KIND_STRUCT:
        ag_record_init(type, value);
        for (const ag_field *field = type->fields(); field < type->fields() + type->count; field++)
            if (!(field->flags & AG_DERIVED))
                fill(field->type, (char *)value + field->offset);
        break;
    case AG_KIND_REF:
        if (bits % 3)
            fill(type->item, *(void **)value = ag_arena_alloc(&arena, type->item->size));
        break;
    case AG_KIND_LIST:
    case AG_KIND_MAP:
        fill_items(type, value);
        break;
    default: /* a double takes the same bits */
        *(int64_t *)value = bits % 4 ? (int64_t)random_next(&seed) >> (bits >> 58) : edges[bits % AG_COUNT(edges)];
    }
}

static void *random_record(const ag_type *type, ag_buf *encoded)
{
    ag_arena_reset(&arena);
    void *record = ag_arena_alloc(&arena, type->size);
    fill(type, record);
    encoded->len = 0;
    ag_value_encode(type, record, encoded);
    return record;
}

static void every_record_is_read_back_and_copied_unchanged(void **state)
{
    (void)state;
    ag_buf bytes = {0};
    for (size_t round = 0; round < ROUNDS * AG_TABLE_COUNT; round++) {
        const ag_type *type = ag_tables[round % AG_TABLE_COUNT].type;
        void *record = random_record(type, &bytes), *read = memset(ag_arena_take(&arena, type->size), 1, type->size);
        assert_true(ag_value_decode(type, read, ag_buf_str(&bytes), &arena));
        ag_value_own(type, read, &arena);
        memset(bytes.data, 0, bytes.len);
        if (!same_value(type, record, read))
            fail_msg("a record of %s has changed", ag_tables[round % AG_TABLE_COUNT].name);
    }
    ag_buf_free(&bytes);
}

static void a_damaged_record_is_refused_or_can_be_printed(void **state)
{
    (void)state;
    ag_buf bytes = {0};
    for (size_t round = 0; round < ROUNDS * AG_TABLE_COUNT; round++) {
        const ag_type *type = ag_tables[round % AG_TABLE_COUNT].type;
        void *record = random_record(type, &bytes);
        ag_str cut = ag_str_head(ag_buf_str(&bytes), random_below(&seed, bytes.len));
        assert_false(ag_value_decode(type, record, cut, &arena));
        ag_buf_add_char(&bytes, 0);
        assert_false(ag_value_decode(type, record, ag_buf_str(&bytes), &arena));
        bytes.len--;
        bytes.data[cut.len] = (char)random_next(&seed);
        ag_json json = {0};
        if (ag_value_decode(type, record, ag_buf_str(&bytes), &arena))
            ag_value_print(type, record, &json);
        assert_int_equal(json.containers, 0);
        ag_buf_free(&json.out);
    }
    ag_buf_free(&bytes);
}

static void a_change_of_the_tables_raises_the_store_version(void **state)
{
    (void)state;
    const int version = 5;
    const uint64_t fingerprint = 0xA89AA2359772AA2C;
    if (AG_STORE_VERSION != version || ag_tables_fingerprint() != fingerprint)
        fail_msg("the tables of a released store version must not change: raise AG_STORE_VERSION, then note it here "
                 "with the fingerprint 0x%016" PRIX64,
                 ag_tables_fingerprint());
}

/* A store keeps the kind of each task's error. */
static void the_signs_of_errors_are_those_of_this_store_version(void **state)
{
    (void)state;
    uint64_t hash = 0;
    for (const ag_sign *sign = ag_signs; sign->source; sign++) {
        hash = ag_stable_hash((ag_str){(const char *)sign->exit_codes, sizeof sign->exit_codes},
                              hash + sign->kind * 16 + sign->scope);
        for (const char *const *text = sign->texts; text && *text; text++)
            hash = ag_stable_hash(ag_str_of(*text), hash);
    }
    if (hash != 0xCD385B7A58EF7765)
        fail_msg("the signs have changed: raise AG_STORE_VERSION and AG_USAGE_VERSION if they are released, then note "
                 "0x%016" PRIX64 " here",
                 hash);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_signs_of_errors_are_those_of_this_store_version),
        cmocka_unit_test(every_record_is_read_back_and_copied_unchanged),
        cmocka_unit_test(a_damaged_record_is_refused_or_can_be_printed),
        cmocka_unit_test(a_change_of_the_tables_raises_the_store_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
