/* The listing of some directories with every log summarised, for the commands that ask about a whole fleet. */
#pragma once

#include "catalog/core/options.h"
#include "catalog/listing/listing.h"
#include "cli/options/option.h"

/* Summarises the logs that lack a summary, with a progress bar on a terminal. The arena must outlive the listing. */
ag_listing *ag_summarised_listing(ag_catalog_options *where, ag_words directories, ag_arena *arena, ag_error *err);
