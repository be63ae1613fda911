/* The XML that object stores answer with, and that of Hadoop's settings, as a tree. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct ag_xml ag_xml;
struct ag_xml {
    const char *name;     /* An attribute is a child, with '@' before its name. */
    const char *text;     /* "" if it holds other elements */
    ag_xml *child, *next; /* its first child, and its next sibling */
    int line;
};

/* The root element, in the arena. NULL, with AG_IO, for ill-formed text, a DOCTYPE, or nesting past 32 levels. */
const ag_xml *ag_xml_parse(ag_str text, ag_arena *arena, ag_error *err);

/* The same for a file's content, which may define entities. It fails with AG_BAD_REQUEST, and names the line. */
const ag_xml *ag_xml_parse_file(ag_str content, const char *path, ag_arena *arena, ag_error *err);

/* The first child of a name, and its text. Both accept NULL, and give NULL if there is none. */
const ag_xml *ag_xml_child(const ag_xml *parent, const char *name);
const char *ag_xml_text(const ag_xml *parent, const char *name);

#define AG_XML_EACH(element, parent) \
    for (const ag_xml *element = (parent) ? (parent)->child : NULL; element; element = element->next)
