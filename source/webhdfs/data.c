#include "source/webhdfs/data.h"

#include <inttypes.h>

#include "base/url.h"
#include "source/webhdfs/cluster.h"

/* One operation at a data node. Each try after the first asks the name node for the way again. */
typedef struct {
    ag_hdfs_request request; /* as the name node gets it */
    const char *operation;
    int64_t start; /* An OPEN without a count starts at this offset. */
    ag_buf location;
    int tries;
} data_request;

static bool is_redirect(const ag_client_response *response)
{
    return response->status / 100 == 3 && ag_client_header(response, "Location").len;
}

/* A gateway such as Knox hides a location's query, and with it the range. */
static bool shows_range(ag_str location)
{
    return ag_str_find_nocase(location, AG_STR("op=OPEN"));
}

/* A name node refuses an offset past the length that it knows. Any data node can send any part, though, so the way to
 * the file's start will do. Where there is no such way, *is_past_end is set. */
static bool ask_for_data_node(const data_request *v, ag_str avoided_host, ag_client_response *response,
                              bool *is_past_end, ag_error *err)
{
    ag_buf query = {0};
    ag_buf_printf(&query, "%s%s", v->operation, avoided_host.len ? "&excludedatanodes=" : "");
    ag_url_encode(&query, avoided_host, "");
    size_t without_offset = query.len;
    if (v->start)
        ag_buf_printf(&query, "&offset=%" PRId64, v->start);
    ag_buf_add_char(&query, '\0');
    ag_hdfs_request request = v->request;
    request.query = query.data;
    bool is_answered = ag_hdfs_send(&request, response, err);
    if ((*is_past_end = is_answered && ag_hdfs_has_exception(response, "out of the range"))) {
        query.data[without_offset] = '\0';
        request = (ag_hdfs_request){request.object, .query = query.data, .wants_no_body = true};
        is_answered = ag_hdfs_send(&request, response, err);
        *is_past_end = response->status < 400 && !shows_range(ag_client_header(response, "Location"));
    }
    ag_buf_free(&query);
    return is_answered;
}

static bool take_location(data_request *v, const ag_client_response *response, ag_error *err)
{
    const ag_object *file = v->request.object;
    const ag_hdfs_cluster *cluster = file->service;
    if (!is_redirect(response))
        return ag_hdfs_fail(file, response, err);
    ag_str location = ag_client_header(response, "Location");
    if (!ag_str_starts(location, "https://") && (cluster->nodes.is_secure || !ag_str_starts(location, "http://")))
        return ag_fail(err, AG_IO, "%s: the name node redirects to a place that is not %s", file->subject,
                       cluster->nodes.is_secure ? "HTTPS" : "HTTP");
    v->location.len = 0;
    ag_buf_add_str(&v->location, location);
    return true;
}

/* Another data node is preferred, but there may be none. */
static bool find_other_data_node(data_request *v, ag_error *err)
{
    ag_client_response response = {0};
    bool is_past_end, is_answered = ask_for_data_node(v, ag_url_host(ag_url_authority(ag_buf_str(&v->location))),
                                                      &response, &is_past_end, err);
    if (is_answered && !is_redirect(&response))
        is_answered = ask_for_data_node(v, AG_NO_STR, &response, &is_past_end, err);
    if (is_answered && is_past_end)
        is_answered = ag_fail(err, AG_IO, "%s: it has become shorter", v->request.object->subject);
    bool is_found = is_answered && take_location(v, &response, err);
    ag_client_response_free(&response);
    return is_found;
}

/* The location with this range in place of its own. */
static void add_range(ag_buf *url, ag_str location, int64_t offset, int64_t count)
{
    ag_str query = location, base, parameter;
    if (!shows_range(location) || !ag_str_split(&query, '?', &base)) {
        ag_buf_add_str(url, location);
        return;
    }
    ag_buf_printf(url, "%.*s?", AG_FMT(base));
    while (ag_str_split(&query, '&', &parameter))
        if (!ag_str_starts(parameter, "offset=") && !ag_str_starts(parameter, "length="))
            ag_buf_printf(url, "%.*s&", AG_FMT(parameter));
    ag_buf_printf(url, "offset=%" PRId64, offset);
    if (count)
        ag_buf_printf(url, "&length=%" PRId64, count);
}

static bool prepare(void *context, ag_try *try, ag_error *err)
{
    data_request *v = context;
    if (v->request.count) {
        v->request.offset = try->offset;
        v->request.count = try->count;
    }
    if (v->tries++ && !find_other_data_node(v, err))
        return false;
    if (v->request.method) {
        ag_buf_add_str(&try->url, ag_buf_str(&v->location));
        ag_try_header(try, "Content-Type", "application/octet-stream");
    } else
        add_range(&try->url, ag_buf_str(&v->location), v->request.count ? try->offset : v->start, try->count);
    ag_hdfs_add_password(v->request.object->service, try);
    return true;
}

/* Leaves the last answer, or an empty one for an offset past the end. HttpFS sends a file's bytes itself. */
static bool run(data_request *v, const ag_payload *content, ag_client_response *response, ag_error *err)
{
    const ag_object *file = v->request.object;
    ag_client_request sent = ((const ag_hdfs_cluster *)file->service)->defaults;
    sent.method = v->request.method;
    sent.subject = file->subject;
    sent.payload = content ? *content : (ag_payload){0};
    sent.prepare = prepare;
    sent.is_retryable = ag_hdfs_is_retryable;
    sent.context = v;
    sent.offset = v->request.offset;
    sent.count = v->request.count;
    sent.wants_no_body = v->request.wants_no_body;
    bool is_past_end, is_answered = ask_for_data_node(v, AG_NO_STR, response, &is_past_end, err);
    if (is_answered && !is_past_end && (content || response->status / 100 != 2)) {
        is_answered = take_location(v, response, err) && ag_client_send(&sent, response, err);
        is_past_end = is_answered && !content && ag_hdfs_has_exception(response, "after EOF");
    }
    ag_buf_free(&v->location);
    if (is_answered && is_past_end) {
        response->headers.len = response->body.len = 0;
        return true;
    }
    return is_answered && (response->status / 100 == 2 || ag_hdfs_fail(file, response, err));
}

bool ag_hdfs_read(const ag_object *file, int64_t offset, int64_t count, ag_buf *bytes, ag_error *err)
{
    ag_client_response response = {0};
    bool is_read = run(&(data_request){{file, .offset = offset, .count = count}, "op=OPEN"}, NULL, &response, err);
    if (is_read) {
        ag_buf_free(bytes);
        *bytes = response.body;
        response.body = (ag_buf){0};
    }
    ag_client_response_free(&response);
    return is_read;
}

/* A data node says how much it would send, and is not left to send it. */
bool ag_hdfs_measure(const ag_object *file, int64_t least, int64_t *size, ag_error *err)
{
    ag_client_response response = {0};
    int64_t rest = 0;
    bool is_measured = run(&(data_request){{file, .wants_no_body = true}, "op=OPEN", least}, NULL, &response, err);
    if (!ag_str_to_i64(ag_client_header(&response, "Content-Length"), &rest) || rest < 0 || rest > INT64_MAX - least)
        rest = 0;
    *size = least + rest;
    ag_client_response_free(&response);
    return is_measured;
}

bool ag_hdfs_create(const ag_object *file, const ag_payload *content, ag_error *err)
{
    ag_client_response response = {0};
    bool is_made =
        run(&(data_request){{file, "PUT"}, "op=CREATE&overwrite=true&permission=640"}, content, &response, err);
    ag_client_response_free(&response);
    return is_made;
}
