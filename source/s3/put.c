/* A large object goes up in parts, which S3 joins in one step. */

#include "source/core/xml.h"
#include "source/s3/call.h"

enum { MAX_PARTS = 10000 };

/* In the arena; NULL on failure. */
static const char *begin(const ag_object *file, ag_arena *arena, ag_error *err)
{
    ag_client_response response = {0};
    const char *id = NULL;
    if (ag_s3_send(file, &(ag_s3_call){"POST", AG_STR("uploads="), .creates_object = true}, &response, err) &&
        !(id = ag_xml_text(ag_xml_parse(ag_buf_str(&response.body), arena, err), "UploadId")))
        ag_fail(err, AG_IO, "%s: the answer has no UploadId", file->subject);
    ag_client_response_free(&response);
    return id;
}

static bool put_part(const ag_object *file, const char *id, int number, ag_payload part, ag_buf *manifest,
                     ag_error *err)
{
    ag_buf query = {0};
    ag_buf_printf(&query, "partNumber=%d", number);
    ag_s3_add_parameter(&query, "uploadId", ag_str_of(id));
    ag_client_response response = {0};
    ag_source_entry sent = {0};
    bool is_sent = ag_s3_send(file, &(ag_s3_call){"PUT", ag_buf_str(&query), .payload = part}, &response, err);
    if (is_sent && (!ag_entry_set_etag(&sent, ag_client_header(&response, "ETag")) || strpbrk(sent.etag, "<&")))
        is_sent = ag_fail(err, AG_IO, "%s: a part has no usable ETag", file->subject);
    ag_buf_printf(manifest, "<Part><PartNumber>%d</PartNumber><ETag>\"%s\"</ETag></Part>", number, sent.etag);
    ag_client_response_free(&response);
    ag_buf_free(&query);
    return is_sent;
}

static bool send_call(const ag_object *file, const ag_s3_call *call, ag_error *err)
{
    ag_client_response response = {0};
    bool is_sent = ag_s3_send(file, call, &response, err);
    ag_client_response_free(&response);
    return is_sent;
}

static bool put_parts(const ag_object *file, const char *id, const ag_payload *content, int64_t part_size,
                      ag_error *err)
{
    ag_buf manifest = {0}, query = {0};
    ag_buf_printf(&manifest, "<CompleteMultipartUpload>");
    bool is_sent = true;
    for (int64_t at = 0; is_sent && at < content->size; at += part_size) {
        ag_payload part = {content->bytes ? content->bytes + at : NULL, content->fd, content->offset + at,
                           AG_MIN(part_size, content->size - at)};
        is_sent = put_part(file, id, (int)(at / part_size) + 1, part, &manifest, err);
    }
    ag_buf_printf(&manifest, "</CompleteMultipartUpload>");
    ag_s3_add_parameter(&query, "uploadId", ag_str_of(id));
    ag_s3_call complete = {"POST", ag_buf_str(&query), .payload = {manifest.data, .size = (int64_t)manifest.len}};
    is_sent = is_sent && send_call(file, &complete, err);
    if (!is_sent) /* parts that are left cost money */
        send_call(file, &(ag_s3_call){"DELETE", ag_buf_str(&query)}, &(ag_error){0});
    ag_buf_free(&manifest);
    ag_buf_free(&query);
    return is_sent;
}

bool ag_s3_put(const ag_object *file, const ag_payload *content, ag_error *err)
{
    const ag_s3_settings *settings = ag_bucket_settings(file->service);
    if (settings->encryption.unsupported)
        return ag_fail(
            err, AG_IO,
            "%s: fs.s3a.encryption.algorithm asks for %s, and only AES256, SSE-KMS and DSSE-KMS are supported",
            file->subject, settings->encryption.unsupported);
    int64_t part_size = AG_MAX(settings->part_size, content->size / MAX_PARTS + 1);
    if (content->size <= part_size)
        return send_call(file, &(ag_s3_call){"PUT", .payload = *content, .creates_object = true}, err);
    ag_arena arena = {0};
    const char *id = begin(file, &arena, err);
    bool is_sent = id && put_parts(file, id, content, part_size, err);
    ag_arena_free(&arena);
    return is_sent;
}
