/* Large buffers that are used again: memory fresh from the kernel costs a fault for each page, which is more than
 * receiving its bytes does. Any thread may call these. */
#pragma once

#include "base/buf.h"

ag_buf ag_buffer_take(size_t size);  /* The buffer is empty, with room for `size` bytes. */
void ag_buffer_release(ag_buf *buf); /* Call it instead of ag_buf_free. */
