/* The reading half of source.h for remote files. */
#pragma once

#include "source/source.h"

typedef struct ag_reader ag_reader;

ag_reader *ag_reader_open(const ag_source_version *version); /* sends no request */
void ag_reader_close(ag_reader *reader);
int64_t ag_reader_read(ag_reader *reader, int64_t offset, void *bytes, size_t count, ag_error *err);
void ag_reader_expect(const ag_source_version *version, int64_t offset, int64_t count);
