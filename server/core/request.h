/* One request and its reply. A resource reads the request and a store, writes JSON, and never sees the network.
 * lifecycle.h describes the steps that a request goes through. */
#pragma once

#include <stdatomic.h>

#include "catalog/catalog.h"
#include "server/core/caller.h"
#include "server/core/reply_cache.h"
#include "store/reader.h"

#define AG_JSON_MEDIA_TYPE "application/json"
#define AG_TEXT_MEDIA_TYPE "text/plain;charset=utf-8"

#define AG_TOO_LARGE_TO_KEEP "The answer has more than %zu MiB. Ask for less, or use the REST API."

enum { AG_REPLY_PART_SIZE = 200 << 10 }; /* A reply below this size is sent whole, with its length. */

typedef struct ag_request ag_request;
typedef struct ag_route ag_route;
typedef struct ag_scheduler ag_scheduler;

/* What all requests share. */
typedef struct {
    const ag_route *const *routes; /* Each group ends with a zeroed row, and the list of groups with NULL. */
    ag_catalog *catalog;
    const ag_log_links *log_links; /* may be NULL */
    ag_policy policy;
    ag_scheduler *scheduler; /* Without one, every request simply runs to its end. */
} ag_api;

/* How a reply reaches its client: through the HTTP server, or on a command's output. */
typedef struct {
    /* Takes a part of a long reply and leaves the buffer empty. It may wait. False if the client wants no more. */
    bool (*send_part)(ag_request *request, ag_buf *part);

    /* Has a parked request run again. Any thread may call it, even before the last run has returned. It must not block.
     */
    void (*wake)(ag_request *request);

    /* If send_part would wait, this parks the request and returns true. May be NULL. */
    bool (*park_if_sending)(ag_request *request);
} ag_transport;

typedef enum { AG_GET, AG_POST, AG_PUT, AG_OTHER_METHOD } ag_method; /* HEAD is a GET whose body is dropped. */

typedef enum { AG_BODY_MORE, AG_BODY_DONE, AG_BODY_FAILED } ag_body_state;

/* Writes a body in steps after the resource has returned, so that a slow client costs no thread. Each step may run on
 * another thread. By then the store and the listing's view have been released. */
typedef struct {
    ag_body_state (*step)(void *context); /* Adds a little to json.out, or sets the request's err. */
    void (*close)(void *context);         /* Is called once, however the reply ends. */
    void *context;
    ag_body_state state;
} ag_body_writer;

typedef enum { AG_NOT_INTERRUPTED, AG_MUST_WAIT, AG_IS_CACHED, AG_IS_CANCELLED } ag_interruption;

/* What scheduler.c knows of a request. */
typedef struct {
    ag_str key; /* Equal requests have equal keys. It is absent until the reply is known to be cacheable. */
    bool has_slot;

    /* These describe one run of the resource. */
    bool is_running, is_slow, reads_store, is_uncacheable;
    ag_interruption interruption;
    ag_reply_inputs inputs;
    size_t inputs_looked_up; /* The cache was last searched when there were so many inputs. */
    ag_cached_reply *cached;
    int64_t start_micros, last_timed;
} ag_schedule;

struct ag_request {
    const ag_api *api;
    const ag_transport *transport;
    ag_catalog *catalog;
    ag_arena arena; /* Lasts for the request. The reader uses it too. */

    /* The request as it arrived. The texts after `target` may be absent. */
    ag_method method;
    ag_str target; /* "/path?query", still encoded */
    ag_str accept, content_type, body;
    ag_caller caller;

    /* The request after routing. */
    const ag_route *route;
    ag_str app_id, attempt_id;      /* Each is absent if the path has none. */
    ag_str segments[2];             /* The route's {placeholders}, decoded. */
    int64_t ids[2];                 /* The same, where they are numbers. */
    ag_str_map query;               /* The decoded parameters of the query and then of the body, repeats included. */
    struct ag_reply_export *export; /* NULL unless the rows are wanted in another format than JSON. */

    /* What a resource reads. */
    ag_reader reader; /* It has a store if the route's scope is AG_SCOPE_STORE. */
    void *kept;       /* A resource that waits for a lease may leave something here, in the arena, for its next run. */
    int64_t clock;    /* Unfinished work is timed up to here: now if the log still grows, or else its last event. */

    /* The reply. Its status, type and names do not change once a part has been sent. */
    ag_json json; /* A reply that is not JSON goes straight into json.out. */
    ag_buf *rows; /* During an export, this is the body, and the JSON around the rows is dropped. */
    int status;
    const char *media_type;
    ag_str download_name;  /* Is present if the reply is a file to save that is compressed already. */
    ag_str suggested_name; /* The same, for a file that is not compressed. */
    ag_str notice; /* Is present if the reply leaves something out that its body cannot say. It is our own text. */
    bool varies_by_accept;
    ag_body_writer writer; /* Is set if the body is still to be written. */
    ag_str forward;        /* Is present if the reply is to be that of another target. */
    ag_error err;          /* A resource that returns false has set it. The message becomes the body. */
    int refusal;           /* The status that was given to ag_refuse. */

    /* For access.c. */
    ag_str real_user; /* Is present if doAs has replaced the caller. */
    bool is_admin;
    const void *held_view;

    /* For lifecycle.c and leases.c. */
    ag_lease lease; /* The lease on the application in the path. */
    struct ag_extra_lease *extra_leases;
    atomic_int awaited_leases;
    size_t max_kept_bytes; /* Unless it is 0, the reply is not sent but kept, for ag_request_ask_within. */
    bool has_awaited_listing, has_lease, is_store_damaged, has_retried, has_sent, is_unwanted;

    ag_schedule schedule;
    atomic_bool is_cancelled;
};

const char *ag_method_name(ag_method method);

/* Like ag_fail on request->err, for a refusal that only HTTP has a name for, such as 403 or 415. A 503 given this way
 * is permanent, and gets no Retry-After. */
bool ag_refuse(ag_request *request, int status, const char *format, ...) AG_PRINTF(3);

/* These record what the reply is computed from, for the cache. The first returns false if there is no need. */
bool ag_reply_tracks_inputs(const ag_request *request);
void ag_reply_add_input(ag_request *request, uint64_t hash);
void ag_reply_add_store(ag_request *request, const ag_lease *lease);

/* A long reply calls this between its items: it sends what has piled up, and waits if the client is slow.
 * False means stop, because the client has gone, the store has failed or the request is interrupted. */
bool ag_reply_flush(ag_request *request);
