/* A run's Spark settings. */
#pragma once

#include "store/reader.h"

/* It leaves out the rest of the environment, whose masking would cost more than a small log's replay. */
ag_text_map ag_spark_settings(ag_reader *reader);
