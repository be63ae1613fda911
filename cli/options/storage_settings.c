#include "cli/options/storage_settings.h"

#include "source/hadoop_files.h"
#include "source/remote.h"
#include "source/source.h"

#define PREFIX "spark.hadoop."
#define NO_CLASSES "afterglow loads no Java classes, and uses the credentials that it finds by itself"
#define NO_OWN_KEYS "afterglow cannot use a customer's or a client's own encryption key"

static ag_properties *of_spark, in_files;
static ag_error files_problem;

/* The settings of one kind of storage, and whether any of them has been asked for. */
static struct {
    const char *start;
    atomic_bool is_used;
} families[] = {{"fs.s3"}, {"fs.gs."}, {"fs.azure."}};

/* With `values`, a row applies only to a value that has one of those words, or with `is_inverted` none of them. */
static const struct {
    const char *part, *reason, *values;
    bool is_inverted;
} unsupported[] = {
    {"security.credential.provider.path", "afterglow reads no JCEKS store: give its secrets as settings or variables"},
    {"fs.azure.account.oauth.provider.type", NO_CLASSES, ".ClientCreds .WorkloadIdentity .MsiToken", true},
    {"fs.azure.account.keyprovider", NO_CLASSES, "SimpleKeyProvider", true},
    {"fs.azure.sas.token.provider.type", NO_CLASSES, "FixedSASTokenProvider", true},
    {"auth.access.token.provider", NO_CLASSES},
    {"delegation.token.binding", NO_CLASSES},
    {"customAWSCredentialsProvider", NO_CLASSES},
    {"custom.signers", NO_CLASSES},
    {"auth.impersonation.service.account", "afterglow acts as the account that its credentials name"},
    {"auth.service.account.keyfile", "afterglow takes a service account's key only as JSON"},
    {"auth.refresh.token", "afterglow takes a user's credentials only from GOOGLE_APPLICATION_CREDENTIALS"},
    {"encryption.algorithm", NO_OWN_KEYS, "SSE-C CSE-"},
    {"server-side-encryption-algorithm", NO_OWN_KEYS, "SSE-C CSE-"},
    {"fs.s3.cse.enabled", NO_OWN_KEYS, "true"},
    {"fs.gs.encryption.key", NO_OWN_KEYS},
    {"fs.azure.encryption.", NO_OWN_KEYS},
    {"proxy.domain", "afterglow gives a proxy only a user and a password"},
};

static ag_str bare_key(const char *key)
{
    return ag_str_from(ag_str_of(key), ag_str_starts(ag_str_of(key), PREFIX) ? strlen(PREFIX) : 0);
}

static atomic_bool *use_of_family(const char *key)
{
    for (size_t i = 0; i < AG_COUNT(families); i++)
        if (ag_str_starts(bare_key(key), families[i].start))
            return &families[i].is_used;
    return NULL;
}

static const ag_property *property_named(const char *name)
{
    return AG_EITHER(ag_property_find(of_spark, name), ag_property_find(&in_files, name));
}

static const char *read_setting(const char *name)
{
    ag_property *setting = (ag_property *)property_named(name);
    atomic_bool *is_used = use_of_family(name);
    if (is_used)
        *is_used = true;
    if (setting)
        setting->was_read = true;
    return setting ? setting->value : NULL;
}

static const ag_property *winner(const char *key)
{
    char *prefixed = ag_format(PREFIX "%s", bare_key(key).ptr);
    const ag_property *found = AG_EITHER(property_named(prefixed), property_named(bare_key(key).ptr));
    free(prefixed);
    return found;
}

static const char *referred_value(const char *key)
{
    const ag_property *found = winner(key);
    return found ? found->value : NULL;
}

void ag_storage_settings_apply(ag_properties *spark_settings, int64_t max_connections, ag_arena *arena)
{
    of_spark = spark_settings;
    bool is_read = ag_hadoop_files_read(arena, &in_files, &files_problem);
    AG_EACH (setting, in_files)
        setting->value = ag_hadoop_expand(setting->value, referred_value, arena);
    AG_EACH (setting, *of_spark)
        if (ag_str_starts(ag_str_of(setting->key), PREFIX))
            setting->value = ag_hadoop_expand(setting->value, referred_value, arena);
    ag_remote_configure(&(ag_remote_options){max_connections, read_setting, is_read ? NULL : &files_problem});
}

const char *ag_shared_store_of(const ag_invocation *invocation)
{
    AG_EACH (option, invocation->options)
        if (ag_str_is(ag_str_of(option->row->name), "shared-store"))
            return option->text;
    return NULL;
}

static const char *why_unsupported(const ag_property *setting)
{
    for (size_t i = 0; i < AG_COUNT(unsupported); i++) {
        bool has_value = !unsupported[i].values;
        for (ag_str rest = ag_str_of(unsupported[i].values), word; ag_str_split(&rest, ' ', &word);)
            has_value |= ag_str_contains_nocase(ag_str_of(setting->value), word);
        if (strstr(setting->key, unsupported[i].part) && *setting->value && has_value != unsupported[i].is_inverted)
            return unsupported[i].reason;
    }
    return NULL;
}

static void judge(const ag_property *setting, bool is_in_file, ag_arena *arena, ag_storage_settings *all)
{
    const atomic_bool *family = use_of_family(setting->key);
    bool is_relevant = family && *family;
    for (size_t i = 0; !family && i < AG_COUNT(families); i++)
        is_relevant |= families[i].is_used && why_unsupported(setting);
    ag_storage_setting item = {setting};
    const ag_property *first = winner(setting->key);
    if (first != setting)
        item.why_ignored = ag_arena_printf(arena, "%s overrides it", first->origin).ptr;
    else if (is_relevant && (item.why_ignored = why_unsupported(setting)))
        item.is_serious = true;
    else if (!setting->was_read)
        item.why_ignored = "afterglow does not use it for these locations";
    ag_str key = bare_key(setting->key);
    bool is_for_storage = key.ptr != setting->key || ag_str_starts(key, "fs.") || ag_str_starts(key, "dfs.") ||
                          ag_str_starts(key, "spark.afterglow.webhdfs.");
    if (setting->was_read || is_relevant || (is_in_file ? first->was_read : is_for_storage))
        AG_APPEND(arena, *all, item);
    else
        all->others += is_in_file;
}

/* Resolving a location reads its settings, and sends no request. */
static void read_settings_for(const char *location)
{
    if (location && ag_source_is_remote(location))
        free(ag_source_resolve(location, &(ag_error){0}));
}

ag_storage_settings ag_storage_settings_judge(const ag_invocation *invocation)
{
    AG_EACH (location, invocation->operands)
        read_settings_for(*location);
    read_settings_for(ag_shared_store_of(invocation));
    ag_storage_settings all = {0};
    AG_EACH (setting, *of_spark)
        if (ag_property_find(of_spark, setting->key) == setting)
            judge(setting, false, invocation->arena, &all);
    AG_EACH (setting, in_files)
        judge(setting, true, invocation->arena, &all);
    return all;
}
