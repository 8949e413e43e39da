#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "cli/cli.h"

#ifdef __GLIBC__

#define HUGE_PAGE ((size_t)2 << 20)
#define SMALL_HEAP ((size_t)768 << 10)
#define HEAP_STEP (15 * HUGE_PAGE) /* malloc maps anything over 32 MiB by itself */

/*
 * Offers the heap for huge pages, all but the start, which is all that a small profile needs.
 * Measured on x86-64 under KVM, a megabyte costs 0.37 ms in small pages and 0.03 in huge ones, and
 * cg-totals --inclusive takes a fifth to a third less time on make bench's Callgrind files. It
 * holds 2 to 9 MB more.
 */
__attribute__((constructor)) static void prepare_heap(void)
{
	static void *volatile gap;
	char *steps[4];

	mallopt(M_ARENA_MAX, 1); /* so that threads use this heap too */
	mallopt(M_MMAP_THRESHOLD, HEAP_STEP + HUGE_PAGE);
	mallopt(M_TRIM_THRESHOLD, (COUNT_OF(steps) + 1) * HEAP_STEP);
	/* It is never touched, and makes the small pages end where a huge one can start. */
	gap = malloc(1);
	gap = realloc(gap, -((uintptr_t)gap + SMALL_HEAP) % HUGE_PAGE + 1);
	for (size_t i = 0; i < COUNT_OF(steps); i++) {
		steps[i] = malloc(HEAP_STEP);
		if (steps[i]) {
			const size_t start = -(uintptr_t)steps[i] % HUGE_PAGE;

			madvise(steps[i] + start, HEAP_STEP - start, MADV_HUGEPAGE);
		}
	}
	for (size_t i = 0; i < COUNT_OF(steps); i++)
		free(steps[i]);
}

#endif

noreturn void cli_fail_memory(void)
{
	cli_fail_at(CG_ERROR_RESOURCE, NULL, 0, "out of memory");
}

void *cli_need(void *pointer)
{
	if (!pointer)
		cli_fail_memory();
	return pointer;
}

uint32_t cli_need_number(uint32_t number)
{
	if (number == CG_NONE)
		cli_fail_memory();
	return number;
}

void *cli_allocate(size_t count, size_t size)
{
	return cli_need(calloc(count ? count : 1, size ? size : 1));
}

void *cli_grow(void *items, size_t count, size_t size)
{
	const bool full = (count & (count - 1)) == 0;

	return cli_need(full ? reallocarray(items, count ? 2 * count : 1, size) : items);
}

void *cli_cover(void *items, size_t *count, size_t index, size_t size)
{
	if (index < *count)
		return items;

	const size_t wanted = 2 * index + 1;
	char *bytes = cli_need(reallocarray(items, wanted, size));
	memset(bytes + *count * size, 0, (wanted - *count) * size);
	*count = wanted;
	return bytes;
}

char *cli_format(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	const int size = vasprintf(&text, format, arguments);
	va_end(arguments);
	return cli_need(size < 0 ? NULL : text);
}
