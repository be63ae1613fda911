/* The standard questions: statements that are worth asking as they are, and that show how to write others. */
#pragma once

#include "schemas/query.h"

ag_question_list ag_standard_questions(ag_arena *arena);
