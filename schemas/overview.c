#include "schemas/overview.h"

AG_DEFINE(log_gaps, "LogGaps", AG_LOG_GAPS_FIELDS);
AG_DEFINE(overview, "Overview", AG_OVERVIEW_FIELDS);
AG_DEFINE(contents, "Contents", AG_CONTENTS_FIELDS);
AG_DEFINE(scheduler_pool, "SchedulerPool", AG_SCHEDULER_POOL_FIELDS);
AG_DEFINE_ENUM(match_kind, "MatchKind", AG_MATCH_KIND_VALUES);
AG_DEFINE(match, "Match", AG_MATCH_FIELDS);
AG_DEFINE(matches, "Matches", AG_MATCHES_FIELDS);
