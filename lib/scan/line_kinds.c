/* Tells the kinds of line apart, and reads the numbers that the primitives leave. */
#include "base/number.h"
#include "scan/keys.h"

#define KEY(a, b, c, text, kind) \
	[CG_KEY_SLOT((a) | (b) << 8 | (c) << 16)] = {text, ~(UINT64_MAX << 8 * (sizeof(text) - 1)), \
	                                             sizeof(text) - 1, (kind) <= CG_LINE_FRFN, \
	                                             (kind) << CG_FIELD_SHIFT | CG_FIELD_OTHER}

const struct cg_key cg_keys[CG_KEY_SLOTS] = {
	KEY('o', 'b', '=', "ob=(", CG_LINE_OB),      KEY('f', 'l', '=', "fl=(", CG_LINE_FL),
	KEY('f', 'i', '=', "fi=(", CG_LINE_FI),      KEY('f', 'e', '=', "fe=(", CG_LINE_FI),
	KEY('f', 'n', '=', "fn=(", CG_LINE_FN),      KEY('c', 'o', 'b', "cob=(", CG_LINE_COB),
	KEY('c', 'f', 'i', "cfi=(", CG_LINE_CFI),    KEY('c', 'f', 'l', "cfl=(", CG_LINE_CFI),
	KEY('c', 'f', 'n', "cfn=(", CG_LINE_CFN),    KEY('j', 'f', 'i', "jfi=(", CG_LINE_JFI),
	KEY('j', 'f', 'n', "jfn=(", CG_LINE_JFN),    KEY('f', 'r', 'f', "frfn=(", CG_LINE_FRFN),
	KEY('c', 'a', 'l', "calls=", CG_LINE_CALLS), KEY('r', 'c', 'a', "rcalls=", CG_LINE_CALLS),
	KEY('j', 'u', 'm', "jump=", CG_LINE_JUMP),   KEY('j', 'c', 'n', "jcnd=", CG_LINE_JCND),
	KEY('b', 'b', '=', "bb=", CG_LINE_SKIPPED),  KEY('l', 'n', '=', "ln=", CG_LINE_SKIPPED),
	KEY('r', 'e', 'c', "rec=", CG_LINE_SKIPPED),
};

HOT_INLINE const struct cg_key *likely_key(const char *start)
{
	return &cg_keys[CG_KEY_SLOT(cg_load_word(start))];
}

/* The bits in which the line's start differs from the key. */
HOT_INLINE uint64_t difference(const struct cg_key *key, const char *start)
{
	return (cg_load_word(start) ^ cg_load_word(key->text)) & key->mask;
}

/* For a mark: 1 to 7 digits plus one, or else 0. */
HOT_INLINE uint32_t short_number(const char *start, const char *end)
{
	const size_t digits = (size_t)(end - start);
	uint32_t value;

	if (LIKELY(digits - 1 < 4))
		return cg_half_word_decimal(end, digits, &value) ? value + 1 : 0;
	if (UNLIKELY(digits - 1 >= CG_FIELD_LONGEST || !cg_word_decimal(end, digits, &value)))
		return 0;
	return value + 1;
}

/* The same for the last of taken/executed, if both are sound. */
static uint32_t branch_number(const char *start, const char *end)
{
	const uint64_t slashes = cg_bytes_equal(cg_load_word(start), '/');
	const char *slash = start + (slashes ? __builtin_ctzll(slashes) / 8 : 0);

	return slash < end && short_number(start, slash) != 0 ? short_number(slash + 1, end) : 0;
}

/* Addresses are common, and too long for the primitives. Most of them still fit in a token. */
static cg_token address_token(const char *start, const char *end)
{
	const size_t size = (size_t)(end - start);
	uint32_t value;
	const bool read = memcmp(start, "0x", 2) == 0
	                      ? size - 3 < 8 && cg_word_hexadecimal(end, size - 2, &value)
	                      : size == 8 && cg_word_decimal(end, size, &value);

	return read && value <= INT32_MAX / CG_FIELD_UNIT ? (cg_token)value * CG_FIELD_UNIT
	                                                  : CG_FIELD_OTHER;
}

static void mark_unended(struct cg_block *block, const cg_line *line)
{
	const uint32_t kind = cg_line_kind(block->tokens, line);

	if (kind != CG_LINE_BLANK && kind != CG_LINE_UNENDED)
		block->tokens[*line] = cg_mark(CG_LINE_UNENDED, kind);
}

/* The padding makes it safe to look past the line. */
HOT_INLINE bool starts_with(const char *start, const char *prefix)
{
	return memcmp(start, prefix, strlen(prefix)) == 0;
}

/* Comments, headers, names with no id, and whatever is indented. */
static uint32_t kind_of_rare_line(const char *start)
{
	while (cg_is_blank(*start))
		start++;
	if (starts_with(start, CG_MORE_PARTS_COMMENT))
		return CG_LINE_MORE_PARTS;
	if (*start == '#')
		return CG_LINE_BLANK;
	if (cg_is_digit(*start) || *start == '+' || *start == '-' || *start == '*')
		return CG_LINE_COST;
	if (starts_with(start, "==== NEW PROFILING FILE"))
		return CG_LINE_NEW_PROFILE;

	const struct cg_key *key = likely_key(start);
	const bool fits = (difference(key, start) & key->mask >> (key->is_name ? 8 : 0)) == 0;
	return key->size > 0 && fits ? cg_mark_kind(key->mark) : CG_LINE_OTHER;
}

static bool list_naming(struct cg_block *block, const cg_line *line)
{
	struct cg_naming *naming = cg_array_push(&block->namings, sizeof *naming);

	if (naming)
		naming->line = (uint32_t)(line - block->lines);
	return naming != NULL;
}

__attribute__((noinline)) static bool mark_keyless(struct cg_block *block, const cg_line *line,
                                                   const char *start)
{
	if (cg_is_digit(*start)) {
		block->tokens[*line] = address_token(start, block->text + block->split.field_ends[*line]);
		return true;
	}

	const uint32_t kind = kind_of_rare_line(start);
	block->tokens[*line] = cg_mark(kind, 0);
	/* The newline before that line belongs to it. */
	if (kind == CG_LINE_NEW_PROFILE && *start == '=' && line > block->lines)
		mark_unended(block, line - 1);
	return kind < CG_LINE_OB || kind > CG_LINE_FRFN || list_naming(block, line);
}

__attribute__((noinline)) static void mark_transfer(struct cg_block *block, size_t first,
                                                    const struct cg_key *key, const char *start,
                                                    const char *end)
{
	const bool is_branch = cg_mark_kind(key->mark) == CG_LINE_JCND;
	const uint32_t number = is_branch ? branch_number(start, end) : short_number(start, end);
	cg_token *tokens = block->tokens + first;

	tokens[0] = key->mark | (cg_token)(number << CG_MARK_NUMBER_SHIFT);
	if (*end != '\n' && tokens[1] == CG_FIELD_OTHER)
		tokens[1] = address_token(end + 1, block->text + block->split.field_ends[first + 1]);
}

HOT_INLINE void hint(struct cg_block *block, uint32_t kind, uint32_t id)
{
	if (block->hint_count < CG_MOST_HINTS) {
		block->function_ids[block->hint_count] = id;
		block->hint_count += (CG_BIT(CG_LINE_FN) | CG_BIT(CG_LINE_CFN)) >> kind & 1;
	}
}

bool cg_mark_lines(struct cg_block *block)
{
	const char *const text = block->text;
	const uint32_t *const ends = block->split.field_ends;
	cg_token *const tokens = block->tokens;
	const cg_line *const last = block->lines + block->split.line_count;

	for (const cg_line *line = block->lines; line < last; line++) {
		const size_t first = *line;
		if (tokens[first] != CG_FIELD_OTHER)
			continue;

		const char *start = text + (uint32_t)((ends - 1)[first] + 1), *end = text + ends[first];
		const struct cg_key *key = likely_key(start);
		const bool has_key = difference(key, start) == 0;
		if (LIKELY(has_key && key->is_name)) {
			const bool is_use =
				LIKELY(memcmp(end - 1, ")\n", 2) == 0) || memcmp(end - 1, ")\r\n", 3) == 0;
			const uint32_t id = is_use ? short_number(start + key->size, end - 1) : 0;

			tokens[first] = key->mark + (cg_token)(id << CG_MARK_NUMBER_SHIFT);
			hint(block, cg_mark_kind(key->mark), id);
			if (id == 0 && !list_naming(block, line))
				return false;
		} else if (has_key && key->size > 0) {
			mark_transfer(block, first, key, start + key->size, end);
		} else if (!mark_keyless(block, line, start)) {
			return false;
		}
	}
	return true;
}

void cg_mark_end(struct cg_block *block)
{
	const cg_line *const last = block->lines + block->split.line_count;

	block->tokens[*last] = cg_mark(CG_LINE_END, 0);
	if (block->unended)
		mark_unended(block, last - 1);
}
