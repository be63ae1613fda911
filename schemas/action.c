#include "schemas/action.h"

AG_DEFINE_ENUM(input_kind, "ActionInputType", AG_INPUT_KIND_VALUES);
AG_DEFINE(action_input, "ActionInput", AG_ACTION_INPUT_FIELDS);
AG_DEFINE(action, "Action", AG_ACTION_FIELDS);
