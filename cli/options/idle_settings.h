/* The settings of Spark's History Server that have no effect here, and why. */
#pragma once

#include "cli/command.h"

/* NULL if the setting is honoured, or is not the History Server's. */
const char *ag_why_setting_is_idle(const ag_invocation *invocation, const ag_property *setting);

void ag_report_idle_settings(const ag_invocation *invocation);
