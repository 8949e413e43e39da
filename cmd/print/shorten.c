/* Fits names to a width, keeping what a reader knows them by. */
#include <ctype.h>
#include <locale.h>
#include <stdlib.h>
#include <wchar.h>

#include "cli/characters.h"
#include "print/out.h"

static const char ellipsis[] = "...";
enum {
	ELLIPSIS = sizeof ellipsis - 1,
	ESCAPE = sizeof "\\xe9" - 1,
	SHORTEST_NAME = 32, /* that a caption is cut from */
	TWO_ENDS = 20       /* the least room to show both of a name's */
};

/* wcwidth needs a locale that knows Unicode, whichever the user's is. */
static int columns_of(uint32_t character)
{
	static _Thread_local locale_t unicode;

	if (!unicode)
		unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);

	const locale_t own = uselocale(unicode);
	const int columns = wcwidth((wchar_t)character);
	uselocale(own);
	return columns;
}

/* Such as \xe9, which stands for one byte and is never cut. */
static bool is_escape(const char *text)
{
	return text[0] == '\\' && text[1] == 'x' && cg_is_hex(text[2]) && cg_is_hex(text[3]);
}

/* Returns the size of the first character, and gives its width. */
static size_t measure(const char *text, size_t *width)
{
	uint32_t character;

	*width = is_escape(text) ? ESCAPE : 1;
	if ((uint8_t)*text < 0x80)
		return *width;

	const size_t size = utf8_decode(text, strnlen(text, 4), &character);
	const int columns = size ? columns_of(character) : 1;
	*width = columns < 0 ? 1 : (size_t)columns;
	return size ? size : 1;
}

static bool is_ascii(const char *text, size_t size)
{
	uint64_t bits = 0;
	size_t at = 0;

	for (uint64_t word; at + sizeof word <= size; at += sizeof word) {
		memcpy(&word, text + at, sizeof word);
		bits |= word;
	}
	for (; at < size; at++)
		bits |= (uint8_t)text[at];
	return (bits & UINT64_C(0x8080808080808080)) == 0;
}

size_t text_width(const char *text)
{
	const size_t size = strlen(text);
	size_t total = 0;

	if (is_ascii(text, size))
		return size;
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

/* The last place in the text that has at most `columns` before it. */
static char *fit_columns(char *text, size_t columns)
{
	for (size_t width, size; *text; text += size, columns -= width) {
		size = measure(text, &width);
		if (width > columns)
			break;
	}
	return text;
}

/* Puts an ellipsis in place of the bytes from `start` to `end`, of which there are at least 3. */
static void elide(char *start, const char *end)
{
	memmove(mempcpy(start, ellipsis, ELLIPSIS), end, strlen(end) + 1);
}

/* The length of an operator's name or "(anonymous namespace)", whose brackets open nothing. */
static inline size_t inert_size(const char *text)
{
	static const char anonymous[] = "(anonymous namespace)", keyword[] = "operator";

	if (*text == '(' && strncmp(text, anonymous, sizeof anonymous - 1) == 0)
		return sizeof anonymous - 1;
	if (*text == '-' && text[1] == '>')
		return 2;
	if (*text != 'o' || strncmp(text, keyword, sizeof keyword - 1) != 0)
		return 0;

	/* In operator>><char> the third sign opens the arguments. */
	const char *signs = text + sizeof keyword - 1;
	const size_t count = strspn(signs, "<=>");
	return sizeof keyword - 1 +
	       (count > 2                                       ? 2U + (signs[2] != '<')
	        : count > 1 && *signs != '<' && signs[1] == '<' ? 1
	                                                        : count);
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

	char *start = fit_columns(text, head);
	const size_t rest = text_width(start);
	elide(start, skip_columns(start, rest - (width - ELLIPSIS - (whole - rest))));
}

void shorten_text(char *text, size_t width)
{
	if (width > ELLIPSIS && text_width(text) > width)
		elide(fit_columns(text, width - ELLIPSIS), text + strlen(text));
}

static void erase_all(char *text, const char *piece)
{
	const size_t size = strlen(piece);
	char *to = text;

	for (const char *from = text; *from;)
		if (*from == *piece && strncmp(from, piece, size) == 0)
			from += size;
		else
			*to++ = *from++;
	*to = '\0';
}

/* Callgrind names a function with no symbol by its address, padded to 16 digits. */
static void drop_zeros(char *name)
{
	if (strncmp(name, "0x0", 3) != 0)
		return;

	const char *digits = name + 2 + strspn(name + 2, "0");
	digits -= !isxdigit((uint8_t)*digits);
	memmove(name + 2, digits, strlen(digits) + 1);
}

static void drop_return_type(char *name)
{
	const char *start = cg_bare_name(cg_symbol(cg_text_of(name))).bytes;

	memmove(name, start, strlen(start) + 1);
}

/* Rust's <Vec<T> as Drop>::drop and <Vec<T>>::push become Vec<T>::drop and Vec<T>::push. */
static void drop_trait(char *name)
{
	char *end = NULL;
	size_t depth = 0;

	for (char *at = name; *name == '<' && *at; at += inert_size(at) ? inert_size(at) : 1) {
		if (depth == 1 && !end && strncmp(at, " as ", 4) == 0)
			end = at;
		depth += *at == '<';
		if (*at != '>' || --depth > 0)
			continue;
		if (at[1] == ':') {
			memmove(end ? end : at, at + 1, strlen(at + 1) + 1);
			memmove(name, name + 1, strlen(name + 1) + 1);
		}
		return;
	}
}

/* What follows the first ::, or PHP's \ or ->, before any mark; or NULL. */
static char *after_scope(char *name)
{
	for (char *at = name; *(at += strcspn(at, "':\\-")) && *at != '\''; at++) {
		if (at[0] == ':' && at[1] == ':')
			return at + 2;
		if (at[0] == '-' && at[1] == '>' && (isalpha((uint8_t)at[2]) || at[2] == '_'))
			return at + 2;
		if (at[0] == '\\' && isupper((uint8_t)at[1]) && at > name && isalnum((uint8_t)at[-1]))
			return at + 1;
	}
	return NULL;
}

/* Drops outer namespaces and classes until the name fits, or only the innermost name is left. */
static void drop_scopes(char *name, size_t width)
{
	char *start = name;
	size_t left = text_width(name);

	for (char *next; left > width && (next = after_scope(start)); start = next) {
		next[-1] = '\0';
		left -= text_width(start) + 1;
	}
	memmove(name, start, strlen(start) + 1);
}

void shorten_name(char *name, size_t width)
{
	static const char *const trimmings[] = {
		"[abi:cxx11]", "__cxx11::", "(anonymous namespace)::", "::<...>", "<...>",
		"(...)",       " const"};

	if (text_width(name) <= width)
		return;
	drop_zeros(name);
	drop_return_type(name);
	if (text_width(name) > width)
		collapse(name, '<', '>');
	if (text_width(name) > width)
		collapse(name, '(', ')');
	if (text_width(name) > width) {
		drop_trait(name);
		collapse(name, '<', '>');
	}
	for (size_t i = 0; i < COUNT_OF(trimmings) && text_width(name) > width; i++)
		erase_all(name, trimmings[i]);

	/* Under --separate-callers the callers follow the name, and matter less than its scopes. */
	const char *mark = strchr(name, '\'');
	const bool has_callers = mark && mark[1 + strspn(mark + 1, "0123456789")] != '\0';
	drop_scopes(name, width + (has_callers ? text_width(mark) - 1 : 0));
	if (has_callers || width < TWO_ENDS)
		shorten_text(name, width);
	else
		cut_middle(name, width, (width - ELLIPSIS) * 2 / 3);
}

bool shorten_caption(char *name, size_t width, size_t cut_width)
{
	shorten_name(name, width > SHORTEST_NAME ? width : SHORTEST_NAME);
	drop_scopes(name, width);
	if (text_width(name) <= width)
		return false;
	*fit_columns(name, cut_width) = '\0';
	return true;
}

/* The next slash, or backslash of a Windows path: one that starts no escape such as \xe9. */
static const char *next_separator(const char *path)
{
	const char *at = strpbrk(path, "/\\");

	while (at && is_escape(at))
		at = strpbrk(at + 1, "/\\");
	return at;
}

size_t directory_size(const char *path)
{
	size_t size = 0;

	for (const char *at; (at = next_separator(path + size));)
		size = (size_t)(at + 1 - path);
	return size;
}

void shorten_path(char *path, size_t width)
{
	if (text_width(path) <= width)
		return;

	const struct cg_text base = cg_text_of(path + directory_size(path));
	if (text_width(base.bytes) + ELLIPSIS + 1 <= width) {
		const char *start = skip_columns(path, text_width(path) - (width - ELLIPSIS));

		elide(path, next_separator(start));
		return;
	}

	/* A file is known by the start of its name, and a line number is of use only whole. */
	memmove(path, base.bytes, base.size + 1);

	const char *line = strrchr(path, ':');
	const size_t tail = line && text_width(line) + ELLIPSIS < width ? text_width(line) : 0;
	if (tail > 0)
		cut_middle(path, width, width - ELLIPSIS - tail);
	else
		shorten_text(path, width);
}

char *fit_name(struct pool *pool, struct cg_text name, size_t width)
{
	char *text = pool_own(pool, printable(name), free);

	shorten_name(text, width);
	return text;
}

char *fit_path(struct pool *pool, struct cg_text path, size_t width)
{
	char *text = pool_own(pool, printable(path), free);

	shorten_path(text, width);
	return text;
}
