/* The scanner's primitives for any processor. */
#include "base/number.h"
#include "scan/vector.h"

/* The compiler turns these into whatever vectors the processor always has. */
typedef uint8_t sixteen_bytes __attribute__((vector_size(16)));

/* One bit for each byte that is all ones. */
HOT_INLINE uint64_t bits_of(sixteen_bytes found)
{
	const sixteen_bytes bits =
		found & (sixteen_bytes){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
	uint64_t halves[2];

	memcpy(halves, &bits, sizeof halves);
	return halves[0] * EACH_BYTE(1) >> 56 | (halves[1] * EACH_BYTE(1) >> 56) << 8;
}

HOT_INLINE struct cg_masks classify(const char *text)
{
	struct cg_masks masks = {0, 0};

	UNROLLED
	for (uint32_t at = 0; at < 64; at += sizeof(sixteen_bytes)) {
		sixteen_bytes bytes;

		memcpy(&bytes, text + at, sizeof bytes);

		const sixteen_bytes newlines = (sixteen_bytes)(bytes == '\n');
		/* Setting one bit turns a tab into a carriage return. */
		const sixteen_bytes blanks = (sixteen_bytes)((bytes == ' ') | ((bytes | 4) == '\r'));
		masks.separators |= bits_of(blanks | newlines) << at;
		masks.newlines |= bits_of(newlines) << at;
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

enum byte_class { ANY_OTHER, SEPARATOR, PLUS, MINUS, STAR, CLASSES };

static const uint8_t classes[256] = {
	[' '] = SEPARATOR, ['\t'] = SEPARATOR, ['\r'] = SEPARATOR, ['\n'] = SEPARATOR,
	['+'] = PLUS,      ['-'] = MINUS,      ['*'] = STAR,
};

/* A token is the value of the field's last digits, times the factor, plus the flags. */
struct form {
	int8_t factor, flags;
};

/* By the class of the byte before the digits, first for none and then for some. */
static const struct form forms[2][CLASSES] = {
	{{0, CG_FIELD_OTHER},
     {0, CG_FIELD_EMPTY},
     {0, CG_FIELD_OTHER},
     {0, CG_FIELD_OTHER},
     {0, CG_FIELD_RELATIVE}},
	{{0, CG_FIELD_OTHER},
     {CG_FIELD_UNIT, 0},
     {CG_FIELD_UNIT, CG_FIELD_RELATIVE},
     {-CG_FIELD_UNIT, CG_FIELD_RELATIVE},
     {0, CG_FIELD_OTHER}},
};

/* It has no branch, since none could be predicted. */
HOT_INLINE cg_token token_before(const char *end)
{
	const uint64_t units = cg_load_word(end - 8) ^ EACH_BYTE('0');
	const uint64_t others =
		(((units & EACH_BYTE(0x7f)) + EACH_BYTE(0x76)) | units) & EACH_BYTE(0x80);
	const size_t digits = (size_t)__builtin_clzll(others | 0x80) / 8;
	const uint8_t *before = (const uint8_t *)end - digits - 1;
	const uint32_t class = classes[before[0]];
	/* A sign or star must start the field, and leave it short enough. */
	const bool fits =
		(class == SEPARATOR) | ((classes[before[-1]] == SEPARATOR) & (digits < CG_FIELD_LONGEST));
	const struct form form = forms[digits > 0][class & -(uint32_t)fits];
	uint32_t value;

	cg_word_decimal(end, digits, &value);
	return (cg_token)value * form.factor + form.flags;
}

static void convert(const char *text, const uint32_t *ends, uint32_t count, cg_token *tokens)
{
	for (uint32_t i = 0; i < count; i++)
		tokens[i] = token_before(text + ends[i]);
}

const struct cg_vector cg_vector_portable = {split, convert};
