/* Opens and checks a store, which takes a reader. store/store.h declares these functions. */
#include <inttypes.h>

#include "redact/secrets.h"
#include "schemas/session.h"
#include "schemas/sql.h"
#include "store/database.h"
#include "store/reader.h"

static bool check_layout(ag_reader *reader)
{
    const char *directory = reader->store->database->directory;
    int64_t version = 0, fingerprint = 0;
    ag_read(reader, AG_VERSIONS, AG_KEY(AG_VERSION_KEY), &version);
    ag_read(reader, AG_VERSIONS, AG_KEY(AG_FINGERPRINT_KEY), &fingerprint);
    if (reader->err.code)
        return false;
    if (!version)
        return ag_fail(&reader->err, AG_CORRUPT, "the store in %s was never completed", directory);
    if (version != AG_STORE_VERSION)
        return ag_fail(&reader->err, AG_CORRUPT, "the store in %s has version %" PRId64 ", not %d", directory, version,
                       AG_STORE_VERSION);
    if ((uint64_t)fingerprint != ag_tables_fingerprint())
        return ag_fail(&reader->err, AG_CORRUPT, "the store in %s has other tables than this program", directory);
    for (ag_table table = 0; table < AG_TABLE_COUNT; table++) {
        ag_pin marker;
        if (!ag_read_pinned(reader, table, AG_NO_KEY, &marker))
            return !reader->err.code && ag_fail(&reader->err, AG_CORRUPT, "the store in %s lacks the table %s",
                                                directory, ag_tables[table].name);
        ag_unpin(&marker);
    }
    return true;
}

/* The store was built under another pattern of names, which may have known fewer. */
static void learn_again(ag_reader *reader, ag_secrets *secrets)
{
    ag_settings environment;
    if (ag_read(reader, AG_SETTINGS, AG_KEY(0), &environment))
        ag_learn_from_environment(secrets, &environment);
    ag_scan *scan = ag_scan_begin(reader, AG_EXECUTIONS, AG_NO_KEY, AG_ASCENDING);
    for (ag_execution query; ag_scan_next(scan, &query);) {
        ag_learn_from_settings(secrets, query.settings);
        ag_learn_from_text(secrets, query.description);
    }
    ag_scan_end(scan);
    scan = ag_scan_begin(reader, AG_OPERATIONS, AG_NO_KEY, AG_ASCENDING);
    for (ag_operation operation; ag_scan_next(scan, &operation);)
        ag_learn_from_text(secrets, operation.statement);
    ag_scan_end(scan);
}

static bool load_masker(ag_reader *reader)
{
    ag_secrets secrets = {0};
    ag_stored_secrets stored;
    reader->arena = &secrets.arena;
    if (!ag_read(reader, AG_SECRETS, AG_KEY(0), &stored))
        stored = (ag_stored_secrets){ag_reader_damaged(reader, AG_SECRETS)};
    AG_EACH (value, stored.values)
        ag_add_secret(&secrets, *value);
    if (stored.fingerprint != ag_redaction_fingerprint())
        learn_again(reader, &secrets);
    reader->store->masker = ag_masker_new(secrets.values);
    reader->store->hash_seed = ag_random();
    reader->store->is_masked = true;
    reader->arena = &reader->store->arena;
    ag_secrets_free(&secrets);
    return !reader->err.code;
}

ag_store *ag_store_load(ag_store *store, ag_error *err)
{
    enum { MAX_CAUSE = 500 };
    ag_reader reader = {store, &store->arena};
    if (check_layout(&reader) && load_masker(&reader) &&
        (ag_read(&reader, AG_META, AG_KEY(0), &store->meta) || ag_reader_damaged(&reader, AG_META))) {
        store->meta.summary.cause = ag_str_cut(store->meta.summary.cause, MAX_CAUSE);
        return store;
    }
    *err = reader.err;
    ag_store_close(store);
    return NULL;
}

ag_store *ag_store_open(const char *directory, ag_error *err)
{
    ag_store *store = ag_database_open(directory, err);
    return store ? ag_store_load(store, err) : NULL;
}

const ag_store_meta *ag_store_meta_of(const ag_store *store)
{
    return &store->meta;
}

uint64_t ag_store_id(const ag_store *store)
{
    return store->hash_seed;
}

bool ag_store_verify(ag_store *store, ag_error *err)
{
    ag_reader reader = {store};
    for (ag_table table = 0; table < AG_TABLE_COUNT; table++) {
        void *record = ag_alloc(ag_tables[table].type->size);
        ag_scan *scan = ag_scan_begin(&reader, table, AG_NO_KEY, AG_ASCENDING);
        ag_scan_unmask(scan);
        if (table == AG_TASK_BLOCKS ||
            table == AG_LARGE_VALUES) /* These are no records; passing over them checks their checksums. */
            ag_scan_skip(scan, INT64_MAX);
        while (ag_scan_next(scan, record))
            continue;
        ag_scan_end(scan);
        free(record);
    }
    if (reader.err.code)
        *err = reader.err;
    return !reader.err.code;
}
