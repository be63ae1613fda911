#include "replay/head.h"

#include "replay/labels.h"
#include "schemas/java_command.h"

enum { MAX_EVENTS_AFTER_START = 64 }; /* The environment comes next to the start, if at all. */
enum { MAX_JOB_SETTING = 1024 };

ag_head_reader ag_head_reader_new(ag_arena *arena)
{
    return (ag_head_reader){arena, {.spark_version = AG_STR("")}};
}

/* Every run on Databricks has the same command, but a job's cluster is named job-ID-run-ID. */
static ag_str program_of(ag_text_map spark_properties, ag_text_map system_properties, ag_arena *arena)
{
    ag_str cluster = ag_map_value(spark_properties, "spark.databricks.clusterUsageTags.clusterName");
    const char *run = ag_str_find(ag_str_head(cluster, MAX_JOB_SETTING), AG_STR("-run-"));
    if (run && ag_str_starts(cluster, "job-"))
        return ag_str_head(cluster, (size_t)(run - cluster.ptr));
    return ag_parse_java_command(ag_map_value(system_properties, AG_JAVA_COMMAND), arena).program;
}

void ag_head_reader_take(ag_head_reader *reader, const ag_event *event, ag_text_map spark_properties,
                         ag_text_map system_properties)
{
    ag_log_head *head = &reader->head;
    ag_arena *arena = reader->arena;
    if (reader->is_done)
        return;
    reader->events += event->kind <= AG_EVENT_UNUSED;
    if (event->kind == AG_EVENT_LOG_START || (event->kind == AG_EVENT_DATABRICKS_START && !head->spark_version.len)) {
        head->spark_version = ag_arena_str(arena, ag_str_or(((const ag_log_start *)event->body)->version, AG_STR("")));
        head->is_databricks_version = event->kind == AG_EVENT_DATABRICKS_START;
    } else if (event->kind == AG_EVENT_ENVIRONMENT && !reader->has_environment) {
        reader->has_environment = true;
#define AS_LOOKUP(member, key, kind, flags) .member = ag_map_value(spark_properties, key),
        head->acls = (ag_acls){AG_ACLS_FIELDS(AS_LOOKUP)};
        ag_value_own(&ag_acls_type, &head->acls, arena);
        head->program = ag_arena_str(arena, program_of(spark_properties, system_properties, arena));
        ag_str job = ag_str_trim(ag_map_value(spark_properties, "spark.afterglow.job"));
        head->job_setting = job.len <= MAX_JOB_SETTING ? ag_arena_str(arena, job) : AG_NO_STR;
        head->labels = ag_labels_of(spark_properties, arena);
    } else if (event->kind == AG_EVENT_APP_START) {
        const ag_app_start *start = event->body;
        head->app_id = ag_arena_str(arena, start->id);
        head->attempt_id = ag_arena_str(arena, start->attempt_id);
        head->name = ag_arena_str(arena, ag_str_or(start->name, AG_STR("")));
        head->user = ag_arena_str(arena, ag_str_or(start->user, AG_STR("")));
        head->start_time = start->time;
        reader->events_at_start = reader->events;
    }
    reader->is_done = reader->events_at_start &&
                      (reader->has_environment || reader->events > reader->events_at_start + MAX_EVENTS_AFTER_START);
}

bool ag_same_head(const ag_log_head *a, const ag_log_head *b)
{
    ag_log_head heads[] = {*a, *b};
    ag_buf encoded[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        heads[i].name = heads[i].spark_version = heads[i].program = heads[i].job_setting = heads[i].labels = AG_NO_STR;
        heads[i].is_databricks_version = false;
        ag_value_encode(&ag_log_head_type, &heads[i], &encoded[i]);
    }
    bool is_same = ag_str_eq(ag_buf_str(&encoded[0]), ag_buf_str(&encoded[1]));
    ag_buf_free(&encoded[0]);
    ag_buf_free(&encoded[1]);
    return is_same;
}
