/* Amazon S3, and what speaks its protocol. */
#pragma once

#include "source/backend.h"

extern const ag_backend ag_s3_backend;
