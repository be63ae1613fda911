#include "schemas/reindex.h"

AG_DEFINE_ENUM(reindex_result, "ReindexResult", AG_REINDEX_RESULT_VALUES);
AG_DEFINE(reindexed_log, "ReindexedLog", AG_REINDEXED_LOG_FIELDS);
AG_DEFINE(reindex_batch, "ReindexBatch", AG_REINDEX_BATCH_FIELDS);
AG_DEFINE(reindex_totals, "ReindexTotals", AG_REINDEX_TOTALS_FIELDS);
