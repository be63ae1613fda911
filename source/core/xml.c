#include "source/core/xml.h"

#include <expat.h>

enum { MAX_DEPTH = 32 };

typedef struct {
    XML_Parser parser;
    ag_arena *arena;
    ag_xml document;
    struct {
        ag_xml *element, *last_child;
    } open[MAX_DEPTH + 1];
    int depth;
    ag_buf text; /* It holds the text since the last tag. */
    bool is_leaf;
    const char *refusal;
} builder;

static ag_xml *add_child(builder *b, const char *prefix, const char *name, const char *text)
{
    ag_xml *child = AG_ARENA_NEW(b->arena, ag_xml, 1), **last = &b->open[b->depth].last_child;
    child->name =
        (*prefix ? ag_arena_printf(b->arena, "%s%s", prefix, name) : ag_arena_str(b->arena, ag_str_of(name))).ptr;
    child->text = text;
    child->line = (int)XML_GetCurrentLineNumber(b->parser);
    *(*last ? &(*last)->next : &b->open[b->depth].element->child) = child;
    *last = child;
    return child;
}

static void refuse(builder *b, const char *why)
{
    b->refusal = why;
    XML_StopParser(b->parser, XML_FALSE);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    builder *b = context;
    if (b->depth == MAX_DEPTH) {
        refuse(b, "it is nested too deeply");
        return;
    }
    ag_xml *element = add_child(b, "", name, "");
    b->open[++b->depth].element = element;
    b->open[b->depth].last_child = NULL;
    for (; *attributes; attributes += 2)
        add_child(b, "@", attributes[0], ag_arena_str(b->arena, ag_str_of(attributes[1])).ptr);
    b->text.len = 0;
    b->is_leaf = true;
}

static void on_text(void *context, const char *text, int length)
{
    ag_buf_add(&((builder *)context)->text, text, (size_t)length);
}

static void on_end(void *context, const char *name)
{
    (void)name;
    builder *b = context;
    if (b->is_leaf)
        b->open[b->depth].element->text = ag_arena_str(b->arena, ag_buf_str(&b->text)).ptr;
    b->is_leaf = false;
    b->depth--;
}

static void on_doctype(void *context, const char *name, const char *system, const char *public, int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    refuse(context, "it has a DOCTYPE");
}

static int on_external_entity(XML_Parser parser, const char *context, const char *base, const char *system,
                              const char *public)
{
    (void)context, (void)base, (void)system, (void)public;
    ((builder *)XML_GetUserData(parser))->refusal = "an entity from another file is not read: use xi:include";
    return XML_STATUS_ERROR;
}

/* Without a path, the text is a service's answer. */
static const ag_xml *parse(ag_str text, const char *path, ag_arena *arena, ag_error *err)
{
    builder b = {XML_ParserCreate(NULL), arena, .open = {{&b.document}}};
    AG_ASSERT(b.parser);
    XML_SetUserData(b.parser, &b);
    XML_SetElementHandler(b.parser, on_start, on_end);
    XML_SetCharacterDataHandler(b.parser, on_text);
    XML_SetExternalEntityRefHandler(b.parser, on_external_entity);
    XML_SetStartDoctypeDeclHandler(b.parser, path ? NULL : on_doctype);
    text = ag_str_head(text, INT32_MAX);
    bool is_parsed = XML_Parse(b.parser, text.ptr, (int)text.len, XML_TRUE) == XML_STATUS_OK;
    const char *cause = b.refusal ? b.refusal : XML_ErrorString(XML_GetErrorCode(b.parser));
    if (!is_parsed && path)
        ag_fail(err, AG_BAD_REQUEST, "%s:%d: the XML cannot be read: %s", path, (int)XML_GetCurrentLineNumber(b.parser),
                cause);
    else if (!is_parsed)
        ag_fail(err, AG_IO, "the answer is not the XML that is due: %s", cause);
    XML_ParserFree(b.parser);
    ag_buf_free(&b.text);
    return is_parsed ? b.document.child : NULL;
}

const ag_xml *ag_xml_parse(ag_str text, ag_arena *arena, ag_error *err)
{
    return parse(ag_str_trim(text), NULL, arena, err); /* A slow answer may begin with spaces that kept it alive. */
}

const ag_xml *ag_xml_parse_file(ag_str content, const char *path, ag_arena *arena, ag_error *err)
{
    return parse(content, path, arena, err);
}

const ag_xml *ag_xml_child(const ag_xml *parent, const char *name)
{
    AG_XML_EACH (child, parent)
        if (!strcmp(child->name, name))
            return child;
    return NULL;
}

const char *ag_xml_text(const ag_xml *parent, const char *name)
{
    const ag_xml *child = ag_xml_child(parent, name);
    return child ? child->text : NULL;
}
