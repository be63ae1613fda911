/* Holds a request's query against its route's rows. Resources read the values through request.h. */
#pragma once

#include "server/core/route.h"

/* Fails with AG_BAD_REQUEST and a message that names the parameter. Unknown parameters are ignored. */
bool ag_params_check(ag_request *request, const ag_param *rows);

const ag_param *ag_param_row(const ag_param *rows, const char *name); /* NULL if there is none */
