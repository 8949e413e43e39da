/* Names are any bytes. These keep them text in a terminal and in JSON. */
#include <stdio.h>
#include <stdlib.h>

#include "print/out.h"
#include "print/utf8.h"

enum { LONGEST_ESCAPE = 16, STEP = 16 };

typedef int8_t sixteen_bytes __attribute__((vector_size(STEP)));

/* Controls, what reorders or breaks a line, and the two characters that XML forbids. */
static bool is_hidden(uint32_t c)
{
	return c < 0x20 || (c >= 0x7f && c <= 0x9f) || c == 0x61c || c == 0x200e || c == 0x200f ||
	       (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) || c == 0xfffe ||
	       c == 0xffff;
}

static inline sixteen_bytes special_in(sixteen_bytes bytes, bool json)
{
	const sixteen_bytes special = (bytes < ' ') | (bytes == 0x7f);

	return json ? special | (bytes == '"') | (bytes == '\\') : special;
}

/* Copies the first and the last `width` bytes of up to twice as many, and gives them as a word
 * each. */
static inline sixteen_bytes copy_ends(char *to, const char *from, size_t size, size_t width)
{
	typedef uint64_t two_words __attribute__((vector_size(STEP)));
	uint64_t first = UINT64_C(0x2020202020202020), last = first;

	memcpy(&first, from, width);
	memcpy(&last, from + size - width, width);
	memcpy(to, &first, width);
	memcpy(to + size - width, &last, width);
	return (sixteen_bytes)(two_words){first, last};
}

/* Copies some bytes with no loop over single ones. True if they are all plain ASCII. */
OUT_INLINE bool copy_plain(char *to, const char *from, size_t size, bool json)
{
	sixteen_bytes special = {0}, bytes;
	uint64_t halves[2];

	for (size_t at = 0; size >= STEP && at < size; at += STEP) {
		const size_t start = at + STEP < size ? at : size - STEP;

		memcpy(&bytes, from + start, STEP);
		memcpy(to + start, &bytes, STEP);
		special |= special_in(bytes, json);
	}
	if (size < STEP) {
		bytes = size >= 8   ? copy_ends(to, from, size, 8)
		        : size >= 4 ? copy_ends(to, from, size, 4)
		        : size >= 2 ? copy_ends(to, from, size, 2)
		                    : copy_ends(to, from, size, 1);
		special = special_in(bytes, json);
	}
	memcpy(halves, &special, STEP);
	return (halves[0] | halves[1]) == 0;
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

static void put_slowly(struct out *out, struct cg_text rest, bool json)
{
	while (rest.size > 0)
		out->at = put_character(out_room(out, LONGEST_ESCAPE), &rest, json);
}

OUT_INLINE void put_text(struct out *out, struct cg_text text, bool json)
{
	if (text.size == 0)
		return;
	if (text.size <= OUT_BUFFER_SIZE &&
	    copy_plain(out_room(out, text.size), text.bytes, text.size, json))
		out->at += text.size;
	else
		put_slowly(out, text, json);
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
	char *text = cli_need(malloc(name.size + 1));

	text[name.size] = '\0';
	if (name.size == 0 || copy_plain(text, name.bytes, name.size, false))
		return text;
	free(text);
	text = cli_allocate(4 * name.size + 1, 1);
	for (char *at = text; name.size > 0;)
		at = put_character(at, &name, false);
	return text;
}
