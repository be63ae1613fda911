/* Rows into the columns of an Arrow record batch. */
#include "server/export/export.h"
#include "server/export/flatbuffer.h"
#include "server/export/ipc.h"

/* A batch ends with the row that reaches either limit. It stays in a core's cache while it is filled. */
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

static size_t add_offset(column *col, size_t offset)
{
    ag_buf_add(&col->offsets, &(int32_t){(int32_t)offset}, sizeof(int32_t));
    return sizeof(int32_t);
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

static size_t add_value(column *col, const void *parent, ag_arena *scratch);

static size_t add_fields(column *col, const char *record, ag_arena *scratch)
{
    size_t bytes = 0;
    for (column *field = col->children, *end = field + col->shape->children.count; field < end; field++) {
        const ag_shape *shape = field->shape;
        if (shape->kind == AG_SHAPE_INTEGER && shape->absence == AG_NEVER_ABSENT && record) { /* nearly all */
            ag_buf_add(&field->data, record + shape->offset, sizeof(int64_t));
            field->length++;
            bytes += sizeof(int64_t);
        } else {
            bytes += add_value(field, record, scratch);
        }
    }
    return bytes;
}

static size_t add_items(column *col, const ag_any_list *list, ag_arena *scratch)
{
    size_t bytes = 0;
    for (size_t i = 0; list && i < list->count; i++)
        bytes += add_value(col->children, list->items + i * col->shape->item_size, scratch);
    return bytes + add_offset(col, col->children->length);
}

static size_t add_text(column *col, const ag_str *text)
{
    size_t before = col->data.len;
    if (text)
        ag_buf_add_utf8(&col->data, *text);
    return col->data.len - before + add_offset(col, col->data.len);
}

/* Returns about how many bytes that took. A null takes its place like any value, and so do the fields of one. */
static size_t add_value(column *col, const void *parent, ag_arena *scratch)
{
    const void *value = ag_shape_value(col->shape, parent, scratch);
    size_t place = col->length++;
    if (!value) {
        set_bit(&col->nulls, place, true);
        col->null_count++;
    }
    switch (col->shape->kind) {
    case AG_SHAPE_BOOL:
        set_bit(&col->data, place, value && *(const bool *)value);
        return 1;
    case AG_SHAPE_TEXT:
        return add_text(col, value);
    case AG_SHAPE_STRUCT:
        return add_fields(col, value, scratch);
    case AG_SHAPE_LIST:
    case AG_SHAPE_MAP:
        return add_items(col, value, scratch);
    default:
        ag_buf_add(&col->data, value ? value : &(int64_t){0}, sizeof(int64_t));
        return sizeof(int64_t);
    }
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

static bool add(ag_export *export, const void *row)
{
    table *self = export->state;
    self->bytes += add_value(&self->root, row, &export->for_row);
    if (self->bytes > INT32_MAX) { /* an offset may have wrapped */
        clear(&self->root);
        return false;
    }
    if (self->bytes >= BATCH_BYTES || self->root.length == BATCH_ROWS)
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
