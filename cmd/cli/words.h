/* Takes apart the lines of other profilers' reports. */
#ifndef CLI_WORDS_H
#define CLI_WORDS_H

#include <string.h>

#include "cg.h"

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r' || c == '\f';
}

static inline bool is_decimal(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_hexadecimal(char c)
{
	return is_decimal(c) || (c >= 'a' && c <= 'f');
}

static inline const char *text_end(struct cg_text text)
{
	return text.bytes + text.size;
}

static inline struct cg_text text_between(const char *start, const char *end)
{
	return (struct cg_text){start, (size_t)(end - start)};
}

static inline struct cg_text text_after(struct cg_text text, size_t size)
{
	return (struct cg_text){text.bytes + size, text.size - size};
}

static inline size_t count_leading(struct cg_text text, bool (*accepts)(char))
{
	size_t size = 0;

	while (size < text.size && accepts(text.bytes[size]))
		size++;
	return size;
}

static inline size_t count_trailing(struct cg_text text, bool (*accepts)(char))
{
	size_t size = 0;

	while (size < text.size && accepts(text.bytes[text.size - 1 - size]))
		size++;
	return size;
}

static inline bool consists_of(struct cg_text text, bool (*accepts)(char))
{
	return text.size > 0 && count_leading(text, accepts) == text.size;
}

static inline struct cg_text trim_start(struct cg_text text)
{
	return text_after(text, count_leading(text, is_blank));
}

static inline struct cg_text trim_end(struct cg_text text)
{
	return (struct cg_text){text.bytes, text.size - count_trailing(text, is_blank)};
}

static inline bool text_has(struct cg_text text, const char *piece)
{
	return memmem(text.bytes, text.size, piece, strlen(piece)) != NULL;
}

static inline bool text_ends(struct cg_text text, const char *suffix)
{
	const size_t size = strlen(suffix);

	return text.size >= size && memcmp(text_end(text) - size, suffix, size) == 0;
}

/* Each of these removes from the text what it takes, and leaves it alone if that is not there. */

static inline bool take_prefix(struct cg_text *text, const char *prefix)
{
	const bool found = cg_text_starts(*text, prefix);

	*text = text_after(*text, found ? strlen(prefix) : 0);
	return found;
}

static inline bool take_suffix(struct cg_text *text, const char *suffix)
{
	const bool found = text_ends(*text, suffix);

	text->size -= found ? strlen(suffix) : 0;
	return found;
}

static inline struct cg_text take_trailing(struct cg_text *text, bool (*accepts)(char))
{
	const size_t size = count_trailing(*text, accepts);

	text->size -= size;
	return (struct cg_text){text_end(*text), size};
}

/* Empty at the end of the text. */
static inline struct cg_text take_word(struct cg_text *text)
{
	const struct cg_text rest = trim_start(*text);
	size_t size = 0;

	while (size < rest.size && !is_blank(rest.bytes[size]))
		size++;
	*text = text_after(rest, size);
	return (struct cg_text){rest.bytes, size};
}

/* Up to the separator, which is dropped, or else all of the text. */
static inline struct cg_text take_until(struct cg_text *text, char separator)
{
	const char *found = memchr(text->bytes, separator, text->size);
	const struct cg_text taken = found ? text_between(text->bytes, found) : *text;

	*text = text_after(*text, taken.size + (found != NULL));
	return taken;
}

/* False unless the text is a decimal number below 2^64. */
static inline bool parse_count(struct cg_text text, uint64_t *count)
{
	*count = 0;
	for (size_t i = 0; i < text.size; i++)
		if (!is_decimal(text.bytes[i]) || __builtin_mul_overflow(*count, 10, count) ||
		    __builtin_add_overflow(*count, text.bytes[i] - '0', count))
			return false;
	return text.size > 0;
}

#endif
