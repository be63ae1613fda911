/* Heap memory that succeeds or aborts, growable vectors, and assertions that stay on in release builds. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define AG_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define AG_MIN(a, b) ((a) < (b) ? (a) : (b))
#define AG_MAX(a, b) ((a) > (b) ? (a) : (b))
#define AG_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define AG_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define AG_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define AG_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define AG_INLINE static inline __attribute__((always_inline))

/* Assertions guard our own invariants, never input. */
#define AG_ASSERT(condition) (AG_LIKELY(condition) ? (void)0 : ag_abort(__FILE__, __LINE__, #condition))
_Noreturn void ag_abort(const char *file, int line, const char *what);

void *ag_alloc(size_t size) __attribute__((returns_nonnull)); /* The memory is zeroed. */
void *ag_realloc(void *memory, size_t size) __attribute__((returns_nonnull));
char *ag_strdup(const char *text) __attribute__((returns_nonnull));
#define AG_NEW(type) ((type *)ag_alloc(sizeof(type)))

/* The lower of the limits on the process's address space and on its data, or SIZE_MAX. Stacks count against both. */
size_t ag_address_limit(void);

/* Gives free memory back to the system. By itself glibc shrinks only the end of each thread's heap, so every one of
 * them creeps up to its highest mark. */
void ag_trim_heaps(void);

/* How much of one piece of input, such as a line, may be held. It leaves room for the copies that are made of it. */
size_t ag_max_input_size(void);

/* The caller frees the text. The macro is for a function whose parameters end in `format, ...`. */
char *ag_format(const char *format, ...) AG_PRINTF(1) __attribute__((returns_nonnull));
char *ag_vformat(const char *format, va_list arguments) __attribute__((format(printf, 1, 0), returns_nonnull));
#define AG_FORMAT_ARGUMENTS(format)                   \
    ({                                                \
        va_list arguments_;                           \
        va_start(arguments_, format);                 \
        char *text_ = ag_vformat(format, arguments_); \
        va_end(arguments_);                           \
        text_;                                        \
    })

/* A heap vector. Zeroed is empty; free(vector.items) releases it. */
#define AG_VEC(type)            \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

void *ag_vec_grow(void *items, size_t *capacity, size_t item_size) __attribute__((returns_nonnull));
#define AG_PUSH(vector, ...)                                                                           \
    do {                                                                                               \
        if ((vector).count == (vector).capacity)                                                       \
            (vector).items = ag_vec_grow((vector).items, &(vector).capacity, sizeof(*(vector).items)); \
        (vector).items[(vector).count] = (__VA_ARGS__);                                                \
        (vector).count++;                                                                              \
    } while (0)

/* Walks anything with `items` and `count`; `item` points at each element in turn. */
#define AG_EACH(item, list) \
    for (__typeof__((list).items[0]) *item = (list).items; item && item < (list).items + (list).count; item++)

#define AG_SORT(list, compare) \
    ((list).count > 1 ? qsort((list).items, (list).count, sizeof(*(list).items), compare) : (void)0)
