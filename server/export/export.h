/* Rows of any declared type as an Arrow IPC stream, as NDJSON or as CSV, a few at a time. */
#pragma once

#include "server/export/shape.h"

#define AG_EXPORT_FORMAT_VALUES(X) \
    X(AG_AS_JSON, "json")          \
    X(AG_AS_ARROW, "arrow")        \
    X(AG_AS_NDJSON, "ndjson")      \
    X(AG_AS_CSV, "csv")
AG_DECLARE_ENUM(export_format, AG_EXPORT_FORMAT_VALUES);

/* A writer gets up to so many rows at once. Arrow is fastest with that many, since it fills one column at a time. */
enum { AG_EXPORT_RUN = 64 };

typedef struct ag_export ag_export;

typedef struct {
    const char *media_type;
    const char *extension; /* of a file */

    /* JSON has none of these: resources print it themselves. */
    void (*begin)(ag_export *export);
    bool (*add)(ag_export *export, const void *const *rows, size_t count);
    void (*end)(ag_export *export);
} ag_export_writer;

const ag_export_writer *ag_writer_of(ag_export_format format);

struct ag_export {
    ag_json json; /* its `out` has what is ready; the caller may empty that between rows */
    const ag_export_writer *writer;
    const ag_type *row_type;
    ag_shape shape;
    ag_arena arena, for_shape, for_run;
    void *state; /* It belongs to the writer. */
};

/* An export that has begun must be ended, and then freed. */
void ag_export_begin(ag_export *export, ag_export_format format, const ag_type *row_type);
/* The same for rows whose columns no type states. `row_type` gives only their size, so NDJSON cannot be had. */
void ag_export_begin_shaped(ag_export *export, ag_export_format format, const ag_type *row_type, ag_shape shape);
bool ag_export_add(ag_export *export, const void *rows, size_t count); /* false if the format cannot hold so much */
void ag_export_end(ag_export *export);
void ag_export_free(ag_export *export);

extern const ag_export_writer ag_arrow_writer, ag_csv_writer;
