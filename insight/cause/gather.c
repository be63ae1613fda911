#include "insight/cause/gather.h"

#include "insight/cause/failures.h"
#include "insight/cause/groups.h"
#include "insight/cause/task_errors.h"
#include "insight/core/overview.h"
#include "insight/core/settings.h"

ag_run_errors ag_gather_errors(const ag_app_reader *app)
{
    ag_text_map settings = ag_spark_settings(app->reader);
    ag_str master = ag_map_value(settings, "spark.master");
    ag_run_errors errors = {.app = app,
                            .arena = app->reader->arena,
                            .meta = ag_store_meta_of(app->reader->store),
                            .settings = settings,
                            .is_local = ag_str_is(master, "local") || ag_str_starts(master, "local["),
                            .mode = ag_app_mode_of(app),
                            .has_streams = ag_read_contents(app).has_streaming,
                            .is_databricks = ag_is_databricks(settings),
                            .unfinished_query = AG_NONE};
    errors.exit_code = ag_or(errors.meta->summary.exit_code, 0);
    errors.last_start = errors.last_success = errors.last_cancel = AG_NONE;
    ag_gather_task_errors(&errors);
    ag_gather_failures(&errors);
    ag_drop_empty_groups(&errors);
    return errors;
}

void ag_run_errors_free(ag_run_errors *errors)
{
    AG_EACH (group, errors->groups)
        ag_map_free(&(*group)->hosts);
    free(errors->groups.items);
    free(errors->failures.items);
    ag_map_free(&errors->groups_by_key);
    ag_map_free(&errors->executors);
    ag_map_free(&errors->retries);
    ag_map_free(&errors->fatal_tasks);
    ag_buf_free(&errors->key);
}
