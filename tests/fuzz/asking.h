#pragma once

#include "server/api/common.h"
#include "server/core/lifecycle.h"

/* Runs a request with the given method and texts to its end, drops the reply, and returns its status. */
int fuzz_ask(const ag_api *api, const ag_request *given);
