/* What a diagnosis says of the application as a whole. */
#pragma once

#include "insight/cause/verdict.h"

ag_str ag_verdict_text(const ag_run_errors *errors, const ag_standing *standing);

/* Says what a reader might take amiss, such as counts that differ from Spark's, or missing events. */
ag_str_list ag_make_notes(const ag_run_errors *errors, const ag_judgement *judgement);
