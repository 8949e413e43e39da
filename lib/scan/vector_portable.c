/* The scanner's primitives for any processor, on 64-bit words. */
#include "base/number.h"
#include "scan/vector.h"

HOT_INLINE uint64_t separator_bytes(uint64_t word)
{
	/* Setting one bit turns a tab into a carriage return. */
	return cg_bytes_equal(word, ' ') | cg_bytes_equal(word, '\n') |
	       cg_bytes_equal(word | EACH_BYTE(4), '\r');
}

HOT_INLINE uint64_t gather_high_bits(uint64_t word)
{
	return (word * UINT64_C(0x0002040810204081)) >> 56;
}

HOT_INLINE struct cg_masks classify(const char *text)
{
	struct cg_masks masks = {0, 0};

	for (uint32_t at = 0; at < 64; at += 8) {
		const uint64_t word = cg_load_word(text + at);

		masks.separators |= gather_high_bits(separator_bytes(word)) << at;
		masks.newlines |= gather_high_bits(cg_bytes_equal(word, '\n')) << at;
	}
	return masks;
}

HOT_INLINE uint32_t list_bits(uint64_t bits, uint32_t base, uint32_t *list)
{
	uint32_t count = 0;

	for (; bits != 0; bits &= bits - 1)
		list[count++] = base + (uint32_t)__builtin_ctzll(bits);
	return count;
}

HOT_INLINE uint64_t select_bits(uint64_t bits, uint64_t mask)
{
	uint64_t selected = 0;

	for (uint32_t at = 0; mask != 0; mask &= mask - 1, at++)
		selected |= (uint64_t)((bits & mask & -mask) != 0) << at;
	return selected;
}

static void split(const char *text, uint32_t size, struct cg_split *result)
{
	cg_split_with(classify, list_bits, select_bits, text, size, result);
}

HOT_INLINE cg_token token_before(const char *end)
{
	const uint64_t separators = separator_bytes(cg_load_word(end - 8));

	if (separators == 0)
		return CG_FIELD_OTHER;

	const size_t size = (size_t)__builtin_clzll(separators) / 8;
	if (size == 0)
		return CG_FIELD_EMPTY;

	const char first = *(end - size);
	if (first == '*' && size == 1)
		return CG_FIELD_RELATIVE;

	const bool relative = size > 1 && (first == '+' || first == '-');
	uint32_t value;
	if (!cg_word_decimal(end, size - relative, &value))
		return CG_FIELD_OTHER;
	return (cg_token)value * (first == '-' ? -CG_FIELD_UNIT : CG_FIELD_UNIT) + relative;
}

static void convert(const char *text, const uint32_t *ends, uint32_t count, cg_token *tokens)
{
	for (uint32_t i = 0; i < count; i++)
		tokens[i] = token_before(text + ends[i]);
}

const struct cg_vector cg_vector_portable = {split, convert};
