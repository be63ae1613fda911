#include "source/core/transfer.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/url.h"
#include "source/core/connections.h"

enum {
    DEFAULT_STALL = 20 * 1000,
    DEFAULT_CONNECT = 5 * 1000,
    MAX_HEADER_BYTES = 256 << 10,
    MAX_BODY_BYTES = 64 << 20, /* Ranges are exempt. A page of a listing is the largest other body. */
    RECEIVE_BUFFER = 128 << 10,
};

typedef struct {
    const ag_client_request *request;
    const ag_try *try;
    ag_client_response *response;
    ag_buf *range;
    int64_t sent, received;
    bool has_enough, is_declined;
    ag_error *refusal;
} transfer_state;

static size_t on_header(char *bytes, size_t size, size_t count, void *context)
{
    transfer_state *x = context;
    ag_str line = {bytes, size * count}, version, digits;
    if (ag_str_starts(line, "HTTP/")) { /* An interim response, such as 100 or 401, is discarded. */
        int64_t status = 0;
        ag_str rest = ag_str_trim(line);
        if (ag_str_split(&rest, ' ', &version) && ag_str_split(&rest, ' ', &digits))
            ag_str_to_i64(ag_str_head(digits, 3), &status);
        x->response->status = (int)status;
        x->response->headers.len = x->response->body.len = 0;
    } else if (x->response->headers.len + line.len > MAX_HEADER_BYTES)
        return ag_fail(x->refusal, AG_IO, "the answer has more than %d bytes of headers", MAX_HEADER_BYTES);
    else
        ag_buf_add_str(&x->response->headers, line);
    return line.len;
}

/* A server may ignore Range, and send the object from its start. */
static bool is_at_offset(const transfer_state *x)
{
    if (!x->try->has_range_header)
        return true;
    if (x->response->status != 206)
        return !x->try->offset;
    char expected[40];
    snprintf(expected, sizeof expected, "bytes %" PRId64 "-", x->try->offset);
    return ag_str_starts(ag_client_header(x->response, "Content-Range"), expected);
}

static size_t take_range(transfer_state *x, ag_str bytes)
{
    if (!x->received && !is_at_offset(x))
        return ag_fail(x->refusal, AG_IO, "the server does not send the range that is asked for");
    bytes = ag_str_head(bytes, (size_t)(x->try->count - x->received));
    ag_buf_add_str(x->range, bytes);
    x->received += (int64_t)bytes.len;
    x->has_enough = x->received == x->try->count;
    return bytes.len; /* Taking fewer bytes than arrived ends the transfer. */
}

static size_t on_body(char *bytes, size_t size, size_t count, void *context)
{
    transfer_state *x = context;
    ag_str more = {bytes, size * count};
    bool is_good = x->response->status / 100 == 2;
    if ((x->has_enough = is_good && x->request->wants_no_body))
        return 0;
    if (is_good && x->try->count)
        return take_range(x, more);
    const ag_body_sink *sink = &x->request->sink;
    if (is_good && sink->take) {
        x->received += (int64_t)more.len;
        x->is_declined = !sink->take(sink->context, x->response, more, x->refusal);
        return x->is_declined ? 0 : more.len;
    }
    if (x->response->body.len + more.len > MAX_BODY_BYTES)
        return ag_fail(x->refusal, AG_IO, "the answer is longer than %d MiB", MAX_BODY_BYTES >> 20);
    ag_buf_add_str(&x->response->body, more);
    return more.len;
}

static size_t on_send(char *bytes, size_t size, size_t count, void *context)
{
    transfer_state *x = context;
    const ag_payload *payload = &x->request->payload;
    ssize_t got = (ssize_t)AG_MIN((int64_t)(size * count), payload->size - x->sent);
    if (got && payload->bytes)
        memcpy(bytes, payload->bytes + x->sent, (size_t)got);
    else if (got && (got = pread(payload->fd, bytes, (size_t)got, payload->offset + x->sent)) <= 0) {
        ag_fail(x->refusal, AG_IO, "the file to send cannot be read to its end");
        return CURL_READFUNC_ABORT;
    }
    x->sent += got;
    return (size_t)got;
}

static int on_rewind(void *context, curl_off_t offset, int origin)
{
    ((transfer_state *)context)->sent = offset;
    return origin == SEEK_SET ? CURL_SEEKFUNC_OK : CURL_SEEKFUNC_CANTSEEK;
}

static int on_progress(void *is_cancelled, curl_off_t to_receive, curl_off_t received, curl_off_t to_send,
                       curl_off_t sent)
{
    (void)to_receive, (void)received, (void)to_send, (void)sent;
    return *(const atomic_bool *)is_cancelled;
}

static void set_method(CURL *curl, transfer_state *x)
{
    ag_str method = ag_str_of(x->request->method);
    if (ag_str_is(method, "HEAD"))
        curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
    else
        curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method.ptr);
    if (!ag_str_is(method, "PUT") && !ag_str_is(method, "POST"))
        return;
    curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, (curl_off_t)x->request->payload.size);
    curl_easy_setopt(curl, CURLOPT_READFUNCTION, on_send);
    curl_easy_setopt(curl, CURLOPT_READDATA, x);
    curl_easy_setopt(curl, CURLOPT_SEEKFUNCTION, on_rewind);
    curl_easy_setopt(curl, CURLOPT_SEEKDATA, x);
}

static void set_authorities(CURL *curl, const ag_client_request *request)
{
    const char *file = request->ca_file ? request->ca_file : getenv("SSL_CERT_FILE");
    bool has_file = file && *file;
    struct curl_blob pem = {(void *)request->ca_pem.ptr, request->ca_pem.len, CURL_BLOB_NOCOPY};
    if (pem.len)
        curl_easy_setopt(curl, CURLOPT_CAINFO_BLOB, &pem);
    else if (has_file)
        curl_easy_setopt(curl, CURLOPT_CAINFO, file);
    /* With a directory too, libcurl parses the whole bundle for each connection. */
    if (request->ca_pem.len || has_file || curl_version_info(CURLVERSION_NOW)->cainfo)
        curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
}

static void set_connection(CURL *curl, const ag_client_request *request, const char *url)
{
    long stall = (long)(request->stall_millis ? request->stall_millis : DEFAULT_STALL);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L); /* ".." is a name like any other in a key */
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1); /* Ranges gain from separate sockets. */
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "afterglow");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L); /* Otherwise, ending a transfer waits for its name lookup. */
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS,
                     request->connect_millis ? (long)request->connect_millis : AG_MIN(stall, (long)DEFAULT_CONNECT));
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (stall + 999) / 1000);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)request->timeout_millis);
    if (request->is_cancelled) {
        curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
        curl_easy_setopt(curl, CURLOPT_XFERINFODATA, request->is_cancelled);
        curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    }
    if (request->count > RECEIVE_BUFFER)
        curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, (long)RECEIVE_BUFFER);
    curl_easy_setopt(curl, CURLOPT_PROXY, request->avoids_proxy ? "" : request->proxy.url);
    curl_easy_setopt(curl, CURLOPT_PROXYUSERNAME, request->proxy.user);
    curl_easy_setopt(curl, CURLOPT_PROXYPASSWORD, request->proxy.password);
}

static struct curl_slist *header_list(const ag_try *try)
{
    struct curl_slist *list = curl_slist_append(NULL, "Expect:"); /* This saves a round trip for each upload. */
    for (size_t at = 0; at < try->headers.len; at += strlen(try->headers.data + at) + 1)
        list = curl_slist_append(list, try->headers.data + at);
    return list;
}

static bool is_permanent(CURLcode code)
{
    switch (code) {
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_URL_MALFORMAT:
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_AUTH_ERROR:
    case CURLE_LOGIN_DENIED:
    case CURLE_ABORTED_BY_CALLBACK:
        return true;
    default:
        return false;
    }
}

/* How OpenSSL takes an answer in plain HTTP, before 3.2 and since. */
static bool is_plain_text(CURLcode code, const char *detail)
{
    return code == CURLE_SSL_CONNECT_ERROR &&
           (strstr(detail, "wrong version number") || strstr(detail, "packet length too long"));
}

/* The tests set this variable, so that no default and no setting can lead them to another machine. */
static bool may_connect(const ag_client_request *request, const char *url)
{
    const char *is_confined = getenv("AFTERGLOW_LOOPBACK_ONLY"), *proxy = request->proxy.url;
    return !is_confined || !*is_confined ||
           (ag_url_is_loopback(url) && (!proxy || request->avoids_proxy || ag_url_is_loopback(proxy)));
}

ag_transfer_result ag_transfer(const ag_client_request *request, const ag_try *try, ag_client_response *response,
                               ag_buf *range, ag_error *cause)
{
    char detail[CURL_ERROR_SIZE] = "";
    transfer_state x = {request, try, response, range, .refusal = cause};
    cause->code = AG_OK;
    response->status = 0;
    if (!may_connect(request, try->url.data)) {
        ag_fail(cause, AG_IO, "the address is not on loopback, and AFTERGLOW_LOOPBACK_ONLY is set");
        return AG_TRANSFER_REFUSED;
    }
    CURL *curl = ag_transfer_new(cause);
    if (!curl)
        return AG_TRANSFER_BROKEN;
    struct curl_slist *headers = header_list(try);
    set_connection(curl, request, try->url.data);
    set_authorities(curl, request);
    set_method(curl, &x);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &x);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &x);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail);
    CURLcode code = ag_transfer_run(curl);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    if (cause->code)
        return x.is_declined ? AG_TRANSFER_DECLINED : AG_TRANSFER_REFUSED;
    if (!code || x.has_enough)
        return AG_TRANSFER_ANSWERED;
    if (is_plain_text(code, detail)) {
        ag_fail(cause, AG_IO, "%.*s does not speak TLS: if it is meant not to, name it with http://%s",
                AG_FMT(ag_url_authority(ag_buf_str(&try->url))), request->is_not_storage ? "" : " or webhdfs://");
        return AG_TRANSFER_REFUSED;
    }
    bool may_show_url = strstr(detail, "://") || strchr(detail, '?');
    ag_fail(cause, AG_IO, "%s", *detail && !may_show_url ? detail : curl_easy_strerror(code));
    return is_permanent(code) || (request->sink.take && x.received) ? AG_TRANSFER_REFUSED : AG_TRANSFER_BROKEN;
}
