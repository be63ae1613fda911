#pragma once

#include "server/core/exchange.h"

/* Runs a request to its end, drops the reply, and returns its status. */
int fuzz_ask(const ag_api *api, const ag_question *question);
