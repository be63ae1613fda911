#pragma once

#include "insight/cause/run_errors.h"

ag_run_errors ag_gather_errors(const ag_app_reader *app);
void ag_run_errors_free(ag_run_errors *errors);
