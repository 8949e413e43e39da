/* Whose code each function is, and whether it had another name. */
#include <stdlib.h>
#include <string.h>

#include "view/causes_parts.h"

void index_nodes(struct inquiry *inquiry, size_t side)
{
	const struct cg_graph *graph = inquiry->graphs[side];
	uint32_t *node_of = pool_allocate(inquiry->pool, inquiry->function_count, sizeof *node_of);

	for (cg_function function = 0; function < inquiry->function_count; function++)
		node_of[function] = CG_NONE;
	for (uint32_t node = 0; node < graph->node_count; node++)
		node_of[graph->nodes[node].function] = node;
	inquiry->node_of[side] = node_of;
}

cg_cost calls_to(const struct inquiry *inquiry, cg_function function, size_t side)
{
	const uint32_t node = inquiry->node_of[side][function];

	return node == CG_NONE ? 0 : inquiry->graphs[side]->nodes[node].calls;
}

/* Libraries */

enum { UNKNOWN, SYSTEM, OWN };
/* Standard algorithms reach the user's code within a few calls, and a limit ends a cycle. */
enum { DEEPEST_TEMPLATE = 8 };

static bool is_system(const struct inquiry *inquiry, uint8_t *known, cg_name path)
{
	if (known[path] == UNKNOWN)
		known[path] = is_system_path(cg_name_text(inquiry->names, path)) ? SYSTEM : OWN;
	return known[path] == SYSTEM;
}

/* A system's object is not one that stayed as it was if it has another version in its name. */
static void note_new_versions(const struct inquiry *inquiry, uint8_t *known)
{
	const struct side *side = &inquiry->comparison->sides->side[BEFORE];

	for (cg_function own = 0; own < side->profile->function_count; own++) {
		if (side->view[own] == CG_NONE || side->view[own] == side->unpaired[own])
			continue;

		const cg_name old = cg_function_identity(inquiry->names, side->unpaired[own]).object;
		const cg_name new = cg_function_identity(inquiry->names, side->view[own]).object;
		if (old !=
		    new &&cg_common_ending(cg_name_text(inquiry->names, old),
		                           cg_name_text(inquiry->names, new)) == 0)
			known[new] = OWN;
	}
}

/* The user may have installed their own library among the system's. */
static void note_patched(const struct inquiry *inquiry, uint8_t *known)
{
	const struct cg_graph *graph = inquiry->graphs[AFTER];

	for (uint32_t node = 0; inquiry->comparison->request.patch && node < graph->node_count;
	     node++) {
		const struct cg_identity identity =
			cg_function_identity(inquiry->names, graph->nodes[node].function);
		const struct aligned_file *file = alignment_find(inquiry->alignment, identity.file);

		if (file && file->patched)
			known[identity.object] = OWN;
	}
}

static bool is_standard(struct cg_text name)
{
	static const char *const scopes[] = {"std::", "__gnu_cxx::", "core::", "alloc::", "boost::"};

	if (name.size > 0) /* a trait's method starts with < */
		name.size = strcspn(name.bytes + 1, "<(") + 1;
	for (size_t i = 0; i < COUNT_OF(scopes); i++)
		if (cg_text_find(name, scopes[i]))
			return true;
	return false;
}

/*
 * A function that is listed under a system's header and has lines of the user's is a template, with
 * the user's code inlined; or else it is the user's, and starts with inlined code.
 */
static void note_users_lines(struct inquiry *inquiry, uint8_t *known, size_t side)
{
	const struct cg_graph *graph = inquiry->graphs[side];

	for (uint32_t i = 0; i < graph->profile->detail_count; i++) {
		const struct cg_record detail = cg_profile_detail(graph->profile, i);
		const uint32_t node = graph->node_of[detail.function];

		if (node == CG_NONE || detail.position[CG_LINE] == 0 ||
		    !inquiry->in_library[graph->nodes[node].function])
			continue;

		const cg_function function = graph->nodes[node].function;
		const cg_name object = cg_function_identity(inquiry->names, function).object;
		if (inquiry->inlines_users[function] || is_system(inquiry, known, object) ||
		    is_system(inquiry, known, detail.source_file))
			continue;
		inquiry->in_library[function] = is_standard(cg_function_name(inquiry->names, function));
		inquiry->inlines_users[function] = inquiry->in_library[function];
	}
}

void find_libraries(struct inquiry *inquiry)
{
	uint8_t *known = cli_allocate(cg_name_count(inquiry->names), sizeof *known);
	bool has_templates = false;

	inquiry->in_library = pool_allocate(inquiry->pool, inquiry->function_count, sizeof(bool));
	inquiry->inlines_users = pool_allocate(inquiry->pool, inquiry->function_count, sizeof(bool));
	note_patched(inquiry, known);
	note_new_versions(inquiry, known);
	for (cg_function function = 0; function < inquiry->function_count; function++) {
		const struct cg_identity identity = cg_function_identity(inquiry->names, function);
		const bool in_system_object = is_system(inquiry, known, identity.object);

		inquiry->in_library[function] =
			in_system_object || is_system(inquiry, known, identity.file);
		has_templates |= inquiry->in_library[function] && !in_system_object;
	}
	for (size_t side = 0; has_templates && side < SIDES; side++)
		note_users_lines(inquiry, known, side);
	free(known);
}

cg_function template_under(const struct inquiry *inquiry, const struct cg_cause *change)
{
	const struct cg_graph *graph = inquiry->graphs[AFTER];
	uint32_t node = change->callee == CG_NONE ? CG_NONE : inquiry->node_of[AFTER][change->callee];

	for (size_t depth = 0; node != CG_NONE && depth < DEEPEST_TEMPLATE; depth++) {
		const cg_function function = graph->nodes[node].function;
		const uint32_t first = graph->first_out[node], end = graph->first_out[node + 1];
		cg_cost most = 0;

		if (inquiry->inlines_users[function] || !inquiry->in_library[function])
			return inquiry->inlines_users[function] ? function : CG_NONE;
		node = CG_NONE;
		for (uint32_t edge = first; edge < end; edge++) {
			const cg_cost cost =
				graph->edge_costs[edge * graph->profile->event_count + inquiry->event];

			if (cost > most && !(graph->edges[edge].flags & CG_REPEATED)) {
				most = cost;
				node = graph->edges[edge].callee;
			}
		}
	}
	return CG_NONE;
}

/*
 * Renames. Pairing knows those that changed nothing else. A function that is gone is also the same
 * as a new one that is called as often and starts at the same place.
 */

struct start {
	const struct aligned_line *line; /* for lines that only one side has, the first of their run */
	uint64_t calls;
};

struct entry {
	struct start start;
	uint32_t detail;
};

struct bearers {
	uint32_t count[SIDES];
	cg_function function[SIDES];
};

static bool is_on_both_sides(const struct aligned_line *line)
{
	return line->line[BEFORE] != 0 && line->line[AFTER] != 0;
}

static size_t only_side(const struct inquiry *inquiry, cg_function function)
{
	const bool in_before = inquiry->node_of[BEFORE][function] != CG_NONE;
	const bool in_after = inquiry->node_of[AFTER][function] != CG_NONE;

	return in_before == in_after ? SIDES : in_after;
}

/* Marks the functions of one side that are called as often as one of the other side. */
static bool mark_candidates(const struct inquiry *inquiry, struct pool *pool, bool *wanted)
{
	struct cg_table *sides_of = pool_table(pool, sizeof(cg_cost), sizeof(uint8_t));
	bool any = false;

	for (size_t pass = 0; pass < 2; pass++) {
		for (cg_function function = 0; function < inquiry->function_count; function++) {
			const size_t side = only_side(inquiry, function);
			const cg_cost calls = side == SIDES ? 0 : calls_to(inquiry, function, side);

			if (calls == 0)
				continue;

			uint8_t *sides =
				cg_table_value(sides_of, cli_need_number(cg_table_add(sides_of, &calls)));
			*sides |= side == BEFORE ? CG_BEFORE : CG_AFTER;
			any |= wanted[function] = *sides == (CG_BEFORE | CG_AFTER);
		}
	}
	return any;
}

static void note_entries(const struct inquiry *inquiry, const struct aligned_file *file,
                         const bool *wanted, struct cg_table *entries)
{
	const struct aligned_line *run = file->lines;

	for (const struct aligned_line *line = run; line < file->lines + file->line_count; line++) {
		if (is_on_both_sides(line) || is_on_both_sides(run))
			run = line;
		for (const struct line_part *part = line->parts; part < line->parts + line->part_count;
		     part++) {
			if (!wanted[part->function] || line->place == 0)
				continue;

			const size_t side = only_side(inquiry, part->function);
			struct entry *entry =
				cg_table_value(entries, cli_need_number(cg_table_add(entries, &part->function)));
			if (!entry->start.line || part->detail[side] < entry->detail)
				*entry = (struct entry){{run, (uint64_t)calls_to(inquiry, part->function, side)},
				                        part->detail[side]};
		}
	}
}

/* Sets new_names[old], which is 0 for none, to the new function plus one. */
static bool match_entries(const struct inquiry *inquiry, struct pool *pool,
                          const struct cg_table *entries, cg_function *new_names)
{
	struct cg_table *starts = pool_table(pool, sizeof(struct start), sizeof(struct bearers));
	bool any = false;

	for (uint32_t row = 0; row < cg_table_count(entries); row++) {
		const cg_function function = *(const cg_function *)cg_table_key(entries, row);
		const struct entry *entry = cg_table_value(entries, row);
		struct bearers *bearers =
			cg_table_value(starts, cli_need_number(cg_table_add(starts, &entry->start)));

		bearers->count[only_side(inquiry, function)]++;
		bearers->function[only_side(inquiry, function)] = function;
	}
	for (uint32_t row = 0; row < cg_table_count(starts); row++) {
		const struct bearers *bearers = cg_table_value(starts, row);

		if (bearers->count[BEFORE] == 1 && bearers->count[AFTER] == 1) {
			new_names[bearers->function[BEFORE]] = bearers->function[AFTER] + 1;
			any = true;
		}
	}
	return any;
}

static void rename_before(struct inquiry *inquiry, const cg_function *new_names)
{
	const struct comparison *comparison = inquiry->comparison;
	const struct side *side = &comparison->sides->side[BEFORE];
	cg_function *view = pool_allocate(inquiry->pool, side->profile->function_count, sizeof *view);

	for (cg_function own = 0; own < side->profile->function_count; own++) {
		const cg_function shown = side->view[own];

		view[own] = shown != CG_NONE && new_names[shown] ? new_names[shown] - 1 : shown;
	}
	inquiry->graphs[BEFORE] = pool_graph(inquiry->pool, side->profile, view);
	index_nodes(inquiry, BEFORE);
	inquiry->alignment =
		alignment_new(inquiry->pool, comparison->request.cli, inquiry->graphs[BEFORE],
	                  inquiry->graphs[AFTER], comparison->request.patch);
}

void follow_renames(struct inquiry *inquiry)
{
	struct alignment *alignment = inquiry->alignment;
	struct pool *pool = pool_new();
	bool *wanted = pool_allocate(pool, inquiry->function_count, sizeof *wanted);

	if (alignment->has_lines[BEFORE] && alignment->has_lines[AFTER] &&
	    mark_candidates(inquiry, pool, wanted)) {
		struct cg_table *entries = pool_table(pool, sizeof(cg_function), sizeof(struct entry));
		cg_function *new_names = pool_allocate(pool, inquiry->function_count, sizeof *new_names);

		align_functions(alignment, wanted);
		for (size_t i = 0; i < alignment->file_count; i++)
			note_entries(inquiry, &alignment->files[i], wanted, entries);
		if (match_entries(inquiry, pool, entries, new_names))
			rename_before(inquiry, new_names);
	}
	pool_free(pool);
}
