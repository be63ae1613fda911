/* Sessions and operations of Spark Connect and the Thrift server. Their events are few, so each one reads its record
 * back from the store and writes it again; only the start orders and names stay in memory. */
#include "replay/state/live.h"
#include "schemas/session.h"

/* Connect's session ids are unique only within a user. */
static ag_str session_scope(ag_subject subject, ag_str user)
{
    return subject == AG_SUBJECT_CONNECT_SESSION ? user : AG_NO_STR;
}

static bool find_session(ag_state *state, ag_subject subject, ag_str id, ag_str user, ag_session *session,
                         int64_t *number)
{
    *number = ag_name_find(state, subject, id, session_scope(subject, user));
    return *number != AG_NONE &&
           ag_writer_read(state->writer, AG_SESSIONS, AG_KEY(subject, *number), session, state->scratch);
}

static int64_t add_to_start_order(ag_state *state, ag_subject subject, int64_t start, ag_str user, ag_str session)
{
    AG_PUSH(state->orders[subject], (ag_start_entry){start, {ag_filter_term(user), ag_filter_term(session)}});
    return (int64_t)state->orders[subject].count - 1;
}

void ag_on_session_event(ag_state *state, const ag_event *event)
{
    const ag_connect_session *change = event->body;
    ag_subject subject =
        event->kind < AG_EVENT_THRIFT_SESSION_START ? AG_SUBJECT_CONNECT_SESSION : AG_SUBJECT_THRIFT_SESSION;
    bool is_start = event->kind == AG_EVENT_CONNECT_SESSION_START || event->kind == AG_EVENT_THRIFT_SESSION_START;
    ag_session session;
    int64_t number;
    if (!find_session(state, subject, change->id, change->user, &session, &number)) {
        if (!is_start)
            return;
        session = (ag_session){change->id, ag_str_or(change->user, AG_STR("")), change->ip, change->time};
        number = add_to_start_order(state, subject, change->time, session.user, session.id);
        ag_name_add(state, subject, session.id, session_scope(subject, session.user), number);
    }
    session.finish = is_start ? 0 : change->time;
    ag_write(state->writer, AG_SESSIONS, AG_KEY(subject, number), &session);
}

static void write_operation(ag_state *state, ag_subject subject, int64_t number, const ag_operation *operation)
{
    state->orders[subject].items[number].terms.outcome = operation->outcome + 1;
    ag_write(state->writer, AG_OPERATIONS, AG_KEY(subject, number), operation);
}

static void start_operation(ag_state *state, ag_subject subject, const ag_connect_operation *event)
{
    bool is_connect = subject == AG_SUBJECT_CONNECT_OPERATION;
    ag_operation operation = {
        .job_tag = is_connect ? event->key : AG_NO_STR,
        .group = event->group,
        .id = ag_str_or(event->id, event->key),
        .session = ag_str_or(event->session, AG_STR("")),
        .user = ag_str_or(event->user, AG_STR("")),
        .statement = event->statement,
        .start = event->time,
        .tags = event->tags,
        .rows = AG_NONE,
    };
    AG_SORT(operation.tags, ag_compare_strs);
    int64_t number = add_to_start_order(state, subject, operation.start, operation.user, operation.session);
    write_operation(state, subject, number, &operation);
    ag_name_add(state, subject, event->key, AG_NO_STR, number);
    if (operation.group.ptr)
        ag_name_add(state, subject, operation.group, AG_NO_STR, number);
    if (is_connect) /* Only requests go by its id. */
        ag_name_write(state->writer, subject, operation.id, number);

    ag_session session;
    ag_subject sessions = is_connect ? AG_SUBJECT_CONNECT_SESSION : AG_SUBJECT_THRIFT_SESSION;
    if (find_session(state, sessions, operation.session, operation.user, &session, &number)) {
        session.operations++;
        ag_write(state->writer, AG_SESSIONS, AG_KEY(sessions, number), &session);
    }
}

static ag_operation_state state_after(ag_event_kind kind)
{
    static const ag_operation_state states[] = {
        [AG_EVENT_CONNECT_ANALYZED] = AG_OPERATION_COMPILED, [AG_EVENT_THRIFT_PARSED] = AG_OPERATION_COMPILED,
        [AG_EVENT_CONNECT_READY] = AG_OPERATION_READY,       [AG_EVENT_THRIFT_TIMED_OUT] = AG_OPERATION_TIMEDOUT,
        [AG_EVENT_CONNECT_CANCELED] = AG_OPERATION_CANCELED, [AG_EVENT_THRIFT_CANCELED] = AG_OPERATION_CANCELED,
        [AG_EVENT_CONNECT_FAILED] = AG_OPERATION_FAILED,     [AG_EVENT_THRIFT_FAILED] = AG_OPERATION_FAILED,
        [AG_EVENT_CONNECT_FINISHED] = AG_OPERATION_FINISHED, [AG_EVENT_THRIFT_FINISHED] = AG_OPERATION_FINISHED,
        [AG_EVENT_CONNECT_CLOSED] = AG_OPERATION_CLOSED,     [AG_EVENT_THRIFT_CLOSED] = AG_OPERATION_CLOSED,
    };
    return states[kind];
}

/* The first ending decides, except that sending a finished result can still fail. To be closed unfinished is a cancel.
 */
static ag_operation_outcome outcome_after(ag_operation_outcome so_far, ag_operation_state reached)
{
    if (reached == AG_OPERATION_FAILED && so_far != AG_OPERATION_OUTCOME_CANCELED)
        return AG_OPERATION_OUTCOME_FAILED;
    if (so_far != AG_OPERATION_OUTCOME_RUNNING || reached < AG_OPERATION_CANCELED)
        return so_far;
    return reached == AG_OPERATION_FINISHED ? AG_OPERATION_OUTCOME_FINISHED : AG_OPERATION_OUTCOME_CANCELED;
}

void ag_on_operation_event(ag_state *state, const ag_event *event)
{
    const ag_connect_operation *change = event->body;
    ag_subject subject =
        event->kind < AG_EVENT_THRIFT_STARTED ? AG_SUBJECT_CONNECT_OPERATION : AG_SUBJECT_THRIFT_OPERATION;
    ag_operation_state reached = state_after(event->kind);
    if (reached == AG_OPERATION_STARTED) {
        start_operation(state, subject, change);
        return;
    }
    ag_operation operation;
    int64_t number = ag_name_find(state, subject, change->key, AG_NO_STR);
    if (number == AG_NONE ||
        !ag_writer_read(state->writer, AG_OPERATIONS, AG_KEY(subject, number), &operation, state->scratch) ||
        operation.state == AG_OPERATION_CLOSED)
        return;
    operation.state = reached;
    operation.outcome = outcome_after(operation.outcome, reached);
    operation.detail = ag_str_or(change->error, operation.detail);
    operation.plan = ag_str_or(change->plan, operation.plan);
    if (event->kind == AG_EVENT_CONNECT_FINISHED)
        operation.rows = change->rows;
    if (reached == AG_OPERATION_CLOSED)
        operation.close = change->time;
    else if (reached >= AG_OPERATION_CANCELED)
        operation.finish = change->time;
    write_operation(state, subject, number, &operation);
}

void ag_find_operation(ag_state *state, ag_str_list tags, ag_str group, ag_origin *origin)
{
    origin->operation_subject = AG_SUBJECT_CONNECT_OPERATION;
    AG_EACH (tag, tags)
        if ((origin->operation = ag_name_find(state, AG_SUBJECT_CONNECT_OPERATION, *tag, AG_NO_STR)) != AG_NONE)
            return;
    origin->operation_subject = AG_SUBJECT_THRIFT_OPERATION;
    origin->operation = ag_name_find(state, AG_SUBJECT_THRIFT_OPERATION, group, AG_NO_STR);
}
