#include "schemas/comparison.h"

AG_DEFINE_ENUM(quantity, "Quantity", AG_QUANTITY_VALUES);
AG_DEFINE(change, "Change", AG_CHANGE_FIELDS);
AG_DEFINE_ENUM(setting_section, "SettingSection", AG_SETTING_SECTION_VALUES);
AG_DEFINE(difference, "Difference", AG_DIFFERENCE_FIELDS);
AG_DEFINE(operator_change, "OperatorChange", AG_OPERATOR_CHANGE_FIELDS);
AG_DEFINE(plan_change, "PlanChange", AG_PLAN_CHANGE_FIELDS);
AG_DEFINE(compared_part, "ComparedPart", AG_COMPARED_PART_FIELDS);
AG_DEFINE_ENUM(likeness, "Likeness", AG_LIKENESS_VALUES);
AG_DEFINE(partitioning_change, "PartitioningChange", AG_PARTITIONING_CHANGE_FIELDS);
AG_DEFINE(compared_pair, "ComparedPair", AG_COMPARED_PAIR_FIELDS);
AG_DEFINE(unmatched_parts, "UnmatchedParts", AG_UNMATCHED_PARTS_FIELDS);
AG_DEFINE(compared_parts, "ComparedParts", AG_COMPARED_PARTS_FIELDS);
AG_DEFINE(compared_run, "ComparedRun", AG_COMPARED_RUN_FIELDS);
AG_DEFINE(comparison, "Comparison", AG_COMPARISON_FIELDS);
