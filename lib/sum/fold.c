/* Strips from a function's name what varies between activations and between builds. */
#include <stdlib.h>
#include <string.h>

#include "base/support.h"

static bool is_letter(char c)
{
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static bool is_word_byte(char c)
{
	return is_letter(c) || cg_is_digit(c) || c == '_';
}

/* Marks */

/* The length of the 'lambda0' or 'unnamed' that LLVM's demangler writes after ::, or 0. */
static size_t quoted_word_size(struct cg_text text)
{
	if (!cg_text_starts(text, "'lambda") && !cg_text_starts(text, "'unnamed"))
		return 0;

	const size_t size = 1 + cg_count_leading(cg_text_from(text, 1), is_word_byte);
	return cg_text_starts(cg_text_from(text, size), "'") ? size + 1 : 0;
}

static bool is_in_quoted_word(char c)
{
	return is_word_byte(c) || c == '.' || c == '\\';
}

/* Whether a name can end so, as f(int) && does, while Rust's f::<& and f(int, cannot. */
static bool can_end_name(struct cg_text start)
{
	const char last = start.bytes[start.size - 1];

	if (last == '<' || last == ',')
		return cg_text_ends(start, "operator<") || cg_text_ends(start, "operator<<");
	if (last != '&')
		return last != ' ';
	start.size -= cg_text_ends(start, "&&") ? 2 : 1;
	return cg_text_ends(start, ") ") || cg_text_ends(start, ") const ") ||
	       cg_text_ends(start, "operator");
}

/* Angle brackets do not count: < and > are also operators, and part of ->. */
static ptrdiff_t brackets_opened(struct cg_text text)
{
	ptrdiff_t depth = 0;

	for (size_t at = 0; at < text.size; at++) {
		const char c = text.bytes[at];

		depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
	}
	return depth;
}

/* The size of a quotation such as 'a' or 'list', or else 1, as for the lifetime in &'a u8. */
static size_t quotation_size(struct cg_text text)
{
	const size_t word = cg_count_leading(cg_text_from(text, 1), is_in_quoted_word);
	const size_t size = word ? word : 1;

	return size + 1 < text.size && text.bytes[size + 1] == '\'' ? size + 2 : 1;
}

/* A mark follows a whole name. Other apostrophes lie in brackets, or where no name can end. */
static size_t first_mark(struct cg_text name)
{
	size_t counted = 0;
	ptrdiff_t depth = 0;

	for (size_t at = 1; at + 1 < name.size;) {
		const char *quote = memchr(name.bytes + at, '\'', name.size - 1 - at);

		if (!quote)
			break;
		at = (size_t)(quote - name.bytes);
		/* A C++ name, which is long, ends with its parameters. */
		if (quote[-1] == ')')
			return at;
		depth += brackets_opened(cg_text_between(name.bytes + counted, quote));
		counted = at;

		const bool lambda = quote[-1] == ':' && quoted_word_size(cg_text_from(name, at)) > 0;
		if (depth <= 0 && !lambda && can_end_name((struct cg_text){name.bytes, at}))
			return at;
		at += quotation_size(cg_text_from(name, at));
	}
	return name.size;
}

struct cg_text cg_symbol(struct cg_text name)
{
	return (struct cg_text){name.bytes, first_mark(name)};
}

bool cg_is_reentry(struct cg_text name)
{
	const size_t mark = first_mark(name);

	if (mark == name.size)
		return false;

	const struct cg_text rest = cg_text_from(name, mark + 1);
	const size_t digits = cg_count_digits(rest);
	return digits > 0 && (digits == rest.size || rest.bytes[digits] == '\'');
}

/* Signatures */

/* Where the bracket opens that the text's last byte closes; else the text's size. */
static size_t opening_of_last(struct cg_text text, char open)
{
	const char close = text.bytes[text.size - 1];

	for (size_t at = text.size, depth = 0; at-- > 0;) {
		depth += text.bytes[at] == close;
		if (text.bytes[at] == open && --depth == 0)
			return at;
	}
	return text.size;
}

/* Only a function template has one. It ends at the last blank outside brackets. */
static struct cg_text without_return_type(struct cg_text name)
{
	const char *keyword = cg_text_find(name, "operator");

	for (size_t at = keyword ? (size_t)(keyword - name.bytes) : name.size, depth = 0; at-- > 0;) {
		const char c = name.bytes[at];

		if (c == ' ' && depth == 0)
			return cg_text_from(name, at + 1);
		depth += c == '>' || c == ')' || c == '}';
		depth -= depth > 0 && (c == '<' || c == '(' || c == '{');
	}
	return name;
}

struct cg_text cg_bare_name(struct cg_text symbol)
{
	struct cg_text name = symbol;

	while (cg_take_suffix(&name, " const") || cg_take_suffix(&name, " volatile") ||
	       cg_take_suffix(&name, " &&") || cg_take_suffix(&name, " &"))
		;

	const size_t size = cg_text_ends(name, ")") ? opening_of_last(name, '(') : 0;
	if (size == 0 || size == name.size)
		return symbol;
	name.size = size;
	cg_take_suffix(&name, "[abi:cxx11]");
	return cg_text_ends(name, ">") ? without_return_type(name) : cg_text_trim(name);
}

struct cg_text cg_template_name(struct cg_text name)
{
	const size_t size = cg_text_ends(name, ">") ? opening_of_last(name, '<') : 0;

	if (size == 0 || cg_text_ends((struct cg_text){name.bytes, size}, "operator"))
		return name;
	name.size = size;
	cg_take_suffix(&name, "::"); /* Rust's f::<T> */
	return cg_text_trim(name);
}

/* Suffixes */

static const char *const clone_words[] = {
	"cold",       "constprop",   "isra",   "part",   "llvm",    "clone",   "lto_priv",
	"localalias", "specialized", "__uniq", "__part", "argprom", "argelim",
};

/* The length of the .part.1 or [clone .cold] that the text starts with, or 0. */
static size_t clone_size(struct cg_text text)
{
	if (cg_text_starts(text, " [clone ")) {
		const char *end = memchr(text.bytes, ']', text.size < 256 ? text.size : 256);
		return end ? (size_t)(end - text.bytes) + 1 : 0;
	}
	if (!cg_text_starts(text, "."))
		return 0;

	const struct cg_text word = {text.bytes + 1,
	                             cg_count_leading(cg_text_from(text, 1), is_word_byte)};
	size_t size = 0;
	for (size_t i = 0; i < COUNT_OF(clone_words); i++)
		if (cg_text_is(word, clone_words[i]))
			size = 1 + word.size;
	if (size == 0)
		return 0;

	const size_t bare = size;
	while (size + 1 < text.size && text.bytes[size] == '.' && cg_is_digit(text.bytes[size + 1]))
		size += 1 + cg_count_leading(cg_text_from(text, size + 1), is_word_byte);
	/* Without a number, main.part or Object.clone is a method. */
	return size > bare || cg_text_is(word, "cold") || cg_text_is(word, "localalias") ? size : 0;
}

/* The length of a symbol version such as @@GLIBC_2.2.5 that is all of the text, or 0. */
static size_t version_size(struct cg_text text)
{
	const size_t signs = cg_text_starts(text, "@@") ? 2 : cg_text_starts(text, "@");
	bool numbered = false;

	if (signs == 0 || signs == text.size || text.bytes[signs] < 'A' || text.bytes[signs] > 'Z')
		return 0;
	for (size_t at = signs; at < text.size; at++) {
		if (!is_word_byte(text.bytes[at]) && text.bytes[at] != '.')
			return 0;
		numbered |= text.bytes[at] == '_' || cg_is_digit(text.bytes[at]);
	}
	return signs == 2 || numbered ? text.size : 0;
}

/* Where the clone suffixes and version that end the symbol start. */
static size_t suffix_start(struct cg_text symbol)
{
	size_t start = symbol.size;

	for (size_t at = 1; at < symbol.size;) {
		const char c = symbol.bytes[at];
		const struct cg_text rest = cg_text_from(symbol, at);
		const size_t size = c == '@'               ? version_size(rest)
		                    : c == '.' || c == ' ' ? clone_size(rest)
		                                           : 0;

		if (size == 0)
			start = symbol.size;
		else if (start == symbol.size)
			start = at;
		at += size ? size : 1;
	}
	return start;
}

/*
 * Under -flto, Clang numbers static functions of one name in link order: helper.5, helper.8.
 * A sampler's frame can also name a program with its version: python3.11.
 */
static struct cg_text without_link_number(struct cg_text symbol, enum cg_marks marks)
{
	const struct cg_text word = {symbol.bytes, cg_count_leading(symbol, is_word_byte)};
	struct cg_text rest = cg_text_from(symbol, word.size);
	const bool numbered = cg_take_prefix(&rest, ".") && cg_consists_of(rest, cg_is_digit);
	const bool versioned = marks == CG_NO_MARKS && cg_count_trailing(word, cg_is_digit) > 0;

	return numbered && !versioned && word.size > 0 && !cg_is_digit(*word.bytes) ? word : symbol;
}

bool cg_is_cold(struct cg_text name)
{
	const struct cg_text symbol = cg_symbol(name);

	if (!memmem(symbol.bytes, symbol.size, ".cold", 5))
		return false;

	const struct cg_text suffix = cg_text_from(symbol, suffix_start(symbol));
	return memmem(suffix.bytes, suffix.size, ".cold", 5) != NULL;
}

/* Numbers and hashes within */

/* A piece to cut: `keep` bytes stay, and the `drop` after them go. */
struct cut {
	size_t keep, drop;
};

static bool is_base62(char c)
{
	return is_letter(c) || cg_is_digit(c);
}

static bool is_hash(struct cg_text text, const char *prefix, const char *end)
{
	const size_t size = strlen(prefix);

	return cg_text_starts(text, prefix) &&
	       cg_count_leading(cg_text_from(text, size), cg_is_hex) >= 16 &&
	       cg_text_is(cg_text_from(text, size + 16), end);
}

/* Looks for the E0_ that closes the parameter types, which are never long. */
static struct cut lambda_number(struct cg_text lambda)
{
	for (size_t at = 1; at < lambda.size && at < 256; at++) {
		if (lambda.bytes[at - 1] != 'E')
			continue;

		const size_t digits = cg_count_digits(cg_text_from(lambda, at));
		if (cg_text_starts(cg_text_from(lambda, at + digits), "_"))
			return (struct cut){at, digits};
	}
	return (struct cut){0, 0};
}

static struct cut cut_at(struct cg_text symbol, size_t at)
{
	const struct cg_text rest = cg_text_from(symbol, at);
	const struct cg_text tail = cg_text_from(rest, 1);
	size_t size;

	switch (rest.bytes[0]) {
	case '#': /* {lambda(int)#2}, {closure#0} */
		size = cg_count_digits(tail);
		return (struct cut){0,
		                    size && cg_text_starts(cg_text_from(tail, size), "}") ? size + 1 : 0};
	case '$': /* Clang's $_2 */
		size = cg_text_starts(tail, "_") ? cg_count_digits(cg_text_from(tail, 1)) : 0;
		return (struct cut){2, size};
	case ':': /* Rust's ::h0123456789abcdef */
		return (struct cut){0, is_hash(rest, "::h", "") ? rest.size : 0};
	case '1': /* the same, mangled */
		return (struct cut){0, is_hash(rest, "17h", "E") ? rest.size - 1 : 0};
	case '[': /* a Rust crate's core[0123456789abcdef]:: */
		size = cg_count_leading(tail, cg_is_hex);
		return (struct cut){
			0, size >= 12 && cg_text_starts(cg_text_from(tail, size), "]::") ? size + 2 : 0};
	case 'C': /* the same, mangled */
		size = cg_text_starts(symbol, "_R") && cg_text_starts(tail, "s")
		           ? cg_count_leading((struct cg_text){tail.bytes, tail.size < 16 ? tail.size : 16},
		                              is_base62)
		           : 0;
		return (struct cut){
			1, size >= 9 && size <= 12 && cg_text_starts(cg_text_from(tail, size), "_") ? size + 1
																						: 0};
	case '\'': /* 'lambda0' */
		size = quoted_word_size(rest);
		return size ? (struct cut){1 + cg_count_leading(tail, is_letter),
		                           size - 2 - cg_count_leading(tail, is_letter)}
		            : (struct cut){0, 0};
	case 'U': /* a lambda, mangled: UliE0_ */
		return cg_text_starts(symbol, "_Z") && cg_text_starts(tail, "l") ? lambda_number(rest)
		                                                                 : (struct cut){0, 0};
	default:
		return (struct cut){0, 0};
	}
}

cg_name cg_fold_marked(struct cg_names *names, cg_name name, enum cg_marks marks)
{
	static const bool starts_cut[256] = {['#'] = true, ['$'] = true, [':'] = true,  ['1'] = true,
	                                     ['['] = true, ['C'] = true, ['\''] = true, ['U'] = true};
	const struct cg_text whole = cg_name_text(names, name);
	const bool marked = marks == CG_ANY_MARKS || (marks == CG_DEPTH_MARKS && cg_is_reentry(whole));
	struct cg_text symbol = {whole.bytes, marked ? first_mark(whole) : whole.size};
	struct cg_array folded = {0};
	size_t copied = 0;
	bool stored = true;

	symbol.size = suffix_start(symbol);
	symbol = without_link_number(symbol, marks);
	for (size_t at = 1; at < symbol.size; at++) {
		if (!starts_cut[(uint8_t)symbol.bytes[at]])
			continue;

		const struct cut cut = cut_at(symbol, at);
		if (cut.drop == 0)
			continue;
		stored &= cg_array_append(&folded,
		                          (struct cg_text){symbol.bytes + copied, at + cut.keep - copied});
		copied = at + cut.keep + cut.drop;
		at = copied - 1;
	}
	if (copied == 0)
		return symbol.size == whole.size ? name : cg_name_add(names, symbol);
	stored &= cg_array_append(&folded, cg_text_from(symbol, copied));
	name = stored ? cg_name_add(names, cg_array_text(&folded)) : CG_NONE;
	cg_array_free(&folded);
	return name;
}

enum cg_marks cg_marks_of(struct cg_text creator)
{
	return creator.size == 0 || cg_text_starts(creator, "callgrind") ? CG_ANY_MARKS
	                                                                 : CG_DEPTH_MARKS;
}

cg_name cg_fold_name(struct cg_names *names, cg_name name)
{
	return cg_fold_marked(names, name, CG_ANY_MARKS);
}
