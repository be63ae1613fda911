/* Names and numbers are those of Arrow's Message.fbs and Schema.fbs. */
#include "server/export/ipc.h"

#include "server/export/flatbuffer.h"

enum { METADATA_V5 = 4, HEADER_SCHEMA = 1, HEADER_RECORD_BATCH = 3 };
enum { LITTLE = 0, DOUBLE = 2, MILLISECOND = 1 };

/* Each kind's member of the Type union, and the fields of its table. */
static const struct {
    int64_t id;
    int64_t fields[2];
    size_t count;
} types[] = {
    [AG_SHAPE_INTEGER] = {2, {64, true}, 2},                 /* Int: bitWidth, is_signed */
    [AG_SHAPE_DOUBLE] = {3, {DOUBLE}, 1},                    /* FloatingPoint: precision */
    [AG_SHAPE_TEXT] = {5},                                   /* Utf8 */
    [AG_SHAPE_BOOL] = {6},                                   /* Bool */
    [AG_SHAPE_TIME] = {10, {MILLISECOND, AG_FLAT_LATER}, 2}, /* Timestamp: unit, timezone */
    [AG_SHAPE_LIST] = {12},                                  /* List */
    [AG_SHAPE_STRUCT] = {13},                                /* Struct_ */
    [AG_SHAPE_MAP] = {17},                                   /* Map */
};

static void add_marker(ag_buf *out)
{
    ag_buf_add_str(out, AG_STR("\xFF\xFF\xFF\xFF"));
}

/* Returns the place that refers to the header. */
static size_t begin_metadata(ag_buf *metadata, int header_type, int64_t body_length)
{
    ag_add_zeros(metadata, sizeof(uint32_t));
    /* Message: version, header_type, header, bodyLength */
    return ag_flat_field(AG_FLAT_TABLE(metadata, 0, METADATA_V5, header_type, AG_FLAT_LATER, body_length), 2);
}

static void add_padded(ag_buf *out, ag_str bytes)
{
    ag_buf_add_str(out, bytes);
    ag_add_zeros(out, ag_padding_to_8(bytes.len));
}

static void add_and_free_metadata(ag_buf *out, ag_buf *metadata)
{
    uint32_t length = (uint32_t)(metadata->len + ag_padding_to_8(metadata->len));
    ag_buf_add(out, &length, sizeof length);
    add_padded(out, ag_buf_str(metadata));
    ag_buf_free(metadata);
}

/* Every column may be null, but for a map's entry and that entry's key: `required_depth` is how many levels of first
 * children may not. */
static void add_fields(ag_buf *metadata, size_t reference, ag_shape_list columns, int required_depth)
{
    size_t references = ag_flat_vector(metadata, reference, NULL, columns.count, sizeof(uint32_t));
    for (size_t i = 0; i < columns.count; i++) {
        const ag_shape *column = &columns.items[i];
        bool is_required = required_depth > 0 && i == 0;
        /* Field: name, nullable, type_type, type, dictionary, children */
        size_t field = AG_FLAT_TABLE(metadata, references + i * sizeof(uint32_t), AG_FLAT_LATER, !is_required,
                                     types[column->kind].id, AG_FLAT_LATER, AG_FLAT_ABSENT, AG_FLAT_LATER);
        ag_flat_string(metadata, ag_flat_field(field, 0), column->name);
        size_t type =
            ag_flat_table(metadata, ag_flat_field(field, 3), types[column->kind].fields, types[column->kind].count);
        if (column->kind == AG_SHAPE_TIME)
            ag_flat_string(metadata, ag_flat_field(type, 1), AG_STR("UTC"));
        add_fields(metadata, ag_flat_field(field, 5), column->children,
                   column->kind == AG_SHAPE_MAP ? 2 : required_depth - 1);
    }
}

void ag_ipc_add_schema(ag_buf *out, const ag_shape *row)
{
    ag_buf metadata = {0};
    size_t header = begin_metadata(&metadata, HEADER_SCHEMA, 0);
    size_t schema = AG_FLAT_TABLE(&metadata, header, LITTLE, AG_FLAT_LATER); /* endianness, fields */
    add_fields(&metadata, ag_flat_field(schema, 1), row->children, 0);
    add_marker(out);
    add_and_free_metadata(out, &metadata);
    add_marker(out);
}

void ag_ipc_add_batch(ag_buf *out, const ag_ipc_batch *batch)
{
    typedef struct {
        int64_t offset, length;
    } extent;
    AG_VEC(extent) extents = {0};
    int64_t body_length = 0;
    AG_EACH (buffer, batch->buffers) {
        AG_PUSH(extents, (extent){body_length, (int64_t)buffer->len});
        body_length += (int64_t)(buffer->len + ag_padding_to_8(buffer->len));
    }
    ag_buf metadata = {0};
    size_t header = begin_metadata(&metadata, HEADER_RECORD_BATCH, body_length);
    /* RecordBatch: length, nodes, buffers */
    size_t table = AG_FLAT_TABLE(&metadata, header, (int64_t)batch->rows, AG_FLAT_LATER, AG_FLAT_LATER);
    ag_flat_vector(&metadata, ag_flat_field(table, 1), batch->nodes.items, batch->nodes.count, sizeof(ag_ipc_node));
    ag_flat_vector(&metadata, ag_flat_field(table, 2), extents.items, extents.count, sizeof(extent));
    free(extents.items);

    add_and_free_metadata(out, &metadata);
    AG_EACH (buffer, batch->buffers)
        add_padded(out, *buffer);
    add_marker(out);
}

void ag_ipc_add_end(ag_buf *out)
{
    ag_add_zeros(out, sizeof(uint32_t)); /* a message of no length */
}
