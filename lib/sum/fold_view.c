/*
 * Folds all the functions of a profile. Where a stream must take any apostrophe for a caller's
 * mark, a whole profile tells: what follows one is a mark only if it is a depth or names a
 * function; or if, in Callgrind's own files, it differs between two functions that start alike.
 */
#include <stdlib.h>

#include "base/support.h"

/* What is known of a name that some function's name starts with, up to its first apostrophe. */
struct symbol {
	cg_name first_bearer;
	cg_name folded;
	bool seen, marked, is_folded;
};

struct folder {
	struct cg_names *names;
	enum cg_marks marks;
	bool from_callgrind;
	struct cg_array symbols; /* by cg_name */
	cg_name *symbol_of;      /* by cg_function */
};

/* The first `size` bytes of a name, as a name. */
static cg_name name_start(struct cg_names *names, cg_name name, size_t size)
{
	const struct cg_text text = cg_name_text(names, name);

	return size == text.size ? name : cg_name_add(names, (struct cg_text){text.bytes, size});
}

static struct symbol *symbol_named(struct folder *folder, cg_name name)
{
	if (name == CG_NONE ||
	    !cg_array_extend(&folder->symbols, (size_t)name + 1, sizeof(struct symbol)))
		return NULL;
	return (struct symbol *)folder->symbols.items + name;
}

/* What lies between the apostrophe at `at` and the next one. */
static struct cg_text mark_at(struct cg_text name, size_t at)
{
	return cg_symbol(cg_text_from(name, at + 1));
}

static bool note_symbol(struct folder *folder, cg_function function, cg_name name)
{
	const struct cg_text text = cg_name_text(folder->names, name);
	const size_t size = cg_symbol(text).size;
	struct symbol *symbol =
		symbol_named(folder, folder->symbol_of[function] = name_start(folder->names, name, size));

	if (!symbol)
		return false;
	symbol->seen = true;
	if (size == text.size || symbol->marked || !folder->from_callgrind)
		return true;
	if (symbol->first_bearer == 0)
		symbol->first_bearer = name;
	else
		symbol->marked =
			cg_text_compare(mark_at(cg_name_text(folder->names, symbol->first_bearer), size),
		                    mark_at(text, size)) != 0;
	return true;
}

/* The name up to its first real mark, given the name up to its first apostrophe. */
static cg_name unmarked(struct folder *folder, cg_name name, cg_name start)
{
	const struct cg_text text = cg_name_text(folder->names, name);
	size_t size = cg_name_text(folder->names, start).size;

	if (size == text.size || symbol_named(folder, start)->marked)
		return start;
	while (size < text.size) {
		const struct cg_text mark = mark_at(text, size);

		if (cg_count_digits(mark) == mark.size)
			break;

		const struct symbol *caller = symbol_named(folder, cg_name_add(folder->names, mark));
		if (!caller)
			return CG_NONE;
		if (caller->seen)
			break;
		size += 1 + mark.size;
	}
	return name_start(folder->names, name, size);
}

static bool fold_function(struct folder *folder, cg_function function, bool is_stack_node,
                          cg_function *shown)
{
	struct cg_identity identity = cg_function_identity(folder->names, *shown);
	const cg_name start = folder->symbol_of[function];
	cg_name name = identity.name;

	if (!is_stack_node && folder->marks == CG_ANY_MARKS)
		name = unmarked(folder, name, start);
	else if (!is_stack_node && cg_is_reentry(cg_name_text(folder->names, name)))
		name = start;

	struct symbol *symbol = symbol_named(folder, name);

	if (!symbol)
		return false;
	if (!symbol->is_folded)
		symbol->folded = cg_fold_marked(folder->names, name, CG_NO_MARKS);
	symbol->is_folded = true;
	if (symbol->folded == CG_NONE)
		return false;
	if (symbol->folded != identity.name) {
		identity.name = symbol->folded;
		*shown = cg_function_add(folder->names, identity);
	}
	return *shown != CG_NONE;
}

static struct cg_text creator_of(const struct cg_profile *profile)
{
	for (size_t i = 0; i < profile->header_count; i++)
		if (cg_text_is(profile->headers[i].key, "creator"))
			return profile->headers[i].value;
	return cg_text_of("");
}

bool cg_fold_view(const struct cg_profile *profile, cg_function *view)
{
	struct folder folder = {
		.names = profile->names,
		.marks = cg_marks_of(creator_of(profile)),
		.from_callgrind = cg_text_starts(creator_of(profile), "callgrind"),
		.symbol_of = cg_allocate(profile->function_count, sizeof *folder.symbol_of),
	};
	bool done = folder.symbol_of != NULL;

	for (cg_function function = 0; done && function < profile->function_count; function++)
		done =
			view[function] == CG_NONE ||
			note_symbol(&folder, function, cg_function_identity(folder.names, view[function]).name);
	for (cg_function function = 0; done && function < profile->function_count; function++)
		done = view[function] == CG_NONE ||
		       fold_function(&folder, function, profile->presence[function] & CG_IS_STACK_NODE,
		                     &view[function]);
	cg_array_free(&folder.symbols);
	free(folder.symbol_of);
	return done;
}
