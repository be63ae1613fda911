/* Azure Blob Storage and ADLS, through the Blob service. */
#pragma once

#include "source/backend.h"

extern const ag_backend ag_azure_backend;
