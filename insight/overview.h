#pragma once

#include "insight/lens.h"
#include "schemas/overview.h"

ag_overview ag_survey(const ag_lens *lens); /* reads every job, stage, execution and task */
ag_contents ag_peek(const ag_lens *lens);   /* reads a few records */
