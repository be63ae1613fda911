#include "source/webhdfs/cluster.h"

#include <inttypes.h>
#include <pwd.h>
#include <unistd.h>

#include "base/url.h"
#include "source/webhdfs/answers.h"

enum { HTTP_PORT = 9870, HTTPS_PORT = 9871, MAX_MESSAGE = 400 };

static bool add_node(ag_hdfs_cluster *cluster, ag_str address)
{
    if (!ag_name_has_only(address, "-._:[]"))
        return false;
    bool has_port = memchr(address.ptr, ':', address.len) && !ag_str_ends(address, "]");
    ag_str node = ag_arena_printf(&cluster->arena, "http%s://%.*s", cluster->is_secure ? "s" : "", AG_FMT(address));
    if (!has_port)
        node = ag_arena_printf(&cluster->arena, "%s:%d", node.ptr, cluster->is_secure ? HTTPS_PORT : HTTP_PORT);
    AG_APPEND(&cluster->arena, cluster->nodes, node.ptr);
    return true;
}

static bool find_nodes(ag_hdfs_cluster *cluster, const char *authority, ag_error *err)
{
    ag_str ids = ag_str_of(ag_hadoop_setting("dfs.ha.namenodes.%s", authority)), id;
    if (!ids.ptr)
        return add_node(cluster, ag_str_of(authority)) ||
               ag_fail(err, AG_BAD_REQUEST,
                       "a WebHDFS location begins with a name node's HOST:PORT, or a name service");
    while (ag_str_split(&ids, ',', &id)) {
        ag_str name = ag_arena_printf(&cluster->arena, "dfs.namenode.http%s-address.%s.%.*s",
                                      cluster->is_secure ? "s" : "", authority, AG_FMT(ag_str_trim(id)));
        const char *address = ag_hadoop_setting("%s", name.ptr);
        if (!address || !add_node(cluster, ag_str_trim(ag_str_of(address))))
            return ag_fail(err, AG_BAD_REQUEST, "the name service %s needs %s, as HOST:PORT", authority, name.ptr);
    }
    return true;
}

static const char *find_user(ag_arena *arena)
{
    const char *name = ag_getenv("HADOOP_USER_NAME");
    struct passwd entry, *found = NULL;
    char texts[4096];
    if (!name && !getpwuid_r(getuid(), &entry, texts, sizeof texts, &found) && found)
        name = found->pw_name;
    return ag_arena_str(arena, ag_str_of(name)).ptr;
}

ag_hdfs_cluster *ag_hdfs_cluster_new(bool is_secure, const char *authority, ag_error *err)
{
    ag_hdfs_cluster *cluster = AG_NEW(ag_hdfs_cluster);
    *cluster = (ag_hdfs_cluster){
        .is_secure = is_secure, .token_lock = PTHREAD_MUTEX_INITIALIZER, .files_lock = PTHREAD_MUTEX_INITIALIZER};
    cluster->user = find_user(&cluster->arena);
    if (find_nodes(cluster, authority, err))
        return cluster;
    ag_arena_free(&cluster->arena);
    free(cluster);
    return NULL;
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
    else if (cluster->user && !cluster->wants_kerberos) {
        ag_buf_printf(&try->url, "&user.name=");
        ag_url_encode(&try->url, ag_str_of(cluster->user), "");
    }
    return true;
}

/* Each try goes to the next name node. The client gives up early on a host that has been silent, so the others are
 * asked here. */
static bool send_round(const ag_hdfs_request *request, const char *token, bool negotiates, ag_client_response *response,
                       ag_error *err)
{
    ag_hdfs_cluster *cluster = request->object->service;
    call c = {request, token, cluster->active};
    ag_client_request sent = {.method = request->method,
                              .subject = request->object->subject,
                              .prepare = prepare,
                              .is_retryable = ag_hdfs_is_retryable,
                              .context = &c,
                              .offset = request->offset,
                              .count = request->count,
                              .wants_no_body = request->wants_no_body,
                              .negotiates = negotiates};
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
                "%s: the name node wants Kerberos, and there is no ticket that it accepts: run kinit, or "
                "give a keytab (%d)",
                subject, response->status);
    else if (response->status == 401)
        ag_fail(err, AG_IO, "%s: the name node refuses the user: set HADOOP_USER_NAME (401)", subject);
    else
        ag_fail(err, AG_IO, "%s: the status is %d%s", subject, response->status,
                ag_status_is_retryable(response->status) ? "" : ", and the answer is not that of WebHDFS");
    ag_arena_free(&arena);
    return false;
}
