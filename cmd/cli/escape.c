/* Names are any bytes. These keep them text in a terminal and in JSON. */
#include <stdio.h>

#include "out.h"
#include "utf8.h"

enum { LONGEST_ESCAPE = 16, STEP = 16, PIECE = 1024 };

typedef int8_t sixteen_bytes __attribute__((vector_size(STEP)));

/* Controls, what reorders or breaks a line, and the two characters that XML forbids. */
static bool is_hidden(uint32_t c)
{
	return c < 0x20 || (c >= 0x7f && c <= 0x9f) || c == 0x61c || c == 0x200e || c == 0x200f ||
	       (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) || c == 0xfffe ||
	       c == 0xffff;
}

static inline bool is_plain_byte(char c, bool json)
{
	return c >= ' ' && c <= '~' && !(json && (c == '"' || c == '\\'));
}

static inline bool copy_if_plain(char *to, const char *from, bool json)
{
	sixteen_bytes bytes;
	uint64_t halves[2];

	memcpy(&bytes, from, STEP);
	memcpy(to, &bytes, STEP);

	sixteen_bytes special = (bytes < ' ') | (bytes == 0x7f);
	if (json)
		special |= (bytes == '"') | (bytes == '\\');
	memcpy(halves, &special, STEP);
	return (halves[0] | halves[1]) == 0;
}

/* Copies the plain ASCII that the text starts with, and returns its length. */
static inline size_t copy_plain(char *to, const char *from, size_t size, bool json)
{
	size_t at = 0;

	while (at + STEP <= size && copy_if_plain(to + at, from + at, json))
		at += STEP;
	if (size >= STEP && at + STEP > size &&
	    copy_if_plain(to + size - STEP, from + size - STEP, json))
		return size;
	for (; at < size && is_plain_byte(from[at], json); at++)
		to[at] = from[at];
	return at;
}

/* Writes the first character of `rest` in safe form, and takes it off. */
static char *put_character(char *at, struct cg_text *rest, bool json)
{
	uint32_t character;
	const size_t valid = utf8_decode(rest->bytes, rest->size, &character);
	const size_t size = valid ? valid : 1;

	if (valid && !is_hidden(character)) {
		if (json && (character == '"' || character == '\\'))
			*at++ = '\\';
		at = mempcpy(at, rest->bytes, size);
	} else if (valid && json) {
		at += snprintf(at, LONGEST_ESCAPE, "\\u%04x", character);
	} else {
		for (size_t i = 0; i < size; i++)
			at += snprintf(at, 6, json ? "\\\\x%02x" : "\\x%02x", (uint8_t)rest->bytes[i]);
	}
	*rest = (struct cg_text){rest->bytes + size, rest->size - size};
	return at;
}

static inline void put_text(struct out *out, struct cg_text rest, bool json)
{
	while (rest.size > 0) {
		const size_t piece = rest.size < PIECE ? rest.size : PIECE;
		char *at = out_room(out, PIECE + LONGEST_ESCAPE);
		const size_t plain = copy_plain(at, rest.bytes, piece, json);

		rest = (struct cg_text){rest.bytes + plain, rest.size - plain};
		out->at = plain < piece ? put_character(at + plain, &rest, json) : at + plain;
	}
}

void out_name(struct out *out, struct cg_text name)
{
	put_text(out, name, false);
}

void out_json_text(struct out *out, struct cg_text text)
{
	put_text(out, text, true);
}

char *printable(struct cg_text name)
{
	size_t special = 0;

	for (size_t i = 0; i < name.size; i++)
		special += !is_plain_byte(name.bytes[i], false);

	char *text = cli_allocate(name.size + 3 * special + 2, 1);
	if (special == 0 && name.size > 0)
		return memcpy(text, name.bytes, name.size);
	for (char *at = text; name.size > 0;)
		at = put_character(at, &name, false);
	return text;
}
