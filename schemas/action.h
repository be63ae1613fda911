/* What a caller can do with an application, described so that a client needs to know no action. */
#pragma once

#include "schemas/schema.h"

#define AG_INPUT_KIND_VALUES(X)          \
    X(AG_SINGLE_SELECT, "single-select") \
    X(AG_MULTI_SELECT, "multi-select")   \
    X(AG_FREE_TEXT, "text")
AG_DECLARE_ENUM(input_kind, AG_INPUT_KIND_VALUES);

/* `labels` has words for each of the options, where those are ids. */
#define AG_ACTION_INPUT_FIELDS(X)      \
    X(name, "name", str, 0)            \
    X(kind, "type", input_kind, 0)     \
    X(options, "options", str_list, 0) \
    X(labels, "labels", str_list, AG_OPTIONAL)
AG_DECLARE(action_input, AG_ACTION_INPUT_FIELDS);

#define AG_ACTION_FIELDS(X)               \
    X(id, "id", str, 0)                   \
    X(category, "category", str, 0)       \
    X(name, "name", str, 0)               \
    X(description, "description", str, 0) \
    X(method, "http-method", str, 0)      \
    X(url, "url", str, 0)                 \
    X(inputs, "inputs", action_input_list, 0)
AG_DECLARE(action, AG_ACTION_FIELDS);
