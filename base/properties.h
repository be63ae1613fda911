/* Named settings, as Java reads them from a .properties file and from -D options. Zeroed is empty. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* All three are UTF-8, and end with a NUL. */
typedef struct {
    const char *key, *value;
    const char *origin;    /* Messages show it: "conf/spark-defaults.conf:12", or a variable's name. */
    _Atomic bool was_read; /* Whoever looks properties up may note here that this one was used. */
} ag_property;

/* The properties are in the order in which they were read, repeats included. */
typedef struct {
    ag_property *items;
    size_t count;
} ag_properties;

/* Both find the last property with that key, or return NULL. `properties` may be NULL. */
const ag_property *ag_property_find(const ag_properties *properties, const char *key);
const char *ag_property_value(const ag_properties *properties, const char *key);

/* Appends the properties in a file's content. Like Spark, it reads only UTF-8. */
bool ag_properties_parse(ag_str content, const char *file, ag_arena *arena, ag_properties *properties, ag_error *err);

/* Appends the -Dkey=value among a JVM's options, which are quoted as in a shell. */
bool ag_properties_parse_options(ag_str options, const char *origin, ag_arena *arena, ag_properties *properties,
                                 ag_error *err);

/* Appends one "key=value". Without the sign, the value is empty. */
void ag_properties_add(ag_str assignment, const char *origin, ag_arena *arena, ag_properties *properties);
