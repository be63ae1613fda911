#include "replay/state/end_reason.h"

#include <inttypes.h>

#define OR(text, literal) AG_FMT(ag_str_or(text, AG_STR(literal)))

static void describe_exception(const ag_end_reason *reason, ag_buf *out)
{
    enum { NATIVE_LINE = -2 };
    ag_buf_printf(out, "%.*s: %.*s\n", OR(reason->class_name, "null"), OR(reason->description, "null"));
    AG_EACH (frame, reason->frames) {
        ag_buf_printf(out, "%s        %.*s.%.*s(", frame > reason->frames.items ? "\n" : "", AG_FMT(frame->class_name),
                      AG_FMT(frame->method));
        if (frame->line == NATIVE_LINE)
            ag_buf_printf(out, "Native Method)");
        else if (frame->file.ptr && frame->line >= 0)
            ag_buf_printf(out, "%.*s:%" PRId64 ")", AG_FMT(frame->file), frame->line);
        else
            ag_buf_printf(out, "%.*s)", OR(frame->file, "Unknown Source"));
    }
}

static void describe_fetch_failure(const ag_end_reason *reason, ag_buf *out)
{
    const ag_block_manager *address = reason->address;
    if (address)
        ag_buf_printf(out, "FetchFailed(BlockManagerId(%.*s, %.*s, %" PRId64 ", None)", AG_FMT(address->executor),
                      AG_FMT(address->host), address->port);
    else
        ag_buf_printf(out, "FetchFailed(null");
    ag_buf_printf(out, ", shuffleId=%" PRId64 ", mapIndex=", reason->shuffle_id);
    if (ag_or(reason->map_index, INT32_MIN) == INT32_MIN)
        ag_buf_printf(out, "Unknown");
    else
        ag_buf_printf(out, "%" PRId64, reason->map_index);
    ag_buf_printf(out, ", mapId=%" PRId64 ", reduceId=%" PRId64 ", message=\n%.*s\n)", reason->map_id,
                  reason->reduce_id, OR(reason->message, "Unknown reason"));
}

static void describe_lost_executor(const ag_end_reason *reason, ag_buf *out)
{
    bool is_unrelated = ag_str_is(reason->is_caused_by_app, "false");
    ag_buf_printf(out, "ExecutorLostFailure (executor %.*s exited %s the running tasks)",
                  OR(reason->executor, "Unknown"), is_unrelated ? "unrelated to" : "caused by one of");
    if (reason->loss_reason.ptr)
        ag_buf_printf(out, " Reason: %.*s", AG_FMT(reason->loss_reason));
}

ag_str ag_end_reason_text(const ag_end_reason *reason, ag_arena *arena)
{
    ag_str name = reason->name;
    if (ag_str_is(name, "Success"))
        return AG_NO_STR;
    if (ag_str_is(name, "TaskKilled"))
        return ag_str_or(reason->kill_reason, AG_STR("unknown reason"));
    if (ag_str_is(name, "Resubmitted"))
        return AG_STR("Resubmitted (resubmitted due to lost executor)");
    if (ag_str_is(name, "TaskResultLost"))
        return AG_STR("TaskResultLost (result lost from block manager)");
    if (ag_str_is(name, "ExceptionFailure") && reason->trace.ptr)
        return reason->trace;

    ag_buf out = {0};
    if (ag_str_is(name, "ExceptionFailure"))
        describe_exception(reason, &out);
    else if (ag_str_is(name, "FetchFailed"))
        describe_fetch_failure(reason, &out);
    else if (ag_str_is(name, "ExecutorLostFailure"))
        describe_lost_executor(reason, &out);
    else if (ag_str_is(name, "TaskCommitDenied"))
        ag_buf_printf(&out,
                      "TaskCommitDenied (Driver denied task commit) for job: %" PRId64 ", partition: %" PRId64
                      ", attemptNumber: %" PRId64,
                      ag_or(reason->job_id, -1), ag_or(reason->partition, -1), ag_or(reason->attempt, -1));
    else /* UnknownReason, and those of vendors */
        ag_buf_add_str(&out, name);
    ag_str text = ag_arena_str(arena, ag_buf_str(&out));
    ag_buf_free(&out);
    return text;
}
