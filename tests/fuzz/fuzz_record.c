/* Stored bytes: a record of any table or of the listing, and a journal of them. The first byte picks which. */
#include "catalog/core/journal.h"
#include "schemas/listing.h"
#include "schemas/tables.h"
#include "tests/fuzz/support.h"

static bool decode(const ag_type *type, ag_str bytes, ag_arena *arena)
{
    void *value = ag_arena_alloc(arena, type->size), *again = ag_arena_alloc(arena, type->size);
    if (!ag_value_decode(type, value, bytes, arena))
        return false;
    ag_json json = {0};
    ag_value_print(type, value, &json);
    json.out.len = 0;
    ag_value_encode(type, value, &json.out);
    AG_ASSERT(ag_value_decode(type, again, ag_buf_str(&json.out), arena));
    ag_buf_free(&json.out);
    return true;
}

static bool visit(void *arena, size_t number, ag_str record)
{
    (void)number;
    return decode(&ag_listed_path_type, record, arena);
}

static void read_journal(ag_str bytes, bool is_durable, ag_arena *arena)
{
    ag_buf file = {0};
    ag_buf_printf(&file, "afterglow fuzz 1\n");
    ag_buf_add_str(&file, bytes);
    fuzz_file("journal", ag_buf_str(&file), arena);
    ag_buf_free(&file);
    ag_journal_options options = {"fuzz 1", is_durable, .on_record = visit, .context = arena};
    ag_journal *journal = ag_journal_new(fuzz_path("", arena), "journal", options);
    if (ag_journal_lock(journal, &(ag_error){0}))
        ag_journal_unlock(journal);
    ag_journal_free(journal);
}

void fuzz(ag_str input, ag_arena *arena)
{
    size_t choice = input.len ? (uint8_t)*input.ptr % (AG_TABLE_COUNT + 3) : 0;
    ag_str bytes = ag_str_from(input, 1);
    if (choice < AG_TABLE_COUNT)
        decode(ag_tables[choice].type, bytes, arena);
    else if (choice == AG_TABLE_COUNT)
        decode(&ag_listed_path_type, bytes, arena);
    else
        read_journal(bytes, choice % 2, arena);
}
