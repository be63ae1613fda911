/* The rows of an SQL statement on standard output. */
#pragma once

#include "base/error.h"
#include "server/export/result.h"

typedef struct {
    bool is_table;
    ag_export_format format;
} ag_result_form;

bool ag_choose_result_form(const char *name, ag_result_form *form, ag_error *err);
bool ag_output_result(const ag_result *result, ag_result_form form, ag_error *err);
