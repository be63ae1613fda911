/* Tells an operator's kind and engine from its name. */
#pragma once

#include "schemas/plan.h"

ag_operator_kind ag_kind_of_operator(ag_str name);
ag_engine ag_engine_of_operator(ag_str name);

/* Gives the word that names its class. What follows it, such as a table, is the user's text. */
ag_str ag_operator_class(ag_str name);
