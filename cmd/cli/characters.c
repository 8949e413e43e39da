#include "cli/characters.h"

#include <stdio.h>
#include <string.h>

static bool ascii_only;

void escape_non_ascii(void)
{
	ascii_only = true;
}

size_t utf8_decode(const char *text, size_t size, uint32_t *character)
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

/* Controls, what reorders or breaks a line, and the two characters that XML forbids. */
static bool is_hidden(uint32_t c)
{
	return c < 0x20 || (c >= 0x7f && c <= 0x9f) || c == 0x61c || c == 0x200e || c == 0x200f ||
	       (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) || c == 0xfffe ||
	       c == 0xffff;
}

char *put_character(char *at, struct cg_text *rest, bool json)
{
	uint32_t character;
	const size_t valid = utf8_decode(rest->bytes, rest->size, &character);
	const size_t size = valid ? valid : 1;

	if (valid && !is_hidden(character) && !(ascii_only && !json && size > 1)) {
		if (json && (character == '"' || character == '\\'))
			*at++ = '\\';
		at = mempcpy(at, rest->bytes, size);
	} else if (valid && json) {
		at += snprintf(at, LONGEST_ESCAPE, "\\u%04x", character);
	} else {
		for (size_t i = 0; i < size; i++)
			at += snprintf(at, 6, json ? "\\\\x%02x" : "\\x%02x", (uint8_t)rest->bytes[i]);
	}
	*rest = cg_text_from(*rest, size);
	return at;
}
