#include "schemas/cluster.h"

AG_DEFINE_ENUM(executor_status, "ExecutorStatus", AG_EXECUTOR_STATUS_VALUES);
AG_DEFINE(executor_row, "ExecutorRow", AG_EXECUTOR_ROW_FIELDS);
AG_DEFINE(executor_page, "ExecutorPage", AG_EXECUTOR_PAGE_FIELDS);
