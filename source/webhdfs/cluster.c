#include "source/webhdfs/cluster.h"

#include <inttypes.h>

#include "base/url.h"
#include "source/webhdfs/answers.h"
#include "source/webhdfs/kerberos.h"
#include "source/webhdfs/trust_store.h"

enum {
    MAX_MESSAGE = 400,
    CONNECT_MILLIS = 30 * 1000,
    FAILOVER_CONNECT_MILLIS = 10 * 1000, /* The other name node may be waiting. */
    FAILOVER_TRIES = 16,                 /* This and the longest pause are Hadoop's. */
    MAX_FAILOVER_PAUSE = 15 * 1000,
    CANCEL_MILLIS = 2000,
};

static bool read_limits(ag_hdfs_cluster *cluster, const char *authority, ag_error *err)
{
    static const ag_limit_names timeouts = {.connect_timeout = "dfs.webhdfs.socket.connect-timeout",
                                            .read_timeout = "dfs.webhdfs.socket.read-timeout"};
    static const ag_limit_names failover = {
        .retries = "dfs.http.client.failover.max.attempts dfs.client.failover.max.attempts",
        .first_pause = "dfs.http.client.failover.sleep.base.millis dfs.client.failover.sleep.base.millis",
        .max_pause = "dfs.http.client.failover.sleep.max.millis dfs.client.failover.sleep.max.millis"};
    bool has_standby = cluster->nodes.count > 1;
    cluster->defaults.connect_millis = has_standby ? FAILOVER_CONNECT_MILLIS : CONNECT_MILLIS;
    if (!ag_limits_read(&timeouts, NULL, NULL, &cluster->defaults, err))
        return false;
    ag_client_request *named = &cluster->name_node_defaults;
    *named = cluster->defaults;
    if (!has_standby)
        return true;
    named->peer = authority;
    named->max_tries = FAILOVER_TRIES;
    named->max_pause_millis = MAX_FAILOVER_PAUSE;
    named->is_patient = true;
    return ag_limits_read(&failover, NULL, NULL, named, err);
}

ag_hdfs_cluster *ag_hdfs_cluster_new(const char *scheme, const char *authority, ag_error *err)
{
    ag_hdfs_cluster *cluster = AG_NEW(ag_hdfs_cluster);
    *cluster = (ag_hdfs_cluster){.token_lock = PTHREAD_MUTEX_INITIALIZER, .files_lock = PTHREAD_MUTEX_INITIALIZER};
    cluster->user = ag_hdfs_user(&cluster->arena);
    if (ag_name_nodes_find(scheme, authority, &cluster->arena, &cluster->nodes, err) &&
        (!cluster->nodes.is_secure || ag_hadoop_trust_store_read(&cluster->arena, &cluster->defaults.ca_pem, err)) &&
        read_limits(cluster, authority, err))
        return cluster;
    ag_arena_free(&cluster->arena);
    free(cluster);
    return NULL;
}

ag_storage_description ag_hdfs_describe(void *service, ag_arena *arena)
{
    const ag_hdfs_cluster *cluster = service;
    const char *name = cluster->wants_kerberos ? ag_kerberos_principal(arena, &(ag_error){0}) : cluster->user;
    const char *identity =
        name ? ag_arena_printf(arena, "the %s %s", cluster->wants_kerberos ? "principal" : "user", name).ptr : NULL;
    return (ag_storage_description){cluster->nodes.items[cluster->active],
                                    cluster->nodes.basic_credentials ? "the gateway's password" : identity,
                                    "membership of the logs' group, or an ACL that lets it read them"};
}

void ag_hdfs_add_password(const ag_hdfs_cluster *cluster, ag_try *try)
{
    ag_str gateway = ag_str_of(cluster->nodes.items[0]), url = ag_buf_str(&try->url);
    if (cluster->nodes.basic_credentials && ag_str_starts(url, gateway.ptr) &&
        ag_str_starts(ag_str_from(url, gateway.len), "/"))
        ag_try_header(try, "Authorization", "Basic %s", cluster->nodes.basic_credentials);
}

bool ag_hdfs_has_exception(const ag_client_response *response, const char *text)
{
    return response->status >= 400 && ag_str_find(ag_buf_str(&response->body), ag_str_of(text));
}

bool ag_hdfs_is_retryable(void *context, const ag_client_response *response)
{
    (void)context;
    static const char *const retryable[] = {"StandbyException", "RetriableException", "SafeModeException",
                                            "ObserverRetryOnActiveException"};
    bool is_retryable = ag_status_is_retryable(response->status);
    for (size_t i = 0; i < AG_COUNT(retryable); i++)
        is_retryable |= ag_hdfs_has_exception(response, retryable[i]);
    return is_retryable;
}

/* One request on its way round the name nodes. */
typedef struct {
    const ag_hdfs_request *request;
    const char *token;
    size_t first_node, tries;
    bool negotiates;
} call;

static bool prepare(void *context, ag_try *try, ag_error *err)
{
    (void)err;
    call *c = context;
    const ag_hdfs_cluster *cluster = c->request->object->service;
    ag_buf_printf(&try->url, "%s/webhdfs/v1/",
                  cluster->nodes.items[(c->first_node + c->tries++) % cluster->nodes.count]);
    ag_url_encode(&try->url, ag_str_of(c->request->object->key), "/");
    ag_buf_printf(&try->url, "?%s", c->request->query);
    if (c->request->count)
        ag_buf_printf(&try->url, "&offset=%" PRId64 "&length=%" PRId64, try->offset, try->count);
    if (c->token)
        ag_buf_printf(&try->url, "&delegation=%s", c->token);
    else if (cluster->user && !cluster->wants_kerberos && !cluster->nodes.basic_credentials) {
        ag_buf_printf(&try->url, "&user.name=");
        ag_url_encode(&try->url, ag_str_of(cluster->user), "");
    }
    ag_hdfs_add_password(cluster, try);
    ag_arena arena = {0}; /* Without a ticket the request goes all the same, and its refusal is explained. */
    const char *proof = c->negotiates ? ag_kerberos_token(ag_buf_str(&try->url), &arena, &(ag_error){0}) : NULL;
    if (proof)
        ag_try_header(try, "Authorization", "Negotiate %s", proof);
    ag_arena_free(&arena);
    return true;
}

/* Each try goes to the next name node. The client gives up early on a host that has been silent, so the others are
 * asked here. */
static bool send_round(const ag_hdfs_request *request, const char *token, bool negotiates, ag_client_response *response,
                       ag_error *err)
{
    ag_hdfs_cluster *cluster = request->object->service;
    call c = {request, token, cluster->active, .negotiates = negotiates};
    ag_client_request sent = cluster->name_node_defaults;
    sent.method = request->method;
    sent.subject = request->object->subject;
    sent.prepare = prepare;
    sent.is_retryable = ag_hdfs_is_retryable;
    sent.context = &c;
    sent.offset = request->offset;
    sent.count = request->count;
    sent.wants_no_body = request->wants_no_body;
    bool is_answered, is_active;
    do {
        is_answered = ag_client_send(&sent, response, err);
        is_active = is_answered && !ag_hdfs_is_retryable(NULL, response);
    } while (!is_active && c.tries < cluster->nodes.count);
    if (is_active)
        cluster->active = (c.first_node + c.tries - 1) % cluster->nodes.count;
    return is_answered;
}

static bool asks_for_kerberos(const ag_client_response *response)
{
    return response->status == 401 && ag_str_contains_nocase(ag_buf_str(&response->headers), AG_STR(": Negotiate"));
}

static char *get_token(const ag_object *object)
{
    ag_object root = {object->service, "", object->subject};
    ag_client_response response = {0};
    ag_arena arena = {0};
    ag_buf encoded = {0};
    ag_error ignored; /* the request that follows meets it too */
    if (send_round(&(ag_hdfs_request){&root, .query = "op=GETDELEGATIONTOKEN"}, NULL, true, &response, &ignored))
        ag_url_encode(&encoded, ag_hdfs_token_parse(ag_buf_str(&response.body), &arena), "");
    char *token = encoded.len ? ag_format("%.*s", (int)encoded.len, encoded.data) : NULL;
    ag_buf_free(&encoded);
    ag_arena_free(&arena);
    ag_client_response_free(&response);
    return token;
}

/* A copy of the token, or NULL. If it is still that of *turn, and `renews`, a new one is asked for first. */
static char *current_token(const ag_object *object, uint64_t *generation, bool renews)
{
    ag_hdfs_cluster *cluster = object->service;
    pthread_mutex_lock(&cluster->token_lock);
    if (renews && cluster->token_generation == *generation) {
        free(cluster->token);
        cluster->token = get_token(object);
        cluster->token_generation++;
    }
    *generation = cluster->token_generation;
    char *token = cluster->token ? ag_strdup(cluster->token) : NULL;
    pthread_mutex_unlock(&cluster->token_lock);
    return token;
}

/* Kerberos is used to get a delegation token, as Hadoop's own client does: without one, the name node would issue and
 * journal a token for every range that is read. */
bool ag_hdfs_send(const ag_hdfs_request *request, ag_client_response *response, ag_error *err)
{
    ag_hdfs_cluster *cluster = request->object->service;
    uint64_t generation = 0;
    char *token = current_token(request->object, &generation, false);
    bool is_answered = send_round(request, token, cluster->wants_kerberos && !token, response, err);
    if (is_answered && (asks_for_kerberos(response) || (token && ag_hdfs_has_exception(response, "InvalidToken")))) {
        cluster->wants_kerberos = true;
        free(token);
        token = current_token(request->object, &generation, true);
        is_answered = send_round(request, token, true, response, err);
        cluster->awaits_ticket = !token && (!is_answered || response->status >= 400);
    } else if (is_answered && response->status < 400 && atomic_exchange(&cluster->awaits_ticket, false))
        free(current_token(request->object, &generation, true));
    free(token);
    return is_answered;
}

/* A name node keeps a token for a day otherwise, and each command would leave one. */
void ag_hdfs_cancel_token(void *service)
{
    ag_hdfs_cluster *cluster = service;
    if (!cluster->token)
        return;
    char *query = ag_format("op=CANCELDELEGATIONTOKEN&token=%s", cluster->token);
    cluster->name_node_defaults.max_tries = cluster->name_node_defaults.max_throttled_tries = 1;
    cluster->name_node_defaults.timeout_millis = CANCEL_MILLIS;
    ag_client_response response = {0};
    send_round(&(ag_hdfs_request){&(ag_object){cluster, "", "cannot cancel the token"}, "PUT", query}, NULL, true,
               &response, &(ag_error){0});
    ag_client_response_free(&response);
    free(query);
}

static const char *why_no_ticket(const ag_hdfs_cluster *cluster, ag_arena *arena)
{
    ag_error cause;
    if (!ag_kerberos_principal(arena, &cause) ||
        !ag_kerberos_token(ag_str_of(cluster->nodes.items[cluster->active]), arena, &cause))
        return ag_arena_printf(arena, "%s", cause.message).ptr;
    return "it refuses the one that there is";
}

/* The first line, up to anything that could be a token. */
static ag_str shown_part(ag_str message)
{
    message = ag_str_cut(ag_str_first_line(message), MAX_MESSAGE);
    const char *secret = ag_str_find_nocase(message, AG_STR("delegation="));
    return secret ? ag_str_head(message, (size_t)(secret - message.ptr)) : message;
}

bool ag_hdfs_fail(const ag_object *object, const ag_client_response *response, ag_error *err)
{
    const ag_hdfs_cluster *cluster = object->service;
    const char *subject = object->subject;
    ag_arena arena = {0};
    ag_hdfs_exception thrown = ag_hdfs_exception_parse(ag_buf_str(&response->body), &arena);
    if (response->status == 404 && ag_str_is(thrown.name, "FileNotFoundException"))
        ag_fail(err, AG_NOT_FOUND, "%s: there is no such file or directory", subject);
    else if (ag_str_is(thrown.name, "StandbyException"))
        ag_fail(err, AG_IO, "%s: %s", subject,
                cluster->nodes.count > 1 ? "no name node is active: those that answer are standbys"
                                         : "the name node is a standby: name the active one, or their name service");
    else if (ag_str_contains_nocase(thrown.name, AG_STR("InvalidToken")))
        ag_fail(err, AG_IO, "%s: the delegation token is refused (%d)", subject, response->status);
    else if (thrown.name.len)
        ag_fail(err, AG_IO, "%s: %.*s: %.*s (%d)", subject, AG_FMT(shown_part(thrown.name)),
                AG_FMT(shown_part(thrown.message)), response->status);
    else if (ag_hdfs_has_exception(response, "Clock skew"))
        ag_fail(err, AG_IO, "%s: this machine's clock differs from the name node's by more than Kerberos allows",
                subject);
    else if (cluster->wants_kerberos && (response->status == 401 || response->status == 403))
        ag_fail(err, AG_IO,
                "%s: the name node wants Kerberos, and there is no ticket that it accepts (%s): run kinit, or "
                "give a keytab (%d)",
                subject, why_no_ticket(cluster, &arena), response->status);
    else if (response->status == 401)
        ag_fail(err, AG_IO, "%s: %s (401)", subject,
                cluster->nodes.basic_credentials ? "the gateway refuses the user or the password"
                                                 : "the name node refuses the user: set HADOOP_USER_NAME");
    else
        ag_fail(err, AG_IO, "%s: the status is %d%s", subject, response->status,
                ag_status_is_retryable(response->status) ? "" : ", and the answer is not that of WebHDFS");
    err->is_denied = ag_str_is(thrown.name, "AccessControlException");
    ag_arena_free(&arena);
    return false;
}
