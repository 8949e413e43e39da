#include "base/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL_ARRAY = 32 << 10 };

const char *cg_error_kind_name(enum cg_error_kind kind)
{
	static const char *const names[] = {"syntax",    "unsupported", "resource",
	                                    "truncated", "io",          "usage"};

	return names[kind];
}

void cg_describe(struct cg_error *error, enum cg_error_kind kind, const char *format,
                 va_list arguments)
{
	*error = (struct cg_error){.kind = kind};
	vsnprintf(error->message, sizeof error->message, format, arguments);
}

void cg_set_error(struct cg_error *error, enum cg_error_kind kind, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	cg_describe(error, kind, format, arguments);
	va_end(arguments);
}

bool cg_array_reserve(struct cg_array *array, size_t count, size_t item_size)
{
	if (count <= array->capacity)
		return true;

	/* Room costs nothing until it is used, while each move of a small array leaves a hole. */
	size_t capacity = array->capacity ? array->capacity : 16;
	while (capacity < count)
		capacity *= capacity * item_size < SMALL_ARRAY ? 8 : 2;
	void *items = reallocarray(array->items, capacity, item_size ? item_size : 1);
	if (!items)
		return false;
	array->items = items;
	array->capacity = capacity;
	return true;
}

bool cg_array_extend(struct cg_array *array, size_t count, size_t item_size)
{
	if (count <= array->count)
		return true;
	if (!cg_array_reserve(array, count, item_size))
		return false;
	memset((char *)array->items + array->count * item_size, 0, (count - array->count) * item_size);
	array->count = count;
	return true;
}

bool cg_array_append(struct cg_array *array, struct cg_text text)
{
	if (!cg_array_reserve(array, array->count + text.size + 1, 1))
		return false;

	char *bytes = array->items;
	memcpy(bytes + array->count, text.bytes, text.size);
	array->count += text.size;
	bytes[array->count] = '\0';
	return true;
}

void cg_array_free(struct cg_array *array)
{
	free(array->items);
	*array = (struct cg_array){0};
}

void *cg_allocate(size_t count, size_t item_size)
{
	return calloc(count ? count : 1, item_size ? item_size : 1);
}
