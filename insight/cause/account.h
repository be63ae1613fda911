/* Tells what the judgement rests on, in sentences. */
#pragma once

#include "insight/cause/diagnosis.h"
#include "insight/cause/verdict.h"

ag_root_cause ag_tell_cause(ag_clues *clues, const ag_judgement *judgement);
