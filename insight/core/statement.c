#include "insight/core/statement.h"

#include "schemas/session.h"
#include "schemas/streaming.h"

/* Reads up to the closing quote, or to the end where Spark has cut a long statement. */
static ag_str unquote(ag_str quoted, ag_arena *arena)
{
    size_t end = 0;
    while (end < quoted.len && quoted.ptr[end] != '"')
        end += quoted.ptr[end] == '\\' ? 2 : 1;
    ag_buf plain = {0};
    ag_buf_add_unescaped(&plain, ag_str_head(quoted, end));
    ag_str kept = ag_arena_str(arena, ag_buf_str(&plain));
    ag_buf_free(&plain);
    return kept;
}

ag_str ag_statement_sql(ag_str statement, ag_arena *arena)
{
    ag_str previous = AG_NO_STR;
    for (ag_str line; ag_str_split(&statement, '\n', &line); previous = line) {
        line = ag_str_trim(line);
        /* Spark 3 has the SQL in a command's "sql" field. */
        const char *label = ag_str_is(previous, "sql {") ? "query: \"" : "sql: \"";
        if (ag_str_starts(line, label))
            return unquote(ag_str_from(line, strlen(label)), arena);
    }
    return AG_NO_STR;
}

ag_initiator ag_initiator_of(ag_reader *reader, const ag_origin *origin)
{
    ag_initiator initiator = {0};
    ag_operation operation;
    if (origin->operation != AG_NONE &&
        ag_read(reader, AG_OPERATIONS, AG_KEY(origin->operation_subject, origin->operation), &operation)) {
        bool is_connect = origin->operation_subject == AG_SUBJECT_CONNECT_OPERATION;
        ag_operation_link *link = AG_ARENA_NEW(reader->arena, ag_operation_link, 1);
        *link = (ag_operation_link){operation.id, operation.session, operation.user, operation.job_tag};
        *(is_connect ? &initiator.links.connect : &initiator.links.thrift) = link;
        initiator.user = operation.user;
        initiator.sql_text = is_connect ? ag_statement_sql(operation.statement, reader->arena) : operation.statement;
    }
    ag_stream_run run;
    if (origin->run != AG_NONE && ag_read(reader, AG_RUNS, AG_KEY(origin->run), &run)) {
        initiator.links.batch = AG_ARENA_NEW(reader->arena, ag_batch_link, 1);
        *initiator.links.batch = (ag_batch_link){run.query_id, run.run_id, origin->batch};
    }
    return initiator;
}
