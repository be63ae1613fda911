/* HTTP requests and responses, as the users of client.h build and read them. */
#pragma once

#include <stdatomic.h>

#include "base/buf.h"
#include "base/error.h"

/* One try of a request, for `prepare` to fill in. */
typedef struct {
    ag_buf url;
    ag_buf headers;        /* Add to them with ag_try_header. */
    int64_t offset, count; /* This is the part of a range that is still missing. */
    bool has_range_header;
} ag_try;

/* False if the value holds a control character, in which case the header is left out. */
bool ag_try_header(ag_try *try, const char *name, const char *format, ...) AG_PRINTF(3);

/* Adds the Range header for the missing bytes, and has the answer checked against it. */
void ag_try_range(ag_try *try);

typedef struct {
    int status;
    ag_buf headers;
    ag_buf body;
} ag_client_response;

/* Absent if there is no such header. */
ag_str ag_client_header(const ag_client_response *response, const char *name);
void ag_client_response_free(ag_client_response *response);

/* Takes the body of a 2xx answer as it comes, on the thread that drives all transfers. False ends the request with that
 * error. A request is not tried again once a part of its answer has been taken. */
typedef struct {
    bool (*take)(void *context, const ag_client_response *response, ag_str bytes, ag_error *err);
    void *context;
} ag_body_sink;

/* What is sent: `size` bytes from memory, or else from an open file at `offset`. */
typedef struct {
    const char *bytes;
    int fd;
    int64_t offset, size;
} ag_payload;

typedef struct {
    const char *method;  /* NULL is GET. PUT and POST send the payload */
    const char *subject; /* begins every message: "cannot list s3://logs". No message shows a URL's query or a header */
    ag_payload payload;

    /* Gives the URL and headers before each try, so that each is signed anew. Without it, `url` is used as it is. */
    bool (*prepare)(void *context, ag_try *try, ag_error *err);
    const char *url;

    /* Whether an answer of 300 or above is worth another try. NULL is ag_status_is_retryable. */
    bool (*is_retryable)(void *context, const ag_client_response *response);
    void *context;

    /* With a count, the request is for that range of an object. If the connection breaks, the bytes that have come are
     * kept and the next try asks for the rest. The body is shorter than `count` only at the object's end. */
    int64_t offset, count;

    int max_tries;           /* 0 means the default. A try that brings new bytes of a range does not count. */
    int max_throttled_tries; /* It takes the place of max_tries after a 429 or 503, unless it is 0. */
    bool is_patient;         /* Only the number of tries ends the request, however long they take. */
    bool wants_no_body;      /* The headers of a 2xx answer are enough. */
    const char *peer;        /* Hosts that stand in for each other share this name, and are out only together. */

    /* For each of these, 0 means the default. */
    int64_t connect_millis; /* The name lookup, the connection and TLS's handshake may take this long together. */
    int64_t stall_millis;   /* A connection may be silent this long. */
    int64_t first_pause_millis, first_throttled_pause_millis, max_pause_millis;

    struct {
        const char *url; /* NULL leaves it to the proxy variables. */
        const char *user, *password;
    } proxy;
    bool avoids_proxy;   /* It overrides that, and the variables. */
    const char *ca_file; /* NULL: SSL_CERT_FILE, or else the system's authorities */
    ag_str ca_pem;       /* These authorities take the place of any file's. */

    ag_body_sink sink;               /* Without one, the body is kept in the response. */
    int64_t timeout_millis;          /* A try may take this long in all. 0 means no limit. */
    const atomic_bool *is_cancelled; /* Once it is true, the request ends within a second or so. It may be NULL. */
    bool is_not_storage;             /* The request is left out of ag_remote_count. */
} ag_client_request;

/* Whether libcurl takes the URL's host for this machine, without asking a name server. */
bool ag_url_is_loopback(const char *url);

/* Whether a bearer token or a secret may go there: nobody on the network can read it. */
bool ag_url_is_private(const char *url);

/* Whether an authority's host ends with a domain, which begins with its dot. */
bool ag_host_is_in(ag_str authority, const char *domain);

bool ag_status_is_retryable(int status); /* 408, 429, and 5xx but for 501 and 505 */

/* Reads "Sun, 06 Nov 1994 08:49:37 GMT" as milliseconds since 1970. */
bool ag_header_date_parse(ag_str text, int64_t *time);

enum { AG_HEADER_DATE_SIZE = 32 };
void ag_header_date_format(char out[AG_HEADER_DATE_SIZE], int64_t time);
