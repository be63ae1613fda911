#include "schemas/stage.h"

AG_DEFINE_ENUM(stage_status, "StageStatus", AG_STAGE_STATUS_VALUES);
AG_DEFINE(stage_executor, "ExecutorStageSummary", AG_STAGE_EXECUTOR_FIELDS);
AG_DEFINE(speculation, "SpeculationStageSummary", AG_SPECULATION_FIELDS);
AG_DEFINE(stage_details, NULL, AG_STAGE_DETAILS_FIELDS);
AG_DEFINE(stage, "StageData", AG_STAGE_FIELDS);
AG_DEFINE(stage_sums, "StageSums", AG_STAGE_SUMS_FIELDS);
