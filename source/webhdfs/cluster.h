/* An HDFS cluster's name nodes: which of them is active, who we are to them, and what their refusals mean.
 * Any thread may call these. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/arena.h"
#include "base/map.h"
#include "source/core/backend.h"
#include "source/webhdfs/addresses.h"

typedef struct {
    ag_name_nodes nodes;
    ag_client_request defaults;           /* A request to a data node starts as a copy of this. */
    ag_client_request name_node_defaults; /* This one also outlasts a failover. */
    const char *user;
    ag_arena arena;

    atomic_size_t active;
    atomic_bool lacks_batches; /* It is older than Hadoop 2.8. */
    atomic_bool wants_kerberos;
    atomic_bool awaits_ticket; /* The last request for a token was refused. */

    pthread_mutex_t token_lock;
    char *token;               /* a delegation token, encoded for a query */
    uint64_t token_generation; /* It counts the requests for a token. */

    pthread_mutex_t files_lock;
    ag_map open_files; /* Only open_files.c uses it. */
} ag_hdfs_cluster;

/* The authority is HOST[:PORT], or a name service of Hadoop's settings. NULL on failure. */
ag_hdfs_cluster *ag_hdfs_cluster_new(const char *scheme, const char *authority, ag_error *err);

ag_storage_description ag_hdfs_describe(void *service, ag_arena *arena);
void ag_hdfs_cancel_token(void *service);

/* Adds a gateway's password to a try, if its URL is at that gateway. */
void ag_hdfs_add_password(const ag_hdfs_cluster *cluster, ag_try *try);

typedef struct {
    const ag_object *object;
    const char *method;    /* NULL is GET */
    const char *query;     /* "op=...", encoded */
    int64_t offset, count; /* with a count, they are added to the query */
    bool wants_no_body;
} ag_hdfs_request;

/* Asks the active name node, as ag_client_send does. It follows no redirect. */
bool ag_hdfs_send(const ag_hdfs_request *request, ag_client_response *response, ag_error *err);

/* For ag_client_request: a standby or starting name node answers 403. */
bool ag_hdfs_is_retryable(void *context, const ag_client_response *response);

/* Whether the answer is a refusal that has this in its exception's name or message. */
bool ag_hdfs_has_exception(const ag_client_response *response, const char *text);

/* Words an answer that is not the one expected, and returns false. */
bool ag_hdfs_fail(const ag_object *object, const ag_client_response *response, ag_error *err);
