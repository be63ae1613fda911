/* Explains the root cause in sentences. */
#pragma once

#include "insight/cause/verdict.h"

ag_root_cause ag_explain_cause(ag_run_errors *errors, const ag_judgement *judgement);
