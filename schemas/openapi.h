/* Types as the schemas of an OpenAPI 3.1 document, in YAML. */
#pragma once

#include "schemas/schema.h"

typedef struct {
    ag_json *yaml;                 /* A JSON string is a YAML one too; the rest goes straight into yaml->out. */
    AG_VEC(const ag_type *) named; /* the structs and enums referred to so far */
} ag_openapi;

/* Writes a schema in flow style, on the current line. */
void ag_openapi_schema(ag_openapi *document, const ag_type *type);

/* The keys of an enum's schema, without the braces. */
void ag_openapi_choices(ag_openapi *document, const ag_type *type);

/* Begins the document's components with the definitions of all that was referred to, and frees the list of them. */
void ag_openapi_finish(ag_openapi *document);
