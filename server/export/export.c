#include "server/export/export.h"

AG_DEFINE_ENUM(export_format, "ExportFormat", AG_EXPORT_FORMAT_VALUES);

static bool add_lines(ag_export *export, const void *const *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ag_value_print(export->row_type, rows[i], &export->json);
        ag_buf_add_char(&export->json.out, '\n');
    }
    return true;
}

const ag_export_writer *ag_writer_of(ag_export_format format)
{
    static const ag_export_writer json = {"application/json", "json"},
                                  ndjson = {"application/x-ndjson", "ndjson", .add = add_lines};
    static const ag_export_writer *const writers[] = {
        [AG_AS_JSON] = &json,
        [AG_AS_ARROW] = &ag_arrow_writer,
        [AG_AS_NDJSON] = &ndjson,
        [AG_AS_CSV] = &ag_csv_writer,
    };
    return writers[format];
}

void ag_export_begin_shaped(ag_export *export, ag_export_format format, const ag_type *row_type, ag_shape shape)
{
    *export = (ag_export){{.compact = true}, ag_writer_of(format), row_type, shape};
    if (export->writer->begin)
        export->writer->begin(export);
}

void ag_export_begin(ag_export *export, ag_export_format format, const ag_type *row_type)
{
    ag_arena arena = {0};
    ag_export_begin_shaped(export, format, row_type, ag_shape_of(row_type, &arena));
    export->for_shape = arena;
}

bool ag_export_add(ag_export *export, const void *rows, size_t count)
{
    for (size_t done = 0; done < count;) {
        const void *run[AG_EXPORT_RUN];
        size_t length = 0;
        while (length < AG_EXPORT_RUN && done < count)
            run[length++] = (const char *)rows + done++ * export->row_type->size;
        ag_arena_reset(&export->for_run);
        if (!export->writer->add(export, run, length))
            return false;
    }
    return true;
}

void ag_export_end(ag_export *export)
{
    if (export->writer->end)
        export->writer->end(export);
}

void ag_export_free(ag_export *export)
{
    ag_buf_free(&export->json.out);
    ag_arena_free(&export->arena);
    ag_arena_free(&export->for_shape);
    ag_arena_free(&export->for_run);
}
