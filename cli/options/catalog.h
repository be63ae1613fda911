#pragma once

#include "cli/options/option.h"

/* These say which logs expire. Their struct is an ag_catalog_options. */
extern const ag_option ag_retention_option_rows[];
