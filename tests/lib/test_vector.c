/* Each version of the scanner's primitives, against a plain reading of their contract. */
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "scan/block.h"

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

static void fields_are_as_specified(const struct cg_vector *vector)
{
	char memory[CG_PADDING + ROOM], *text = memory + CG_PADDING;
	const uint32_t size = 1 + random_below(MOST_BYTES);
	struct scan expected = {0};

	memset(memory, ' ', sizeof memory);
	fill(text, size);
	scan_plainly(text, size, &expected);
	check_version(vector, text, size, &expected);
}

/* Short lines with keys, some of them slightly wrong. */
static void fill_with_keys(struct cg_block *block)
{
	static const char *const keys[] = {"fn=(",  "fl=(", "cfl=(",  "cfn=(",   "frfn=(",
	                                   "ob=(",  "fn=",  "calls=", "rcalls=", "jump=",
	                                   "jcnd=", "bb=",  "",       " fn=("};
	static const char *const ends[] = {")", ")", ")", ")\r", ") f", "", " 0", " 0x12", "/3", "))"};

	CHECK(cg_block_reserve(block, ROOM));
	for (block->size = 0; block->size < MOST_BYTES;)
		block->size += (uint32_t)sprintf(block->text + block->size, "%s%.*s%s\n", PICK(keys),
		                                 (int)random_below(10), &"90817263540918"[random_below(5)],
		                                 PICK(ends));
	for (uint32_t i = random_below(10); i > 0; i--)
		block->text[random_below(block->size - 1)] = PICK("/:x( \n");
}

static void marks_are_those_of_the_portable_scanner(const struct cg_vector *vector)
{
	const struct cg_hash index = {0};
	struct cg_block block = {0};
	cg_token expected[ROOM] = {0};

	fill_with_keys(&block);
	CHECK(cg_block_scan(&block, &cg_vector_portable, &index));
	for (uint32_t line = 0; line < block.split.line_count; line++)
		expected[line] = block.tokens[block.lines[line]];
	CHECK(cg_block_scan(&block, vector, &index));
	for (uint32_t line = 0; line < block.split.line_count; line++)
		CHECK_COST(block.tokens[block.lines[line]], expected[line]);
	cg_block_free(&block);
}

/* The operand names a version. Status 77 means that this processor cannot run it. */
int main(int argc, char **argv)
{
	CHECK(argc == 2);

	const struct cg_vector *vector = strcmp(argv[1], "avx512") == 0 ? cg_vector_avx512()
	                                 : strcmp(argv[1], "avx2") == 0 ? cg_vector_avx2()
	                                                                : &cg_vector_portable;
	if (!vector)
		return 77;
	for (uint32_t seed = 0; seed < 5000; seed++) {
		trying("seed %u", seed);
		seed_random(seed);
		fields_are_as_specified(vector);
		if (vector->mark)
			marks_are_those_of_the_portable_scanner(vector);
	}
	return 0;
}
