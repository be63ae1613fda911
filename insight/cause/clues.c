#include "insight/cause/clues.h"

#include "insight/cause/groups.h"
#include "insight/core/overview.h"
#include "schemas/environment.h"
#include "store/indexes.h"

ag_sighting ag_new_sighting(ag_witness witness, int64_t time)
{
    return (ag_sighting){witness, time, AG_NONE, AG_NONE, AG_NONE, AG_NONE, AG_NONE, AG_NO_ORIGIN};
}

void ag_time_job(const ag_clues *clues, ag_job *job)
{
    if (job->submission_time != AG_NONE)
        return;
    ag_arena arena = {0};
    ag_stage stage;
    AG_EACH (id, job->stage_ids)
        if (ag_read_into(clues->app->reader, AG_STAGES, AG_KEY(*id, 0), &stage, &arena)) {
            job->submission_time = AG_MAX(job->submission_time, ag_or(stage.submission_time, stage.first_launch_time));
            job->completion_time = AG_MAX(job->completion_time, stage.completion_time);
        }
    ag_arena_free(&arena);
}

void ag_gather_clues(ag_clues *clues, const ag_app_reader *app)
{
    ag_contents contents = ag_read_contents(app);
    ag_settings settings;
    if (ag_read(app->reader, AG_SETTINGS, AG_KEY(0), &settings))
        clues->settings = settings.spark;
    ag_str master = ag_map_value(clues->settings, "spark.master");
    clues->app = app;
    clues->arena = app->reader->arena;
    clues->meta = ag_store_meta_of(app->reader->store);
    clues->is_local = ag_str_is(master, "local") || ag_str_starts(master, "local[");
    clues->serves_clients = contents.has_connect || contents.has_thrift;
    clues->last_success_launch = clues->last_start = clues->last_success = clues->last_cancel = AG_NONE;
    ag_gather_attempts(clues);
    ag_gather_failures(clues);
    ag_drop_empty_groups(clues);
}

void ag_free_clues(ag_clues *clues)
{
    AG_EACH (group, clues->groups)
        ag_map_free(&(*group)->hosts);
    free(clues->groups.items);
    free(clues->failures.items);
    ag_map_free(&clues->groups_by_key);
    ag_map_free(&clues->suspects);
    ag_map_free(&clues->last_straws);
    ag_buf_free(&clues->key);
}
