/* The rules, a file for each subject, in the order in which they run. */
#pragma once

#include "insight/findings/wording.h"

/* Also fills in the report's core account, against which all costs are weighed. */
void ag_find_waste(ag_report *report);

void ag_find_skew(ag_report *report);
void ag_find_bad_partitioning(ag_report *report);
void ag_find_plan_faults(ag_report *report);
void ag_find_memory_faults(ag_report *report);
void ag_find_lagging_streams(ag_report *report);

/* Reports only the idleness that the others do not explain. */
void ag_find_idleness(ag_report *report);

/* Links the operator of the fault's stage that spilled most, or else its join. False if the plan has neither. */
bool ag_link_busiest_operator(const ag_report *report, ag_fault *fault);
