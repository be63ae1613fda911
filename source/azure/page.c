#include "source/azure/page.h"

#include "base/clock.h"
#include "base/url.h"
#include "source/core/backend.h"
#include "source/core/xml.h"

bool ag_azure_describe(ag_str size, ag_str modified, ag_str etag, ag_source_entry *entry)
{
    int64_t time;
    if (!ag_str_to_i64(size, &entry->size) || entry->size < 0 || !ag_header_date_parse(modified, &time) ||
        time > INT64_MAX / AG_NANOS_PER_MILLI)
        return false;
    entry->modified = time * AG_NANOS_PER_MILLI;
    return ag_entry_set_etag(entry, etag);
}

static bool is_true(const char *text)
{
    return ag_str_is_nocase(ag_str_of(text), "true");
}

/* One with a character that XML cannot hold comes percent-encoded. */
static const char *name_of(const ag_xml *item, ag_arena *arena)
{
    const ag_xml *name = ag_xml_child(item, "Name");
    if (!name || !is_true(ag_xml_text(name, "@Encoded")))
        return name ? name->text : NULL;
    ag_buf decoded = {0};
    bool is_decoded = ag_url_decode(&decoded, ag_str_of(name->text), false);
    const char *text = is_decoded ? ag_arena_str(arena, ag_buf_str(&decoded)).ptr : NULL;
    ag_buf_free(&decoded);
    return text;
}

/* ADLS, and Hadoop on an account without it, keep a directory as an empty blob. */
static bool is_directory_blob(const ag_xml *blob)
{
    bool is_directory =
        ag_str_is(ag_str_of(ag_xml_text(ag_xml_child(blob, "Properties"), "ResourceType")), "directory");
    AG_XML_EACH (pair, ag_xml_child(blob, "Metadata"))
        is_directory |= ag_str_is_nocase(ag_str_of(pair->name), "hdi_isfolder") && is_true(pair->text);
    return is_directory;
}

static bool read_item(const ag_xml *item, ag_arena *arena, ag_source_entry *entry)
{
    const ag_xml *properties = ag_xml_child(item, "Properties");
    *entry = (ag_source_entry){.name = name_of(item, arena),
                               .is_directory = !strcmp(item->name, "BlobPrefix") || is_directory_blob(item)};
    if (!entry->name || entry->is_directory)
        return entry->name;
    return ag_azure_describe(ag_str_of(ag_xml_text(properties, "Content-Length")),
                             ag_str_of(ag_xml_text(properties, "Last-Modified")),
                             ag_str_of(ag_xml_text(properties, "Etag")), entry);
}

bool ag_azure_page_parse(ag_str text, ag_arena *arena, ag_azure_page *page, ag_error *err)
{
    const ag_xml *root = ag_xml_parse(text, arena, err);
    if (!root)
        return false;
    const ag_xml *blobs = ag_xml_child(root, "Blobs");
    if (strcmp(root->name, "EnumerationResults") != 0 || !blobs)
        return ag_fail(err, AG_IO, "the answer is no listing of blobs");
    const char *marker = ag_xml_text(root, "NextMarker");
    *page = (ag_azure_page){.marker = marker && *marker ? marker : NULL};
    AG_XML_EACH (item, blobs) {
        ag_source_entry entry;
        if (strcmp(item->name, "Blob") != 0 && strcmp(item->name, "BlobPrefix") != 0)
            continue;
        if (!read_item(item, arena, &entry))
            return ag_fail(err, AG_IO, "the listing has a blob without a name, size or time");
        AG_APPEND(arena, *page, entry);
    }
    return true;
}
