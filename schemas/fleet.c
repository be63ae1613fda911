#include "schemas/fleet.h"

AG_DEFINE(usage_fault, "UsageFault", AG_USAGE_FAULT_FIELDS);
AG_DEFINE(user_share, "UserShare", AG_USER_SHARE_FIELDS);
AG_DEFINE(usage, "Usage", AG_USAGE_FIELDS);
AG_DEFINE(core_hours, "CoreHours", AG_CORE_HOURS_FIELDS);
AG_DEFINE(fleet_finding, "FleetFinding", AG_FLEET_FINDING_FIELDS);
AG_DEFINE(fleet_group, "FleetGroup", AG_FLEET_GROUP_FIELDS);
AG_DEFINE(fleet_groups, "FleetGroups", AG_FLEET_GROUPS_FIELDS);
AG_DEFINE(outlier, "Outlier", AG_OUTLIER_FIELDS);
AG_DEFINE(trend_run, "TrendRun", AG_TREND_RUN_FIELDS);
AG_DEFINE(trend, "Trend", AG_TREND_FIELDS);
AG_DEFINE(regression, "Regression", AG_REGRESSION_FIELDS);
AG_DEFINE(regressions, "Regressions", AG_REGRESSIONS_FIELDS);
AG_DEFINE(priority, "Priority", AG_PRIORITY_FIELDS);
AG_DEFINE(priorities, "Priorities", AG_PRIORITIES_FIELDS);
AG_DEFINE(chargeback, "Chargeback", AG_CHARGEBACK_FIELDS);
AG_DEFINE(fleet, "Fleet", AG_FLEET_FIELDS);
AG_DEFINE_ENUM(fleet_sort, "FleetSort", AG_FLEET_SORT_VALUES);
