/* What a diagnosis says of the application as a whole. */
#pragma once

#include "insight/cause/verdict.h"

ag_str ag_verdict_text(const ag_run_errors *errors, const ag_judgement *judgement);

/* What a reader might take amiss: another outcome in the listing, counts that differ from Spark's, missing events. */
ag_str_list ag_make_notes(const ag_run_errors *errors, const ag_judgement *judgement, ag_outcome outcome);
