/* Fits names to a width, keeping what a reader knows them by. */
#include <locale.h>
#include <wchar.h>

#include "out.h"
#include "utf8.h"

static const char ellipsis[] = "...";
enum { ELLIPSIS = sizeof ellipsis - 1 };

/* Returns the size of the first character, and gives its width. */
static size_t measure(const char *text, size_t *width)
{
	static bool prepared;
	uint32_t character;

	*width = 1;
	if ((uint8_t)*text < 0x80)
		return 1;
	if (!prepared)
		setlocale(LC_CTYPE, "C.UTF-8");
	prepared = true;

	const size_t size = utf8_decode(text, strnlen(text, 4), &character);
	const int columns = size ? wcwidth((wchar_t)character) : 1;
	*width = columns < 0 ? 1 : (size_t)columns;
	return size ? size : 1;
}

size_t text_width(const char *text)
{
	size_t total = 0;

	for (size_t width; *text; total += width)
		text += measure(text, &width);
	return total;
}

/* The first place in the text that has at least `columns` before it. */
static char *skip_columns(char *text, size_t columns)
{
	for (size_t width, skipped = 0; *text && skipped < columns; skipped += width)
		text += measure(text, &width);
	return text;
}

/* Puts an ellipsis in place of the bytes from `start` to `end`, of which there are at least 3. */
static void elide(char *start, const char *end)
{
	memmove(mempcpy(start, ellipsis, ELLIPSIS), end, strlen(end) + 1);
}

/* The length of an operator's name or "(anonymous namespace)", whose brackets open nothing. */
static size_t inert_size(const char *text)
{
	static const char anonymous[] = "(anonymous namespace)", keyword[] = "operator";

	if (*text == '(' && strncmp(text, anonymous, sizeof anonymous - 1) == 0)
		return sizeof anonymous - 1;
	if (*text == '-' && text[1] == '>')
		return 2;
	if (*text != 'o' || strncmp(text, keyword, sizeof keyword - 1) != 0)
		return 0;

	const size_t signs = strspn(text + sizeof keyword - 1, "<=>");
	return sizeof keyword - 1 + (signs < 3 ? signs : 3);
}

/* Shortens what lies inside each outermost pair of brackets, but for one that opens the name. */
static void collapse(char *name, char open, char close)
{
	char *to = name, *inside = NULL;
	size_t depth = 0;

	for (const char *from = name; *from;) {
		const size_t inert = inert_size(from);

		if (inert == 0 && *from == close && depth > 0 && --depth == 0 && to - inside > ELLIPSIS)
			to = mempcpy(inside, ellipsis, ELLIPSIS);
		if (inert == 0 && *from == open && from > name && depth++ == 0)
			inside = to + 1;
		for (size_t count = inert ? inert : 1; count > 0; count--)
			*to++ = *from++;
	}
	*to = '\0';
}

static void cut_middle(char *text, size_t width, size_t head)
{
	const size_t whole = text_width(text);

	if (whole <= width || width <= ELLIPSIS + head)
		return;

	/* A wide character can take the head one column past its share. */
	char *start = skip_columns(text, head);
	const size_t rest = text_width(start);
	elide(start, skip_columns(start, rest - (width - ELLIPSIS - (whole - rest))));
}

void shorten_name(char *name, size_t width)
{
	if (text_width(name) > width)
		collapse(name, '<', '>');
	if (text_width(name) > width)
		collapse(name, '(', ')');
	/* Callers follow a name under --separate-callers, and namespaces go before it otherwise. */
	if (width > ELLIPSIS)
		cut_middle(name, width, (width - ELLIPSIS) * (strchr(name, '\'') ? 2 : 1) / 3);
}

void shorten_path(char *path, size_t width)
{
	if (text_width(path) <= width)
		return;
	cut_middle(path, width, 0);

	const char *slash = strncmp(path, ellipsis, ELLIPSIS) == 0 ? strchr(path, '/') : NULL;
	if (slash)
		elide(path, slash);
}

struct cg_text base_name(struct cg_text path)
{
	const char *slash = memrchr(path.bytes, '/', path.size);
	const size_t start = slash ? (size_t)(slash + 1 - path.bytes) : 0;

	return (struct cg_text){path.bytes + start, path.size - start};
}
