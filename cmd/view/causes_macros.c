/* What the text of an edit tells: whether it can matter, and which macros or constants it sets. */
#include <ctype.h>
#include <string.h>

#include "view/causes_parts.h"

/* Names that the patch defines, directly or through other macros. */
struct glossary {
	struct cg_table *definitions; /* by a hash of the name */
};

static bool is_name_byte(char c)
{
	return c == '_' || (c > 0 && isalnum(c));
}

/* Takes a word or one other byte. A comment runs to the end of the line, where this is empty. */
static struct cg_text take_token(struct cg_text *rest)
{
	*rest = cg_text_trim(*rest);
	while (cg_text_starts(*rest, "/*") && cg_text_find(*rest, "*/"))
		*rest =
			cg_text_trim(cg_text_between(cg_text_find(*rest, "*/") + 2, rest->bytes + rest->size));
	if (cg_text_starts(*rest, "//") || cg_text_starts(*rest, "/*"))
		rest->size = 0;

	const size_t word = cg_count_leading(*rest, is_name_byte);
	const struct cg_text token = {rest->bytes, word ? word : rest->size > 0};

	*rest = cg_text_from(*rest, token.size);
	return token;
}

/* Without the lines that go on with a block comment, by the usual layout. */
static struct cg_text code_of(struct cg_text line)
{
	line = cg_text_trim(line);
	if (cg_text_is(line, "*") || cg_text_starts(line, "* ") || cg_text_starts(line, "** ") ||
	    cg_text_starts(line, "*/"))
		line.size = 0;
	return line;
}

struct cursor {
	const struct cg_text *line, *end;
	struct cg_text rest;
};

static struct cg_text next_token(struct cursor *cursor)
{
	struct cg_text token = take_token(&cursor->rest);

	while (token.size == 0 && cursor->line != cursor->end) {
		cursor->rest = code_of(*cursor->line++);
		token = take_token(&cursor->rest);
	}
	return token;
}

bool is_cosmetic(const struct edit *edit)
{
	struct cursor cursors[SIDES];

	for (size_t side = 0; side < SIDES; side++)
		cursors[side] = (struct cursor){
			edit->lines[side], edit->count[side] ? edit->lines[side] + edit->count[side] : NULL,
			cg_text_of("")};
	for (;;) {
		const struct cg_text token = next_token(&cursors[BEFORE]);

		if (cg_text_compare(token, next_token(&cursors[AFTER])) != 0)
			return false;
		if (token.size == 0)
			return true;
	}
}

/* Definitions */

static struct cg_text macro_defined(struct cg_text line)
{
	const bool defines =
		cg_text_is(take_token(&line), "#") && cg_text_is(take_token(&line), "define");

	return defines ? take_token(&line) : cg_text_of("");
}

static bool is_capital(char c)
{
	return is_name_byte(c) && !islower(c);
}

/* LIMIT in `const int LIMIT = 1;`, `const LIMIT: u32 = 1;` and `enum { LIMIT = 1 }`. */
static struct cg_text constant_defined(struct cg_text line)
{
	struct cg_text name = cg_text_of("");
	bool is_constant = false, has_type = false;

	for (struct cg_text token; (token = take_token(&line)).size > 0 && !cg_text_is(token, "(");) {
		if (cg_text_is(token, "="))
			return is_constant || cg_consists_of(name, is_capital) ? name : cg_text_of("");
		is_constant |= cg_text_starts(token, "const") || cg_text_is(token, "static");
		has_type |= cg_text_is(token, "[") || (cg_text_is(token, ":") && cg_text_starts(line, " "));
		if (is_name_byte(token.bytes[0]) && !has_type)
			name = token;
	}
	return cg_text_of("");
}

/* FNV-1a. Two names that collide would only add a suspect. */
static uint64_t hash_of(struct cg_text name)
{
	uint64_t hash = 0xcbf29ce484222325U;

	for (size_t i = 0; i < name.size; i++)
		hash = (hash ^ (uint8_t)name.bytes[i]) * 0x100000001b3U;
	return hash;
}

static void define(struct glossary *glossary, struct cg_text name, struct definition definition)
{
	if (name.size == 0)
		return;

	struct definition *entry = cg_table_value(
		glossary->definitions,
		cli_need_number(cg_table_add(glossary->definitions, &(uint64_t){hash_of(name)})));
	if (!entry->edit)
		*entry = definition;
}

/* The definition of the first edited name on the line; all zeros if there is none. */
static struct definition used_on(const struct glossary *glossary, struct cg_text line)
{
	line = code_of(line);
	for (struct cg_text token; (token = take_token(&line)).size > 0;) {
		const uint32_t row = cg_table_find(glossary->definitions, &(uint64_t){hash_of(token)});

		if (row != CG_NONE)
			return *(const struct definition *)cg_table_value(glossary->definitions, row);
	}
	return (struct definition){0};
}

static bool goes_on(struct cg_text line)
{
	return line.bytes && cg_text_ends(cg_text_trim(line), "\\");
}

/*
 * A macro counts as edited if one of its lines is, or if it uses an edited name. `file` may be
 * NULL.
 */
static void define_macros(struct glossary *glossary, const struct source *source,
                          const struct patched_file *file)
{
	struct cg_text macro = cg_text_of("");
	size_t passed = 0;

	for (uint64_t number = 1; number <= source->line_count; number++) {
		const struct cg_text line = source_line(source, number);

		if (!goes_on(source_line(source, number - 1)))
			macro = macro_defined(line);
		while (file && passed < file->edit_count &&
		       file->edits[passed].start[AFTER] + file->edits[passed].count[AFTER] <= number)
			passed++;
		if (macro.size == 0)
			continue;

		const struct edit *edit = file && passed < file->edit_count ? &file->edits[passed] : NULL;
		const struct definition definition =
			edit && edit->start[AFTER] <= number && !is_cosmetic(edit)
				? (struct definition){file, edit, number - edit->start[AFTER]}
				: used_on(glossary, line);
		if (definition.edit)
			define(glossary, macro, definition);
	}
}

/* A local variable that is const has a cost to judge it by, and a name that others may share. */
static struct cg_text name_defined(struct cg_text line)
{
	const struct cg_text constant = constant_defined(line);

	if (constant.size > 0 && (!cg_is_blank(line.bytes[0]) || isupper((uint8_t)constant.bytes[0]) ||
	                          cg_text_find(line, "static") || cg_text_find(line, "constexpr")))
		return constant;
	return macro_defined(line);
}

bool is_definition(const struct edit *edit)
{
	return edit->count[AFTER] == 1 && name_defined(edit->lines[AFTER][0]).size > 0;
}

static void define_edited(struct glossary *glossary, const struct patched_file *file)
{
	for (const struct edit *edit = file->edits; edit < file->edits + file->edit_count; edit++)
		for (size_t i = is_cosmetic(edit) ? edit->count[AFTER] : 0; i < edit->count[AFTER]; i++)
			define(glossary, name_defined(edit->lines[AFTER][i]),
			       (struct definition){file, edit, i});
}

/* NULL if it is a library's, or cannot be read. */
static const struct source *source_of(const struct inquiry *inquiry,
                                      const struct aligned_file *file)
{
	struct source *source = source_named(inquiry->sources, file->name);

	return !file->in_library && source_read(inquiry->sources, source) ? source : NULL;
}

static void read_patched_macros(const struct inquiry *inquiry, struct glossary *glossary)
{
	const struct patch *patch = inquiry->comparison->request.patch;

	for (size_t i = 0; i < patch->file_count; i++) {
		const struct aligned_file *file = inquiry->file_of_patched[i];
		const char *path = patch->files[i].path[AFTER];

		if (!path || (!file && !is_header(path)))
			continue;

		struct source *source = source_named(
			inquiry->sources,
			file ? file->name : cli_need_number(cg_name_add(inquiry->names, cg_text_of(path))));
		if (source_read(inquiry->sources, source))
			define_macros(glossary, source, &patch->files[i]);
	}
}

static void note_uses(struct inquiry *inquiry, const struct glossary *glossary,
                      struct aligned_file *file, const struct source *source)
{
	align_file(inquiry->alignment, file);
	for (const struct aligned_line *line = file->lines; line < file->lines + file->line_count;
	     line++) {
		const struct cg_text text = source_line(source, line->line[AFTER]);
		const struct definition definition =
			text.bytes ? used_on(glossary, text) : (struct definition){0};

		if (definition.edit)
			*(struct definition *)cg_table_value(
				inquiry->uses, cli_need_number(cg_table_add(inquiry->uses, &line))) = definition;
	}
}

bool is_header(const char *path)
{
	const struct cg_text text = cg_text_of(path);

	return cg_text_ends(text, ".h") || cg_text_ends(text, ".hh") || cg_text_ends(text, ".hpp") ||
	       cg_text_ends(text, ".hxx");
}

void find_uses(struct inquiry *inquiry)
{
	const struct patch *patch = inquiry->comparison->request.patch;
	struct alignment *alignment = inquiry->alignment;
	struct pool *pool = pool_new();
	struct glossary glossary = {pool_table(pool, sizeof(uint64_t), sizeof(struct definition))};

	inquiry->uses =
		pool_table(inquiry->pool, sizeof(struct aligned_line *), sizeof(struct definition));
	for (size_t i = 0; i < patch->file_count; i++)
		if (patch->files[i].edit_count > 0)
			define_edited(&glossary, &patch->files[i]);
	read_patched_macros(inquiry, &glossary);
	for (size_t i = 0; cg_table_count(glossary.definitions) > 0 && i < alignment->file_count; i++) {
		const struct source *source = source_of(inquiry, &alignment->files[i]);

		if (source) {
			inquiry->has_sought_uses = true;
			define_macros(&glossary, source, NULL);
			note_uses(inquiry, &glossary, &alignment->files[i], source);
		}
	}
	pool_free(pool);
}
