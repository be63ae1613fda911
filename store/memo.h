/* Keeps what many answers would each work out from a store, for as long as that is open. */
#pragma once

#include "store/reader.h"

/* Its result is in the reader's arena, and depends on nothing but the store. */
typedef const void *ag_memo_function(ag_reader *reader);

/* Gives the function's first result on this store, which all threads share. NULL if the reader has failed. */
const void *ag_memo(ag_reader *reader, ag_memo_function *compute);
