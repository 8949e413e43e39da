/* Names are any bytes. These keep them text in a terminal and in JSON. */
#include <stdlib.h>

#include "cli/characters.h"
#include "print/out.h"

enum { STEP = 16, TAB_WIDTH = 8 };

typedef int8_t sixteen_bytes __attribute__((vector_size(STEP)));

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

/*
 * Copies some bytes, 16 at a time, and is true if they are all plain ASCII. On the benchmark's
 * instr.out, cg-inspect --jsonl takes 173 ms with this and 218 ms with a loop over single bytes.
 */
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

/* Objective-C's -[Class selector:], with nothing in it that a formula could use. */
static bool is_method(struct cg_text name)
{
	const char *end = cg_text_find(name, "]");

	for (size_t at = 0; at < name.size; at++)
		if (strchr("!|=\"", name.bytes[at]))
			return false;
	return (cg_text_starts(name, "-[") || cg_text_starts(name, "+[")) && end &&
	       cg_text_find(cg_text_between(name.bytes, end), " ");
}

void out_cell(struct out *out, struct cg_text name)
{
	static const bool starts_formula[256] = {
		['='] = true, ['+'] = true, ['-'] = true, ['@'] = true, ['"'] = true, ['\''] = true};

	if (name.size > 0 && starts_formula[(uint8_t)*name.bytes] && !cg_text_is(name, "-") &&
	    !is_method(name)) {
		out_format(out, "\\x%02x", *name.bytes);
		name = cg_text_from(name, 1);
	}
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

char *printable_code(struct cg_text code)
{
	code.size -= cg_count_trailing(code, cg_is_blank);

	char *text = cli_allocate(TAB_WIDTH * code.size + 1, 1);
	for (char *at = text, *stop = text; code.size > 0;) {
		if (cg_take_prefix(&code, "\t")) {
			const size_t blanks = TAB_WIDTH - text_width(stop) % TAB_WIDTH;

			at = stop = (char *)memset(at, ' ', blanks) + blanks;
		} else {
			at = put_character(at, &code, false);
		}
	}
	return text;
}
