/* What S3 and the issuers of its keys answer, and AWS's shared files. */
#include "base/url.h"
#include "source/core/xml.h"
#include "source/s3/answers.h"
#include "source/s3/issuers.h"
#include "source/s3/profile.h"
#include "source/tree.h"
#include "tests/fuzz/support.h"

static bool list_page(const ag_object *directory, const char *deep_prefix, ag_source_visit *visit, void *context,
                      ag_error *err)
{
    (void)deep_prefix, (void)err;
    AG_EACH (entry, *(const ag_s3_page *)directory->service)
        visit(entry, context);
    return true;
}

static void check_entry(const ag_source_entry *entry, void *context)
{
    AG_ASSERT(*entry->name && !strchr(entry->name, '/') && entry->size >= 0);
    AG_ASSERT(entry->is_directory == (entry->children.count > 0));
    AG_EACH (child, entry->children)
        check_entry(child, context);
}

static void parse_headers(ag_str input)
{
    ag_client_response response = {0};
    ag_buf_add_str(&response.headers, input);
    ag_entry_set_etag(&(ag_source_entry){0}, ag_client_header(&response, "ETag"));
    ag_header_date_parse(ag_client_header(&response, "Date"), &(int64_t){0});
    ag_client_response_free(&response);
}

static void encode_and_decode(ag_str input)
{
    ag_buf encoded = {0}, decoded = {0};
    ag_url_encode(&encoded, input, "/");
    if (ag_url_decode(&decoded, ag_buf_str(&encoded), true))
        AG_ASSERT(ag_str_eq(ag_buf_str(&decoded), input));
    ag_url_decode(&decoded, input, true);
    ag_buf_free(&encoded);
    ag_buf_free(&decoded);
}

void fuzz(ag_str input, ag_arena *arena)
{
    ag_error err;
    ag_s3_page page;
    if (ag_s3_page_parse(input, arena, &page, &err))
        ag_list_as_tree(&(ag_backend){.list = list_page}, &(ag_object){&page}, "", check_entry, NULL, &err);
    ag_s3_error fault = ag_s3_error_parse(input, arena);
    AG_ASSERT(!strstr(ag_s3_error_text(&fault, 403, &AG_STR("secret"), 1, arena), "secret"));
    ag_keys_parse_xml(input, arena, &(ag_credentials){0});
    ag_keys_parse_json(input, arena, &(ag_credentials){0});
    ag_token_parse(input, arena, &(ag_credentials){0});
    ag_s3_old_page_parse(input, arena, &page, &err);
    ag_xml_parse_file(input, "core-site.xml", arena, &err);
    ag_profile profile = {"default", .credentials = input};
    AG_ASSERT(!ag_profile_value(&profile, "region", arena) || ag_profile_exists(&profile));
    ag_is_container_url(ag_arena_printf(arena, "%.*s", AG_FMT(input)).ptr);
    parse_headers(input);
    encode_and_decode(input);
}
