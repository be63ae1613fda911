#include "server/api/lens.h"

#include <inttypes.h>

#include "schemas/session.h"
#include "schemas/streaming.h"
#include "server/api/secrets.h"
#include "server/api/statement.h"

static const char *const directions[] = {[AG_ASCENDING] = "asc", [AG_DESCENDING] = "desc"};
const ag_type ag_direction_type = {AG_KIND_ENUM, sizeof(ag_direction), "Direction", .count = AG_COUNT(directions),
                                   .names = directions};

typedef struct {
    ag_reader *reader;
    const ag_redactor *redactor;
    ag_arena *arena;    /* its own; the reader's changes during a visit */
    ag_secrets secrets; /* read when first needed, which takes a pass over the queries */
} redacted_store;

static ag_secrets secrets_of(redacted_store *store)
{
    ag_arena *current = store->reader->arena;
    if (!store->secrets.redactor) {
        store->reader->arena = store->arena;
        store->secrets = ag_read_secrets(store->redactor, store->reader);
        store->reader->arena = current;
    }
    return (ag_secrets){store->redactor, current, store->secrets.values};
}

static ag_str mask_text(void *store, ag_str text)
{
    ag_secrets secrets = secrets_of(store);
    return ag_mask_secrets(&secrets, text);
}

static ag_str mask_setting(void *store, ag_str key, ag_str value)
{
    ag_secrets secrets = secrets_of(store);
    return ag_mask_setting(&secrets, key, value);
}

static ag_cause cause_in(void *context, const ag_origin *origin)
{
    const redacted_store *store = context;
    ag_reader *reader = store->reader;
    ag_cause cause = {0};
    ag_operation operation;
    if (origin->operation != AG_NONE &&
        ag_read(reader, AG_OPERATIONS, AG_KEY(origin->operation_subject, origin->operation), &operation)) {
        bool is_connect = origin->operation_subject == AG_SUBJECT_CONNECT_OPERATION;
        ag_operation_link *link = AG_ARENA_NEW(reader->arena, ag_operation_link, 1);
        *link = (ag_operation_link){operation.id, operation.session, operation.user, operation.job_tag};
        *(is_connect ? &cause.links.connect : &cause.links.thrift) = link;
        cause.user = operation.user;
        cause.sql_text = is_connect ? ag_statement_sql(operation.statement, reader->arena) : operation.statement;
        if (ag_statement_is_sensitive(store->redactor, operation.statement, reader->arena))
            cause.mask = AG_STR(AG_REDACTED);
        ag_mask(&cause.sql_text, cause.mask);
    }
    ag_stream_run run;
    if (origin->run != AG_NONE && ag_read(reader, AG_RUNS, AG_KEY(origin->run), &run)) {
        cause.links.batch = AG_ARENA_NEW(reader->arena, ag_batch_link, 1);
        *cause.links.batch = (ag_batch_link){run.query_id, run.run_id, origin->batch};
    }
    return cause;
}

ag_cause ag_cause_of(ag_request *request, const ag_origin *origin)
{
    return cause_in(&(redacted_store){&request->reader, request->redactor}, origin);
}

ag_lens ag_lens_on(ag_reader *reader, int64_t clock, const ag_redactor *redactor)
{
    redacted_store *store = AG_ARENA_NEW(reader->arena, redacted_store, 1);
    *store = (redacted_store){reader, redactor, reader->arena};
    return (ag_lens){reader, clock, cause_in, store, {mask_text, mask_setting, store}};
}

ag_lens ag_lens_of(ag_request *request)
{
    return ag_lens_on(&request->reader, request->clock, request->redactor);
}

ag_range ag_param_window(const ag_request *request)
{
    return (ag_range){ag_param_number(request, "from"), ag_param_number(request, "to")};
}

bool ag_param_within(ag_request *request, const char *name, int64_t least, int64_t most, int64_t *value)
{
    *value = ag_param_number(request, name);
    if (*value == -1 && request->export) { /* an export has no largest page */
        *value = INT64_MAX;
        return true;
    }
    return (*value >= least && *value <= most) ||
           ag_fail(&request->err, AG_BAD_REQUEST,
                   "Bad value for parameter \"%s\".  Expected an integer from %" PRId64 " to %" PRId64
                   ", got \"%" PRId64 "\"",
                   name, least, most, *value);
}

bool ag_read_path_item(ag_request *request, const ag_item_kind *kind, ag_item_record *record)
{
    ag_lens lens = ag_lens_of(request);
    int64_t id = request->ids[0], attempt = request->ids[1];
    if (ag_item_read(&lens, kind, id, attempt, record))
        return true;
    if (kind == &ag_stage_items)
        return ag_fail(&request->err, AG_NOT_FOUND, "unknown stage attempt: %" PRId64 ".%" PRId64, id, attempt);
    return ag_fail(&request->err, AG_NOT_FOUND, "unknown %s: %" PRId64,
                   kind == &ag_job_items ? "job" : "query execution id", id);
}

bool ag_reply_with(ag_request *request, const void *reply)
{
    ag_value_print(request->route->reply, reply, &request->json);
    return true;
}
