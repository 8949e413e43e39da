/* Digits to numbers and back, a word at a time. */
#ifndef CG_NUMBER_H
#define CG_NUMBER_H

#include <endian.h>
#include <string.h>

#include "support.h"

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (uint8_t)(value))

/* Eight bytes, the first of them lowest. */
HOT_INLINE uint64_t cg_load_word(const char *bytes)
{
	uint64_t word;

	memcpy(&word, bytes, sizeof word);
	return le64toh(word);
}

/* Reads the `count` (1 to 8) bytes before `end` as decimal. All 8 must be readable. */
HOT_INLINE bool cg_word_decimal(const char *end, size_t count, uint32_t *value)
{
	uint64_t word = (cg_load_word(end - 8) ^ EACH_BYTE('0')) & (UINT64_MAX << (64 - 8 * count));
	const bool digits = (((word + EACH_BYTE(0x76)) | word) & EACH_BYTE(0x80)) == 0;

	word = (word * (10 << 8 | 1)) >> 8 & UINT64_C(0x00ff00ff00ff00ff);
	word = (word * (100 << 16 | 1)) >> 16 & UINT64_C(0x0000ffff0000ffff);
	*value = (uint32_t)((word * (UINT64_C(10000) << 32 | 1)) >> 32);
	return digits;
}

enum cg_parsed { CG_NUMBER, CG_NOT_A_NUMBER, CG_TOO_LARGE };

/*
 * Reads all of the text as an unsigned decimal or 0x number of at most `largest`, which is under
 * 2^120. The 8 bytes before the text must be readable.
 */
enum cg_parsed cg_parse_number(struct cg_text text, cg_cost largest, cg_cost *value);

/* Writes decimal digits and returns their end. It may write up to 8 bytes past that. */
char *cg_put_digits(char *at, uint64_t value);

HOT_INLINE char *cg_put_decimal(char *at, uint64_t value)
{
	if (value >= 10)
		return cg_put_digits(at, value);
	*at = (char)('0' + value);
	return at + 1;
}

#endif
