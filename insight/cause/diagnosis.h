/* Why an application failed, and why it was slow. */
#pragma once

#include "insight/core/app_reader.h"
#include "schemas/diagnosis.h"

/* Leaves the application's ids, name, user and version to the caller. `outcome` is the listing's. */
ag_diagnosis ag_diagnose(const ag_app_reader *app, ag_outcome outcome);
