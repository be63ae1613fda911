/* What a finished log has cost, in the few numbers that are kept of it for the fleet. */
#pragma once

#include "schemas/fleet.h"
#include "store/reader.h"

ag_usage ag_read_usage(ag_reader *reader);
ag_usage ag_usage_of(ag_reader *reader, const ag_findings *findings); /* This is for a caller that has the findings. */
