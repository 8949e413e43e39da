#ifndef CLI_UTF8_H
#define CLI_UTF8_H

#include "cg.h"

/* Reads one character and returns its size, or 0 if the text does not start with valid UTF-8. */
static inline size_t utf8_decode(const char *text, size_t size, uint32_t *character)
{
	static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
	const uint8_t *bytes = (const uint8_t *)text;
	const size_t count = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;

	*character = bytes[0];
	if (bytes[0] < 0x80)
		return 1;
	if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || count > size)
		return 0;
	*character &= 0x7fU >> count;
	for (size_t i = 1; i < count; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		*character = *character << 6 | (bytes[i] & 0x3fU);
	}

	const bool surrogate = *character >= 0xd800 && *character <= 0xdfff;
	return *character < least[count] || *character > 0x10ffff || surrogate ? 0 : count;
}

#endif
