/* Why an application failed, and why it was slow. */
#pragma once

#include "insight/lens.h"
#include "schemas/diagnosis.h"

/* Leaves the application's ids, name, user and version to the caller. `outcome` is the listing's. */
ag_diagnosis ag_diagnose(const ag_lens *lens, ag_outcome outcome);
