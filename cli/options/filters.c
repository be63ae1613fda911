#include "cli/options/filters.h"

#include <unistd.h>

#include "base/log.h"
#include "source/remote.h"

#define AT(member) offsetof(ag_filter_options, member)
#define JWS_FILTER "org.apache.spark.ui.JWSFilter"
#define HADOOP_FILTER "org.apache.hadoop.security.authentication.server.AuthenticationFilter"
#define HADOOP_PARAM "spark." HADOOP_FILTER ".param."
#define NO_CORS "afterglow lets no other site's page read its answers"
#define OWN_HEADERS "afterglow sets such headers itself"

const ag_option ag_filter_option_rows[] = {
    {NULL, AG_OPTION_TEXTS, AT(names), .setting = "spark.ui.filters"},
    {NULL, AG_OPTION_TEXT, AT(jws.secret), .setting = "spark." JWS_FILTER ".param.secretKey", .is_secret = true},
    {NULL, AG_OPTION_TEXT, AT(jws.params), .setting = "spark." JWS_FILTER ".params", .is_secret = true},
    {NULL, AG_OPTION_TEXT, AT(hadoop.type), .setting = HADOOP_PARAM "type"},
    {NULL, AG_OPTION_TEXT, AT(hadoop.principal), .setting = HADOOP_PARAM "kerberos.principal"},
    {NULL, AG_OPTION_TEXT, AT(hadoop.keytab), .setting = HADOOP_PARAM "kerberos.keytab"},
    {NULL, AG_OPTION_TEXT, AT(hadoop.name_rules), .setting = HADOOP_PARAM "kerberos.name.rules"},
    {NULL, AG_OPTION_TEXT, AT(hadoop.rule_mechanism), .setting = HADOOP_PARAM "kerberos.name.rules.mechanism"},
    {NULL, AG_OPTION_TEXT, AT(hadoop.validity), .setting = HADOOP_PARAM "token.validity"},
    {NULL, AG_OPTION_TEXT, AT(hadoop.params), .setting = "spark." HADOOP_FILTER ".params", .is_secret = true},
    {0},
};

/* None of these decides who gets in. */
static const struct {
    const char *name, *why_needless;
} harmless_filters[] = {
    {"org.apache.spark.deploy.yarn.YarnProxyRedirectFilter", "it only redirects browsers away from YARN's proxy"},
    {"org.apache.spark.ui.HttpSecurityFilter", "afterglow applies the ACLs itself"},
    {"org.apache.hadoop.http.NoCacheFilter", OWN_HEADERS},
    {"org.apache.hadoop.security.http.XFrameOptionsFilter", OWN_HEADERS},
    {"org.apache.hadoop.security.http.RestCsrfPreventionFilter", "afterglow refuses changes from other sites itself"},
    {"org.apache.hadoop.security.http.CrossOriginFilter", NO_CORS},
    {"org.eclipse.jetty.servlets.CrossOriginFilter", NO_CORS},
    {"org.sparkproject.jetty.servlets.CrossOriginFilter", NO_CORS},
};

static const char *why_needless(const char *filter)
{
    for (size_t i = 0; i < AG_COUNT(harmless_filters); i++)
        if (!strcmp(filter, harmless_filters[i].name))
            return harmless_filters[i].why_needless;
    return NULL;
}

/* As in Spark, a parameter's own setting comes before the list "name=value,name=value". */
static const char *param(const char *own, const char *params, const char *wanted, ag_arena *arena)
{
    for (ag_str rest = ag_str_of(params), value, name; !own && ag_str_split(&rest, ',', &value);)
        if (ag_str_split(&value, '=', &name) && ag_str_is(ag_str_trim(name), wanted))
            return ag_arena_str(arena, ag_str_trim(value)).ptr;
    return own;
}

static bool take_validity(const char *validity, ag_session_options *sessions, ag_error *err)
{
    int64_t seconds;
    if (!validity)
        return true;
    if (!ag_str_to_i64(ag_str_of(validity), &seconds) || seconds < 1)
        return ag_fail(err, AG_BAD_REQUEST, HADOOP_PARAM "token.validity takes seconds, not \"%s\"", validity);
    seconds = AG_MIN(seconds, AG_MAX_SESSION_SECONDS);
    if (!sessions->lifetime)
        sessions->lifetime = seconds * 1000;
    return true;
}

static bool take_kerberos(const ag_filter_options *given, bool has_own_source, ag_arena *arena,
                          ag_identity_options *identity, ag_error *err)
{
    __typeof__(given->hadoop) filter = given->hadoop;
    const char *rules = param(filter.name_rules, filter.params, "kerberos.name.rules", arena);
    const char *mechanism = param(filter.rule_mechanism, filter.params, "kerberos.name.rules.mechanism", arena);
    bool has_own_rules = rules;
    /* Where the filter has no rules, it uses those that Hadoop's configuration has given to the whole JVM. */
    rules = AG_EITHER(rules, AG_EITHER(ag_hadoop_setting("hadoop.security.auth_to_local"), "DEFAULT"));
    mechanism = AG_EITHER(mechanism, AG_EITHER(ag_hadoop_setting("hadoop.security.auth_to_local.mechanism"), "hadoop"));
    ag_spnego_options spnego = {param(filter.keytab, filter.params, "kerberos.keytab", arena),
                                param(filter.principal, filter.params, "kerberos.principal", arena), rules,
                                ag_str_is_nocase(ag_str_of(mechanism), "mit")};
    /* A server that a proxy or tokens protect may have Spark's settings without Spark's keytab. */
    if (has_own_source && (!spnego.keytab || access(spnego.keytab, R_OK))) {
        ag_log_message(AG_WARNING, "spark.ui.filters: " HADOOP_FILTER " has no effect: its keytab cannot be read");
        return true;
    }
    if (!spnego.keytab || !spnego.principal)
        return ag_fail(err, AG_BAD_REQUEST, HADOOP_FILTER " needs " HADOOP_PARAM "kerberos.%s",
                       spnego.keytab ? "principal" : "keytab");
    if (!spnego.has_mit_rules && !ag_str_is_nocase(ag_str_of(mechanism), "hadoop"))
        return ag_fail(err, AG_BAD_REQUEST, "the mechanism of Kerberos name rules is hadoop or mit, not \"%s\"",
                       mechanism);
    if (!has_own_rules && !ag_hadoop_settings_check(err)) /* Other rules could make somebody else of a principal. */
        return false;
    identity->spnego = spnego;
    return take_validity(param(filter.validity, filter.params, "token.validity", arena), &identity->sessions, err);
}

static bool take_jws(const ag_filter_options *given, bool has_own_source, ag_arena *arena,
                     ag_identity_options *identity, ag_error *err)
{
    identity->filter_secret = param(given->jws.secret, given->jws.params, "secretKey", arena);
    identity->rules.is_lenient = !has_own_source;
    return identity->filter_secret ||
           ag_fail(err, AG_BAD_REQUEST, JWS_FILTER " needs spark." JWS_FILTER ".param.secretKey");
}

/* A filter is Spark's way to sign users in, so passing over one that is not known would open the server. */
static bool pass_over(const char *filter, const char *detail, bool has_own_source, ag_error *err)
{
    if (has_own_source)
        ag_log_message(AG_WARNING, "spark.ui.filters: %s has no effect: afterglow loads no Java classes", filter);
    return has_own_source ||
           ag_fail(err, AG_BAD_REQUEST,
                   "spark.ui.filters: afterglow cannot run %s%s, and will not serve unprotected by accident. "
                   "Identify users with " AG_IDENTITY_OPTIONS ", or do without with --conf spark.ui.filters=",
                   filter, detail);
}

bool ag_filters_resolve(const ag_filter_options *given, ag_arena *arena, ag_identity_options *identity, ag_error *err)
{
    bool has_own_source = ag_identifies_users(identity), is_resolved = true;
    ag_str type = ag_str_of(param(given->hadoop.type, given->hadoop.params, "type", arena));
    bool is_kerberos = ag_str_is_nocase(type, "kerberos") || ag_str_ends(type, ".KerberosAuthenticationHandler");
    for (size_t i = 0; is_resolved && i < given->names.count; i++) {
        const char *filter = given->names.items[i];
        bool is_hadoops = !strcmp(filter, HADOOP_FILTER);
        if (!strcmp(filter, JWS_FILTER))
            is_resolved = take_jws(given, has_own_source, arena, identity, err);
        else if (is_hadoops && is_kerberos)
            is_resolved = take_kerberos(given, has_own_source, arena, identity, err);
        else if (why_needless(filter))
            ag_log_message(AG_INFO, "spark.ui.filters: %s is not needed: %s", filter, why_needless(filter));
        else
            is_resolved = pass_over(filter, is_hadoops ? " unless its type is kerberos" : "", has_own_source, err);
    }
    return is_resolved;
}
