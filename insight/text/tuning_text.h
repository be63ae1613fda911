/* A tuner's answer as text: for people, as options of spark-submit, or as a properties file. */
#pragma once

#include "schemas/whatif.h"

void ag_print_tuning(const ag_tuning *tuning, ag_tuning_style style, ag_arena *arena, ag_buf *out);
