/*
 * Ranks rows. Most costs in a large profile are tied, and tied names share long prefixes, so rows
 * are sorted on one 64-bit digit at a time: the halves of the cost, then eight bytes of the name.
 */
#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

enum { FEW = 40, COST_DIGITS = 2, DEEPEST = 64, LOOKAHEAD = 8 };

struct entry {
	uint64_t digit;
	const char *name;
	uint32_t name_size, row;
};

struct ranking {
	const struct cli_ranked *rows;
	int (*tie)(uint32_t a, uint32_t b, void *context);
	void *context;
	struct entry *spare;
};

static void insertion_sort(struct entry *entries, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		const struct entry moved = entries[i];
		size_t at = i;

		for (; at > 0 && entries[at - 1].digit > moved.digit; at--)
			entries[at] = entries[at - 1];
		entries[at] = moved;
	}
}

/* A radix sort from the highest bits that differ. NOLINTNEXTLINE(misc-no-recursion): 8 deep. */
static void sort_by_digit(struct entry *entries, size_t count, struct entry *spare)
{
	uint64_t differing = 0;

	if (count <= FEW) {
		insertion_sort(entries, count);
		return;
	}
	for (size_t i = 1; i < count; i++)
		differing |= entries[i].digit ^ entries[0].digit;
	if (differing == 0)
		return;

	const int shift = 56 - __builtin_clzll(differing | 0xff);
	uint32_t ends[257] = {0};
	for (size_t i = 0; i < count; i++)
		ends[(uint8_t)(entries[i].digit >> shift) + 1]++;
	for (size_t byte = 1; byte < 256; byte++)
		ends[byte] += ends[byte - 1];
	for (size_t i = 0; i < count; i++)
		spare[ends[(uint8_t)(entries[i].digit >> shift)]++] = entries[i];
	memcpy(entries, spare, count * sizeof *entries);
	for (uint32_t byte = 0, start = 0; shift > 0 && byte < 256; start = ends[byte++])
		if (ends[byte] - start > 1)
			sort_by_digit(entries + start, ends[byte] - start, spare);
}

static uint64_t digit_of(const struct ranking *ranking, const struct entry *entry, size_t depth)
{
	const size_t offset = (depth - COST_DIGITS) * sizeof(uint64_t);
	uint64_t word = 0;

	if (depth == 0)
		return (uint64_t)(ranking->rows[entry->row].cost >> 64) ^ INT64_MAX;
	if (depth == 1)
		return ~(uint64_t)ranking->rows[entry->row].cost;
	if (offset + sizeof word <= entry->name_size)
		memcpy(&word, entry->name + offset, sizeof word);
	else if (offset < entry->name_size)
		memcpy(&word, entry->name + offset, entry->name_size - offset);
	return be64toh(word);
}

static int compare_tied(const void *a, const void *b, void *context)
{
	const struct ranking *ranking = context;
	const struct entry *x = a, *y = b;
	const int order = cg_text_compare((struct cg_text){x->name, x->name_size},
	                                  (struct cg_text){y->name, y->name_size});

	return order ? order
	             : ranking->tie(ranking->rows[x->row].item, ranking->rows[y->row].item,
	                            ranking->context);
}

/* NOLINTNEXTLINE(misc-no-recursion): DEEPEST bounds it. */
static void sort_from(struct ranking *ranking, struct entry *entries, size_t count, size_t depth)
{
	for (size_t i = 0; i < count; i++) {
		if (depth == COST_DIGITS && i + LOOKAHEAD < count)
			__builtin_prefetch(entries[i + LOOKAHEAD].name);
		entries[i].digit = digit_of(ranking, &entries[i], depth);
	}
	sort_by_digit(entries, count, ranking->spare);
	for (size_t start = 0, end = 0; start < count; start = end) {
		while (end < count && entries[end].digit == entries[start].digit)
			end++;

		const size_t tied = end - start;
		const bool name_ended = depth >= COST_DIGITS && (uint8_t)entries[start].digit == 0;
		if (tied > 1 && (name_ended || depth == DEEPEST || (depth >= COST_DIGITS && tied <= 8)))
			qsort_r(entries + start, tied, sizeof *entries, compare_tied, ranking);
		else if (tied > 1)
			sort_from(ranking, entries + start, tied, depth + 1);
	}
}

void cli_rank(struct cli_ranked *rows, size_t count, const struct cg_names *names,
              int (*tie)(uint32_t a, uint32_t b, void *context), void *context)
{
	struct entry *entries = cli_need(reallocarray(NULL, count + 1, sizeof *entries));
	struct cli_ranked *sorted = cli_need(reallocarray(NULL, count + 1, sizeof *sorted));
	struct ranking ranking = {rows, tie, context, (struct entry *)sorted};

	_Static_assert(sizeof *entries <= sizeof *sorted, "the result is spare room until the end");
	for (uint32_t row = 0; row < count; row++) {
		const struct cg_text name = cg_name_text(names, rows[row].name);

		entries[row] = (struct entry){0, name.bytes, (uint32_t)name.size, row};
	}
	sort_from(&ranking, entries, count, 0);
	for (size_t i = 0; i < count; i++)
		memcpy(&sorted[i], &rows[entries[i].row], sizeof *sorted);
	if (count > 0)
		memcpy(rows, sorted, count * sizeof *rows);
	free(sorted);
	free(entries);
}
