/* Rows into the columns of an Arrow record batch. */
#include "server/export/export.h"
#include "server/export/flatbuffer.h"
#include "server/export/ipc.h"

/* A batch ends with the rows that reach either limit. It stays in a core's cache while it is filled. */
enum { BATCH_BYTES = 512 << 10, BATCH_ROWS = 8192 };

typedef struct column column;
struct column {
    const ag_shape *shape;
    size_t length, null_count;
    ag_buf data;    /* numbers, bits or the bytes of texts */
    ag_buf offsets; /* where each text or list ends, after a 0 */
    ag_buf nulls;   /* a bit for each null, up to the last: so a column without any costs nothing */
    column *children;
};

typedef struct {
    column root;
    size_t bytes;
    ag_ipc_batch batch;
} table;

static bool has_offsets(const column *col)
{
    return col->shape->kind == AG_SHAPE_TEXT || col->shape->kind >= AG_SHAPE_LIST;
}

static void add_offset(column *col, size_t offset)
{
    ag_buf_add(&col->offsets, &(int32_t){(int32_t)offset}, sizeof(int32_t));
}

static void clear(column *col)
{
    col->length = col->null_count = col->data.len = col->offsets.len = col->nulls.len = 0;
    if (has_offsets(col))
        add_offset(col, 0);
    for (size_t i = 0; i < col->shape->children.count; i++)
        clear(&col->children[i]);
}

static column column_of(const ag_shape *shape, ag_arena *arena)
{
    column col = {shape, .children = AG_ARENA_NEW(arena, column, shape->children.count)};
    for (size_t i = 0; i < shape->children.count; i++)
        col.children[i] = column_of(&shape->children.items[i], arena);
    return col;
}

static void free_column(column *col)
{
    ag_buf_free(&col->data);
    ag_buf_free(&col->offsets);
    ag_buf_free(&col->nulls);
    for (size_t i = 0; i < col->shape->children.count; i++)
        free_column(&col->children[i]);
}

static void extend_bits(ag_buf *bits, size_t count)
{
    size_t size = (count + 7) / 8;
    if (bits->len < size)
        ag_add_zeros(bits, size - bits->len);
}

static void set_bit(ag_buf *bits, size_t place, bool value)
{
    extend_bits(bits, place + 1);
    ((uint8_t *)bits->data)[place / 8] |= (uint8_t)(value << place % 8);
}

/* Where the next few values of a column are. */
typedef struct {
    const void *items[AG_EXPORT_RUN]; /* NULL for a null */
    size_t count;
    bool has_nulls;
} run;

/* Each of these returns about how many bytes it has added. A null takes its place like any value. */
static size_t add_members(column *col, const run *parents, ag_arena *scratch);

static size_t add_numbers(column *col, const run *values, size_t offset)
{
    size_t count = values->count, size = count * sizeof(uint64_t);
    uint64_t *out = (uint64_t *)ag_buf_reserve(&col->data, size);
    for (size_t i = 0; i < count; i++)
        out[i] = values->items[i] ? ag_load64((const char *)values->items[i] + offset) : 0;
    col->data.len += size;
    return size;
}

static size_t add_flags(column *col, const run *values)
{
    for (size_t i = 0; i < values->count; i++)
        set_bit(&col->data, col->length + i, values->items[i] && *(const bool *)values->items[i]);
    return values->count;
}

static bool is_ascii(ag_str text)
{
    uint8_t bits = 0;
    for (size_t i = 0; i < text.len; i++)
        bits |= (uint8_t)text.ptr[i];
    return bits < 0x80;
}

static void copy_texts(column *col, const run *values, bool mends_utf8)
{
    for (size_t i = 0; i < values->count; i++) {
        const ag_str *text = values->items[i];
        if (text && mends_utf8)
            ag_buf_add_utf8(&col->data, *text);
        else if (text)
            ag_buf_add_str(&col->data, *text);
        add_offset(col, col->data.len);
    }
}

/* Most texts are short and ASCII, and so are checked faster together. */
static size_t add_texts(column *col, const run *values)
{
    size_t data_before = col->data.len, offsets_before = col->offsets.len;
    copy_texts(col, values, false);
    if (!is_ascii(ag_str_from(ag_buf_str(&col->data), data_before))) {
        col->data.len = data_before;
        col->offsets.len = offsets_before;
        copy_texts(col, values, true);
    }
    return col->data.len - data_before + values->count * sizeof(int32_t);
}

static size_t add_records(column *col, const run *records, ag_arena *scratch)
{
    size_t bytes = 0;
    for (size_t i = 0; i < col->shape->children.count; i++)
        bytes += add_members(&col->children[i], records, scratch);
    return bytes;
}

static size_t add_lists(column *col, const run *lists, ag_arena *scratch)
{
    size_t bytes = lists->count * sizeof(int32_t);
    run items = {0};
    for (size_t i = 0; i < lists->count; i++) {
        const ag_any_list *list = lists->items[i];
        for (size_t place = 0; list && place < list->count; place++) {
            items.items[items.count++] = list->items + place * col->shape->item_size;
            if (items.count == AG_EXPORT_RUN) {
                bytes += add_members(col->children, &items, scratch);
                items.count = 0;
            }
        }
        add_offset(col, col->children->length + items.count);
    }
    return bytes + (items.count ? add_members(col->children, &items, scratch) : 0);
}

static void find_values(column *col, const run *parents, run *values, ag_arena *scratch)
{
    const ag_shape shape = *col->shape;
    size_t count = values->count = parents->count;
    values->has_nulls = false;
    for (size_t i = 0; i < count; i++)
        if (!(values->items[i] = ag_shape_value(&shape, parents->items[i], scratch))) {
            set_bit(&col->nulls, col->length + i, true);
            col->null_count++;
            values->has_nulls = true;
        }
}

static size_t add_values(column *col, const run *values, ag_arena *scratch)
{
    switch (col->shape->kind) {
    case AG_SHAPE_BOOL:
        return add_flags(col, values);
    case AG_SHAPE_TEXT:
        return add_texts(col, values);
    case AG_SHAPE_STRUCT:
        return add_records(col, values, scratch);
    case AG_SHAPE_LIST:
    case AG_SHAPE_MAP:
        return add_lists(col, values, scratch);
    default:
        return add_numbers(col, values, 0);
    }
}

static size_t add_members(column *col, const run *parents, ag_arena *scratch)
{
    const ag_shape *shape = col->shape;
    size_t bytes;
    if (shape->kind == AG_SHAPE_INTEGER && shape->absence == AG_NEVER_ABSENT && !parents->has_nulls) { /* nearly all */
        bytes = add_numbers(col, parents, shape->offset);
    } else {
        run values;
        find_values(col, parents, &values, scratch);
        bytes = add_values(col, &values, scratch);
    }
    col->length += parents->count;
    return bytes;
}

/* Turns `nulls` into Arrow's bitmap, which has a bit for each value that is there, or is empty if all are. */
static ag_str take_validity(column *col)
{
    if (col->null_count)
        extend_bits(&col->nulls, col->length);
    for (size_t i = 0; i < col->nulls.len; i++)
        col->nulls.data[i] = (char)~col->nulls.data[i];
    return ag_buf_str(&col->nulls);
}

static void list_children(const column *parent, ag_ipc_batch *batch)
{
    for (column *col = parent->children; col < parent->children + parent->shape->children.count; col++) {
        AG_PUSH(batch->nodes, (ag_ipc_node){(int64_t)col->length, (int64_t)col->null_count});
        AG_PUSH(batch->buffers, take_validity(col));
        if (has_offsets(col))
            AG_PUSH(batch->buffers, ag_buf_str(&col->offsets));
        if (col->shape->kind < AG_SHAPE_STRUCT)
            AG_PUSH(batch->buffers, ag_buf_str(&col->data));
        list_children(col, batch);
    }
}

static void write_batch(table *self, ag_buf *out)
{
    self->batch.rows = self->root.length;
    self->batch.nodes.count = self->batch.buffers.count = 0;
    list_children(&self->root, &self->batch);
    ag_ipc_add_batch(out, &self->batch);
    clear(&self->root);
    self->bytes = 0;
}

static void begin(ag_export *export)
{
    table *self = export->state = AG_ARENA_NEW(&export->arena, table, 1);
    self->root = column_of(&export->shape, &export->arena);
    clear(&self->root);
    ag_ipc_add_schema(&export->json.out, &export->shape);
}

static bool add(ag_export *export, const void *const *rows, size_t count)
{
    table *self = export->state;
    run records = {.count = count};
    memcpy(records.items, rows, count * sizeof *rows);
    self->bytes += add_members(&self->root, &records, &export->for_run);
    if (self->bytes > INT32_MAX) { /* an offset may have wrapped */
        clear(&self->root);
        return false;
    }
    if (self->bytes >= BATCH_BYTES || self->root.length >= BATCH_ROWS)
        write_batch(self, &export->json.out);
    return true;
}

static void end(ag_export *export)
{
    table *self = export->state;
    if (self->root.length)
        write_batch(self, &export->json.out);
    ag_ipc_add_end(&export->json.out);
    free_column(&self->root);
    free(self->batch.nodes.items);
    free(self->batch.buffers.items);
}

const ag_export_writer ag_arrow_writer = {"application/vnd.apache.arrow.stream", "arrows", begin, add, end};
