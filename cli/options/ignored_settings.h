/* The settings of Spark's History Server that have no effect here, and why. */
#pragma once

#include "cli/options/option.h"

/* NULL if the setting is honoured, or is not the History Server's. */
const char *ag_why_setting_is_ignored(const ag_invocation *invocation, const ag_property *setting);

void ag_report_ignored_settings(const ag_invocation *invocation);
