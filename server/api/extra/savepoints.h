#pragma once

#include "schemas/savepoint.h"
#include "server/core/request.h"

/* The savepoints of the path's application that the caller may view, newest first. It fails unless there is one, or the
 * application is listed. */
bool ag_savepoints_of_path(ag_request *request, ag_savepoint_list *savepoints);
