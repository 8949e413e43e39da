#include "base/number.h"

#define EIGHT_DIGITS 100000000U
#define SIXTEEN_DIGITS UINT64_C(10000000000000000)

enum cg_parsed cg_parse_number(struct cg_text text, cg_cost largest, cg_cost *value)
{
	const bool hex = text.size > 2 && text.bytes[0] == '0' && (text.bytes[1] | 0x20) == 'x';
	const char *end = text.bytes + text.size;
	const char *at = text.bytes + (hex ? 2 : 0);
	cg_unsigned sum = 0;
	bool overflow = false;

	if (at == end)
		return CG_NOT_A_NUMBER;
	for (size_t count = (size_t)(end - at - 1) % 8 + 1; at < end; count = 8) {
		uint32_t word;

		at += count;
		if (!(hex ? cg_word_hexadecimal(at, count, &word) : cg_word_decimal(at, count, &word)))
			return CG_NOT_A_NUMBER;
		overflow |= sum >> 95 != 0;
		sum = (hex ? sum << 32 : sum * EIGHT_DIGITS) + word;
	}
	if (overflow || sum > (cg_unsigned)largest)
		return CG_TOO_LARGE;
	*value = (cg_cost)sum;
	return CG_NUMBER;
}

/* Eight digits from 0 to 9, the first of them in the lowest byte. */
HOT_INLINE uint64_t spread_digits(uint32_t value)
{
	const uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
	const uint64_t hundreds = (fours * 10486) >> 20 & UINT64_C(0x0000007f0000007f);
	const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
	const uint64_t tens = (twos * 103) >> 10 & UINT64_C(0x000f000f000f000f);

	return tens | (twos - 10 * tens) << 8;
}

static char *put_word(char *at, uint64_t digits, size_t count)
{
	const uint64_t word = htole64(digits + EACH_BYTE('0'));

	memcpy(at, &word, sizeof word);
	return at + count;
}

static char *put_eight(char *at, uint64_t value)
{
	return put_word(at, spread_digits((uint32_t)(value % EIGHT_DIGITS)), 8);
}

HOT_INLINE char *put_leading(char *at, uint64_t value)
{
	const uint64_t digits = spread_digits((uint32_t)value);
	const size_t zeros = (size_t)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8;

	return put_word(at, digits >> 8 * zeros, 8 - zeros);
}

char *cg_put_digits(char *at, uint64_t value)
{
	if (LIKELY(value < EIGHT_DIGITS))
		return put_leading(at, value);
	if (value < SIXTEEN_DIGITS)
		at = put_leading(at, value / EIGHT_DIGITS);
	else
		at = put_eight(put_leading(at, value / SIXTEEN_DIGITS), value / EIGHT_DIGITS);
	return put_eight(at, value);
}

__attribute__((noinline)) static char *put_wide(char *at, cg_unsigned value)
{
	uint64_t groups[2];
	size_t count = 0;

	for (; value > UINT64_MAX; value /= SIXTEEN_DIGITS)
		groups[count++] = (uint64_t)(value % SIXTEEN_DIGITS);
	at = cg_put_decimal(at, (uint64_t)value);
	while (count-- > 0)
		at = put_eight(put_eight(at, groups[count] / EIGHT_DIGITS), groups[count]);
	return at;
}

static cg_unsigned absolute(cg_cost value)
{
	return value < 0 ? -(cg_unsigned)value : (cg_unsigned)value;
}

size_t cg_format_cost(char text[CG_NUMBER_SIZE], cg_cost value)
{
	text[0] = '-';

	char *end = LIKELY(value >> 64 == 0) ? cg_put_digits(text, (uint64_t)value)
	                                     : put_wide(text + (value < 0), absolute(value));
	*end = '\0';
	return (size_t)(end - text);
}

/* Long multiplication, one bit of `b` at a time, that keeps the product divided. */
static cg_unsigned scale_wide(cg_unsigned a, cg_unsigned b, cg_unsigned divisor)
{
	const cg_unsigned whole = a / divisor, part = a % divisor;
	cg_unsigned quotient = 0, remainder = 0;

	for (int32_t bit = 127; bit >= 0; bit--) {
		const bool set = (b >> bit & 1) != 0;

		quotient = 2 * quotient + (set ? whole : 0) + 2 * remainder / divisor;
		remainder = 2 * remainder % divisor + (set ? part : 0);
		quotient += remainder / divisor;
		remainder %= divisor;
	}
	return quotient;
}

HOT_INLINE cg_unsigned scale(cg_unsigned a, cg_unsigned b, cg_unsigned divisor)
{
	cg_unsigned product;

	if (__builtin_mul_overflow(a, b, &product))
		return scale_wide(a, b, divisor);
	return (product | divisor) >> 64 ? product / divisor : (uint64_t)product / (uint64_t)divisor;
}

cg_cost cg_scale(cg_cost value, cg_cost numerator, cg_cost denominator)
{
	const cg_unsigned quotient = scale(absolute(value), absolute(numerator), absolute(denominator));
	const bool negative = ((value < 0) != (numerator < 0)) != (denominator < 0);

	return (cg_cost)(negative ? -quotient : quotient);
}

size_t cg_format_percent(char text[CG_NUMBER_SIZE], cg_cost part, cg_cost whole)
{
	const cg_unsigned halves = scale(absolute(part), 20000, absolute(whole));
	const cg_unsigned hundredths = (halves + 1) / 2;
	const cg_unsigned units =
		hundredths > UINT64_MAX ? hundredths / 100 : (uint64_t)hundredths / 100;
	const uint32_t decimals = (uint32_t)(hundredths - units * 100);

	text[0] = '-';
	char *end = text + (part < 0 && hundredths != 0);
	end = units > UINT64_MAX ? put_wide(end, units) : cg_put_decimal(end, (uint64_t)units);
	*end++ = '.';
	*end++ = (char)('0' + decimals / 10);
	*end++ = (char)('0' + decimals % 10);
	*end = '\0';
	return (size_t)(end - text);
}
