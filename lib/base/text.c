#include <string.h>

#include "base/support.h"

struct cg_text cg_text_of(const char *string)
{
	return (struct cg_text){string, strlen(string)};
}

bool cg_text_is(struct cg_text text, const char *string)
{
	return text.size == strlen(string) && cg_text_starts(text, string);
}

bool cg_text_starts(struct cg_text text, const char *prefix)
{
	const size_t size = strlen(prefix);

	return size == 0 || (text.size >= size && memcmp(text.bytes, prefix, size) == 0);
}

bool cg_text_ends(struct cg_text text, const char *suffix)
{
	const size_t size = strlen(suffix);

	return text.size >= size && cg_text_starts(cg_text_from(text, text.size - size), suffix);
}

const char *cg_text_find(struct cg_text text, const char *piece)
{
	return memmem(text.bytes, text.size, piece, strlen(piece));
}

struct cg_text cg_text_trim(struct cg_text text)
{
	text.size -= cg_count_trailing(text, cg_is_blank);
	return text.size > 0 ? cg_text_from(text, cg_count_leading(text, cg_is_blank)) : text;
}

int cg_text_compare(struct cg_text a, struct cg_text b)
{
	const size_t shared = a.size < b.size ? a.size : b.size;
	const int order = shared ? memcmp(a.bytes, b.bytes, shared) : 0;

	return order ? order : (a.size > b.size) - (a.size < b.size);
}

bool cg_parse_count(struct cg_text text, uint64_t *count)
{
	*count = 0;
	for (size_t i = 0; i < text.size; i++)
		if (!cg_is_digit(text.bytes[i]) || __builtin_mul_overflow(*count, 10, count) ||
		    __builtin_add_overflow(*count, text.bytes[i] - '0', count))
			return false;
	return text.size > 0;
}

bool cg_take_prefix(struct cg_text *rest, const char *prefix)
{
	const bool found = cg_text_starts(*rest, prefix);

	if (found)
		*rest = cg_text_from(*rest, strlen(prefix));
	return found;
}

bool cg_take_suffix(struct cg_text *rest, const char *suffix)
{
	const bool found = cg_text_ends(*rest, suffix);

	rest->size -= found ? strlen(suffix) : 0;
	return found;
}

struct cg_text cg_take_until(struct cg_text *rest, char separator)
{
	const char *found = memchr(rest->bytes, separator, rest->size);
	const struct cg_text taken = found ? cg_text_between(rest->bytes, found) : *rest;

	*rest = cg_text_from(*rest, taken.size + (found != NULL));
	return taken;
}

struct cg_text cg_take_word(struct cg_text *rest)
{
	*rest = cg_text_trim(*rest);

	struct cg_text word = {rest->bytes, 0};
	while (word.size < rest->size && !cg_is_blank(word.bytes[word.size]))
		word.size++;
	*rest = cg_text_from(*rest, word.size);
	return word;
}
