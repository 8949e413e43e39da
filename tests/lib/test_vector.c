/* Each version of the scanner's primitives, against a plain reading of their contract. */
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "scan/vector.h"

enum { MOST_BYTES = 700, ROOM = MOST_BYTES + CG_PADDING };

struct scan {
	uint32_t ends[ROOM], line_ends[ROOM];
	cg_token tokens[ROOM];
	uint32_t field_count, line_count;
};

static bool separates(char c)
{
	return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static cg_token token_of(const char *field, size_t size)
{
	const size_t sign = size > 1 && (field[0] == '+' || field[0] == '-');

	if (size == 0)
		return CG_FIELD_EMPTY;
	if (size == 1 && field[0] == '*')
		return CG_FIELD_RELATIVE;
	if (size > CG_FIELD_LONGEST || strspn(field + sign, "0123456789") != size - sign)
		return CG_FIELD_OTHER;
	return (cg_token)strtol(field, NULL, 10) * CG_FIELD_UNIT + (sign ? CG_FIELD_RELATIVE : 0);
}

static void scan_plainly(const char *text, uint32_t size, struct scan *scan)
{
	for (uint32_t at = 0, start = 0; at < size; at++) {
		if (!separates(text[at]))
			continue;
		if (text[at] == '\n')
			scan->line_ends[scan->line_count++] = scan->field_count + 1;
		if (text[at] == '\n' || at > start) {
			scan->tokens[scan->field_count] = token_of(text + start, at - start);
			scan->ends[scan->field_count++] = at;
		}
		start = at + 1;
	}
}

static void check_version(const struct cg_vector *vector, const char *text, uint32_t size,
                          const struct scan *expected)
{
	struct scan scan = {0};
	struct cg_split split = {.field_ends = scan.ends, .line_ends = scan.line_ends, size, size};

	vector->split(text, size, &split);
	CHECK(split.field_count == expected->field_count && split.line_count == expected->line_count);
	CHECK(memcmp(scan.ends, expected->ends, split.field_count * sizeof(uint32_t)) == 0);
	CHECK(memcmp(scan.line_ends, expected->line_ends, split.line_count * sizeof(uint32_t)) == 0);
	vector->convert(text, expected->ends, split.field_count, scan.tokens);
	for (uint32_t i = 0; i < split.field_count; i++)
		CHECK_COST(scan.tokens[i], expected->tokens[i]);
}

static void fill(char *text, uint32_t size)
{
	static const char *const alphabets[] = {
		"0123456789 \n", "0123456789012345678901234567890123456789+- \n", "19+-*. \t\r\n", "\n\n 1",
		"/09:xfn=()\x80\xb1\xa0\x8a\x89\x0b\x0c  \n"};
	const char *alphabet = PICK(alphabets);

	for (uint32_t at = 0; at + 1 < size; at++)
		text[at] =
			(char)(one_in(60) ? (int)random_below(256) : alphabet[random_below(strlen(alphabet))]);
	text[size - 1] = '\n';
}

int main(void)
{
	for (uint32_t seed = 0; seed < 5000; seed++) {
		char memory[CG_PADDING + ROOM], *text = memory + CG_PADDING;
		struct scan expected = {0};

		trying("seed %u", seed);
		seed_random(seed);

		const uint32_t size = 1 + random_below(MOST_BYTES);
		memset(memory, ' ', sizeof memory);
		fill(text, size);
		scan_plainly(text, size, &expected);
		check_version(&cg_vector_portable, text, size, &expected);
		if (cg_vector_avx2())
			check_version(cg_vector_avx2(), text, size, &expected);
		if (cg_vector_avx512())
			check_version(cg_vector_avx512(), text, size, &expected);
	}
	return 0;
}
