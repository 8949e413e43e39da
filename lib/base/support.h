/* What every part of the library needs: errors and growing arrays. */
#ifndef CG_SUPPORT_H
#define CG_SUPPORT_H

#include <stdarg.h>
#include <string.h>

#include "cg.h"

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define UNROLLED _Pragma("GCC unroll 4")
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#ifndef __has_feature
#define __has_feature(name) 0
#endif

/* Sanitizers take minutes to compile all the copies that forced inlining makes. */
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__ || \
	__has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define HOT_INLINE static inline
#else
#define HOT_INLINE static inline __attribute__((always_inline))
#endif

/* The arguments of "%.*s" that quote the start of a text in a message. */
#define QUOTED(text) (int)((text).size < 80 ? (text).size : 80), (text).bytes

__extension__ typedef unsigned __int128 cg_unsigned;

/* These fill in an error that has no file or line yet. */
__attribute__((cold, format(printf, 3, 0))) void
cg_describe(struct cg_error *error, enum cg_error_kind kind, const char *format, va_list arguments);
__attribute__((cold, format(printf, 3, 4))) void
cg_set_error(struct cg_error *error, enum cg_error_kind kind, const char *format, ...);

/* The same, as an expression that is false. */
#define cg_fail(...) (cg_set_error(__VA_ARGS__), false)

static inline bool cg_fail_memory(struct cg_error *error)
{
	return cg_fail(error, CG_ERROR_RESOURCE, "out of memory");
}

/* Items of one size, in room that grows. All zeros is an empty array. */
struct cg_array {
	void *items;
	size_t count, capacity;
};

/* Makes room for `count` items. */
bool cg_array_reserve(struct cg_array *array, size_t count, size_t item_size);
/* Lengthens the array to at least `count` items, the new ones zeros. */
bool cg_array_extend(struct cg_array *array, size_t count, size_t item_size);
/* Adds bytes to an array of char, and keeps a NUL after them. */
bool cg_array_append(struct cg_array *array, struct cg_text text);
void cg_array_free(struct cg_array *array);

/* Adds one item of zeros and returns it. */
HOT_INLINE void *cg_array_push(struct cg_array *array, size_t item_size)
{
	if (UNLIKELY(array->count == array->capacity) &&
	    !cg_array_reserve(array, array->count + 1, item_size))
		return NULL;
	return memset((char *)array->items + array->count++ * item_size, 0, item_size);
}

static inline struct cg_text cg_array_text(const struct cg_array *array)
{
	return (struct cg_text){array->count ? array->items : "", array->count};
}

/* Zeroed memory that is not NULL for a count of 0. */
void *cg_allocate(size_t count, size_t item_size);

static inline size_t cg_count_digits(struct cg_text text)
{
	return cg_count_leading(text, cg_is_digit);
}

#endif
