/* Digits to numbers and back, a word at a time. */
#ifndef CG_NUMBER_H
#define CG_NUMBER_H

#include <endian.h>
#include <string.h>

#include "base/support.h"

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (uint8_t)(value))

/* Eight bytes, the first of them lowest. */
HOT_INLINE uint64_t cg_load_word(const char *bytes)
{
	uint64_t word;

	memcpy(&word, bytes, sizeof word);
	return le64toh(word);
}

/* Ones in the last `count` (0 to 8) bytes of a word. */
HOT_INLINE uint64_t cg_last_bytes(size_t count)
{
	return cg_load_word(&"\0\0\0\0\0\0\0\0\xff\xff\xff\xff\xff\xff\xff\xff"[count]);
}

/* The high bit of each byte that is `c`. */
HOT_INLINE uint64_t cg_bytes_equal(uint64_t word, char c)
{
	const uint64_t other = word ^ EACH_BYTE(c);

	return ~(((other & EACH_BYTE(0x7f)) + EACH_BYTE(0x7f)) | other) & EACH_BYTE(0x80);
}

/* Reads the `count` (1 to 8) bytes before `end` as decimal. All 8 must be readable. */
HOT_INLINE bool cg_word_decimal(const char *end, size_t count, uint32_t *value)
{
	uint64_t word = (cg_load_word(end - 8) ^ EACH_BYTE('0')) & cg_last_bytes(count);
	const bool digits = (((word + EACH_BYTE(0x76)) | word) & EACH_BYTE(0x80)) == 0;

	word = (word * (10 << 8 | 1)) >> 8 & UINT64_C(0x00ff00ff00ff00ff);
	word = (word * (100 << 16 | 1)) >> 16 & UINT64_C(0x0000ffff0000ffff);
	*value = (uint32_t)((word * (UINT64_C(10000) << 32 | 1)) >> 32);
	return digits;
}

/* The same for 1 to 4 bytes, in half the instructions. */
HOT_INLINE bool cg_half_word_decimal(const char *end, size_t count, uint32_t *value)
{
	uint32_t half = (uint32_t)((cg_load_word(end - 8) >> 32) ^ 0x30303030) &
	                (uint32_t)(cg_last_bytes(count) >> 32);

	if (((half + 0x76767676) | half) & 0x80808080)
		return false;
	half = (half * (10 << 8 | 1)) >> 8 & 0x00ff00ff;
	*value = (half * (100 << 16 | 1)) >> 16;
	return true;
}

/* The high bit of each byte that lies from `low` to `high`. All bytes are under 0x80. */
HOT_INLINE uint64_t cg_bytes_within(uint64_t word, char low, char high)
{
	return (word + EACH_BYTE(0x80 - low)) & ~(word + EACH_BYTE(0x7f - high)) & EACH_BYTE(0x80);
}

/* As cg_word_decimal. */
HOT_INLINE bool cg_word_hexadecimal(const char *end, size_t count, uint32_t *value)
{
	const uint64_t used = cg_last_bytes(count);
	const uint64_t bytes = cg_load_word(end - 8) & used;
	const uint64_t ascii = bytes & EACH_BYTE(0x7f);
	const uint64_t letters = cg_bytes_within(ascii | EACH_BYTE(0x20), 'a', 'f');
	const uint64_t valid = (cg_bytes_within(ascii, '0', '9') | letters) & ~bytes;
	uint64_t word = (bytes & EACH_BYTE(0x0f)) + (letters >> 7) * 9;

	word = (word << 4 | word >> 8) & UINT64_C(0x00ff00ff00ff00ff);
	word = (word << 8 | word >> 16) & UINT64_C(0x0000ffff0000ffff);
	*value = (uint32_t)(word << 16 | word >> 32);
	return valid == (used & EACH_BYTE(0x80));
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
