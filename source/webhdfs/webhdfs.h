/* HDFS, through WebHDFS. */
#pragma once

#include "source/backend.h"

extern const ag_backend ag_webhdfs_backend;
