#include "block.h"

#include <stdlib.h>

#include "number.h"

/* How a line of the body starts, up to its number. */
struct key {
	char text[8];
	uint64_t mask; /* covers the text */
	uint8_t size;
	uint8_t is_name; /* its number is an id in parentheses */
	uint8_t kind;
} __attribute__((aligned(32)));

/* The first three bytes tell the keys apart. The factor gives each a slot of its own. */
#define KEY_SLOT(three) ((uint32_t)((uint32_t)(three) * (UINT32_C(0x30973d) << 8)) >> 26)
#define KEY(a, b, c, text, is_name, kind) \
	[KEY_SLOT((a) | (b) << 8 | (c) << 16)] = {text, UINT64_MAX >> (72 - 8 * sizeof(text)), \
	                                          sizeof(text) - 1, is_name, kind}

static const struct key keys[64] = {
	KEY('o', 'b', '=', "ob=(", true, CG_LINE_OB),
	KEY('f', 'l', '=', "fl=(", true, CG_LINE_FL),
	KEY('f', 'i', '=', "fi=(", true, CG_LINE_FI),
	KEY('f', 'e', '=', "fe=(", true, CG_LINE_FI),
	KEY('f', 'n', '=', "fn=(", true, CG_LINE_FN),
	KEY('c', 'o', 'b', "cob=(", true, CG_LINE_COB),
	KEY('c', 'f', 'i', "cfi=(", true, CG_LINE_CFI),
	KEY('c', 'f', 'l', "cfl=(", true, CG_LINE_CFI),
	KEY('c', 'f', 'n', "cfn=(", true, CG_LINE_CFN),
	KEY('j', 'f', 'i', "jfi=(", true, CG_LINE_JFI),
	KEY('j', 'f', 'n', "jfn=(", true, CG_LINE_JFN),
	KEY('f', 'r', 'f', "frfn=(", true, CG_LINE_FRFN),
	KEY('c', 'a', 'l', "calls=", false, CG_LINE_CALLS),
	KEY('r', 'c', 'a', "rcalls=", false, CG_LINE_CALLS),
	KEY('j', 'u', 'm', "jump=", false, CG_LINE_JUMP),
	KEY('j', 'c', 'n', "jcnd=", false, CG_LINE_JCND),
	KEY('b', 'b', '=', "bb=", false, CG_LINE_SKIPPED),
	KEY('l', 'n', '=', "ln=", false, CG_LINE_SKIPPED),
	KEY('r', 'e', 'c', "rec=", false, CG_LINE_SKIPPED),
	KEY('=', '=', '=', "==== NE", false, CG_LINE_NEW_RUN),
};

bool cg_block_reserve(struct cg_block *block, size_t size)
{
	if (size <= block->text_capacity)
		return true;

	char *memory = realloc(block->text_memory, CG_PADDING + 2 * size + CG_PADDING);
	if (!memory)
		return false;
	memset(memory, ' ', CG_PADDING);
	block->text_memory = memory;
	block->text = memory + CG_PADDING;
	block->text_capacity = 2 * size;
	return true;
}

/* Every byte might be a line. Only the pages that are used cost memory. */
static bool reserve_scan(struct cg_block *block)
{
	if (block->scan_memory && block->size <= block->scan_capacity)
		return true;

	const size_t capacity = block->size + block->size / 16;
	const size_t items = capacity + CG_PADDING + CG_MAX_EVENTS;
	free(block->scan_memory);
	block->scan_memory = malloc(items * (3 * sizeof(uint32_t) + sizeof(struct cg_line)));
	if (!block->scan_memory)
		return false;
	block->scan_capacity = capacity;

	uint32_t *words = block->scan_memory;
	words[0] = UINT32_MAX; /* as if a line had ended just before the text */
	block->split.field_ends = words + 1;
	block->split.last_fields = words + items;
	block->tokens = (cg_token *)(words + 2 * items);
	block->lines = (struct cg_line *)(words + 3 * items);
	return true;
}

void cg_block_free(struct cg_block *block)
{
	free(block->text_memory);
	free(block->scan_memory);
}

static struct cg_text between(const struct cg_block *block, uint32_t first, uint32_t last)
{
	const uint32_t *ends = block->split.field_ends;
	const uint32_t start = (ends - 1)[first] + 1;

	return cg_text_trim((struct cg_text){block->text + start, ends[last] - start});
}

struct cg_text cg_field_text(const struct cg_block *block, uint32_t field)
{
	return between(block, field, field);
}

struct cg_text cg_line_text(const struct cg_block *block, const struct cg_line *line)
{
	return between(block, line->first, line[1].first - 1);
}

/* The token of the number that follows a key, in a first field that ends at `end`. */
HOT_INLINE cg_token key_token(const struct key *key, const char *start, const char *end,
                              uint32_t fields)
{
	const size_t digits = (size_t)(end - start) - key->size - key->is_name;
	uint32_t value;

	if (key->is_name && (fields != 1 || end[-1] != ')'))
		return CG_FIELD_OTHER;
	if (digits - 1 >= CG_FIELD_LONGEST || !cg_word_decimal(end - key->is_name, digits, &value))
		return CG_FIELD_OTHER;
	return (cg_token)value * CG_FIELD_UNIT;
}

HOT_INLINE uint32_t scan_key(const char *start, const char *end, uint32_t fields, cg_token *token)
{
	const uint64_t word = cg_load_word(start);
	const struct key *key = &keys[KEY_SLOT(word)];
	const uint64_t difference = (word ^ cg_load_word(key->text)) & key->mask;

	if (UNLIKELY(key->size == 0))
		return CG_LINE_OTHER;
	if (LIKELY(difference == 0)) {
		*token = key_token(key, start, end, fields);
		return key->kind;
	}
	/* A name need not start with an id. */
	return key->is_name && (difference & key->mask >> 8) == 0 ? key->kind : CG_LINE_OTHER;
}

HOT_INLINE uint32_t scan_line(const char *start, const char *first_end, uint32_t fields,
                              cg_token *token)
{
	if ((*token & CG_FIELD_OTHER) == 0)
		return CG_LINE_COST;
	if (fields == 0)
		return CG_LINE_BLANK;
	while (UNLIKELY(*start <= ' ') && cg_is_blank(*start))
		start++;
	if (UNLIKELY(*start <= '9')) {
		if (*start == '#')
			return CG_LINE_BLANK;
		if (cg_is_digit(*start) || *start == '+' || *start == '-' || *start == '*')
			return CG_LINE_COST;
	}
	return scan_key(start, first_end, fields, token);
}

static void mark_unended(struct cg_line *line)
{
	if (cg_line_kind(line) != CG_LINE_BLANK)
		line->shape |= CG_LINE_UNENDED;
}

static void scan_lines(struct cg_block *block)
{
	const char *const text = block->text;
	const uint32_t *const ends = block->split.field_ends;
	const uint32_t *const last_fields = block->split.last_fields;
	const size_t count = block->split.line_count;
	cg_token *const tokens = block->tokens;
	struct cg_line *const lines = block->lines;
	uint32_t first = 0;

	for (size_t i = 0; i < count; i++) {
		const uint32_t last = last_fields[i];
		const uint32_t fields = last - first + (tokens[last] != CG_FIELD_EMPTY);
		const uint32_t start = (ends - 1)[first] + 1;
		const uint32_t kind = scan_line(text + start, text + ends[first], fields, &tokens[first]);

		lines[i] = (struct cg_line){first, fields << 8 | kind};
		/* The newline before a new run is that run's own. */
		if (UNLIKELY(kind == CG_LINE_NEW_RUN) && i > 0)
			mark_unended(&lines[i - 1]);
		first = last + 1;
	}
	lines[count] = (struct cg_line){first, CG_LINE_END};
	if (block->unended)
		mark_unended(&lines[count - 1]);
}

bool cg_block_scan(struct cg_block *block, const struct cg_vector *vector)
{
	struct cg_split *split = &block->split;

	if (!reserve_scan(block))
		return false;
	memset(block->text + block->size, ' ', CG_PADDING);
	vector->split(block->text, block->size, split);
	memset(split->field_ends + split->field_count, 0, 8 * sizeof *split->field_ends);
	vector->convert(block->text, split->field_ends, split->field_count, block->tokens);
	scan_lines(block);
	return true;
}
