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

struct cg_text cg_text_trim(struct cg_text text)
{
	while (text.size > 0 && cg_is_blank(text.bytes[0]))
		text = cg_text_from(text, 1);
	while (text.size > 0 && cg_is_blank(text.bytes[text.size - 1]))
		text.size--;
	return text;
}

int cg_text_compare(struct cg_text a, struct cg_text b)
{
	const size_t shared = a.size < b.size ? a.size : b.size;
	const int order = shared ? memcmp(a.bytes, b.bytes, shared) : 0;

	return order ? order : (a.size > b.size) - (a.size < b.size);
}

size_t cg_count_digits(struct cg_text text)
{
	size_t count = 0;

	while (count < text.size && cg_is_digit(text.bytes[count]))
		count++;
	return count;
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
