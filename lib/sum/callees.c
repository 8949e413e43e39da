/*
 * Some producers name a callee otherwise than they name its own block. pprof leaves out the object,
 * and adds " [2/26]" to some names. So a callee with no block is taken to be the function of that
 * file and name, if there is just one. Xdebug 2.0 leaves out the file too, but PHP has only one
 * function of each name.
 */
#include <stdlib.h>
#include <string.h>

#include "sum/profile.h"

struct place {
	cg_name file, name;
};

static struct place place_of(const struct cg_sums *sums, cg_name file, cg_name name)
{
	return (struct place){sums->all_from_xdebug ? 0 : file, name};
}

static bool has_block(const struct cg_sums *sums, cg_function function)
{
	return (((const uint8_t *)sums->presence.items)[function] & (CG_HAS_SELF | CG_MAKES_CALLS)) !=
	       0;
}

static bool is_unresolved(const struct cg_sums *sums, cg_function function)
{
	return ((const uint8_t *)sums->presence.items)[function] & CG_IS_CALLED &&
	       !has_block(sums, function);
}

static struct cg_text without_ordinal(struct cg_text name)
{
	const char *blank = memrchr(name.bytes, ' ', name.size);
	const size_t size = blank ? (size_t)(blank - name.bytes) : name.size;
	struct cg_text rest = cg_text_from(name, size);

	if (!cg_text_starts(rest, " ["))
		return name;
	rest = cg_text_from(rest, 2 + cg_count_digits(cg_text_from(rest, 2)));
	if (!cg_text_starts(rest, "/"))
		return name;
	rest = cg_text_from(rest, 1 + cg_count_digits(cg_text_from(rest, 1)));
	return cg_text_is(rest, "]") ? (struct cg_text){name.bytes, size} : name;
}

/* Maps each file and name to its one function with a block, or to CG_NONE if there are several. */
static bool list_blocks(const struct cg_sums *sums, struct cg_table *blocks)
{
	for (cg_function function = 0; function < sums->presence.count; function++) {
		if (!has_block(sums, function))
			continue;

		const struct cg_identity identity = cg_function_identity(sums->profile.names, function);
		const uint32_t fresh = cg_table_count(blocks);
		const struct place place = place_of(sums, identity.file, identity.name);
		const uint32_t row = cg_table_add(blocks, &place);
		if (row == CG_NONE)
			return false;
		*(cg_function *)cg_table_value(blocks, row) = row == fresh ? function : CG_NONE;
	}
	return true;
}

static bool find_callees(struct cg_sums *sums, const struct cg_table *blocks)
{
	struct cg_names *names = sums->profile.names;
	uint8_t *presence = sums->presence.items;

	for (cg_function function = 0; function < sums->presence.count; function++) {
		sums->details.callee_of[function] = function;
		if (!is_unresolved(sums, function))
			continue;

		const struct cg_identity identity = cg_function_identity(names, function);
		const cg_name name =
			cg_name_add(names, without_ordinal(cg_name_text(names, identity.name)));
		if (name == CG_NONE)
			return false;

		const struct place place = place_of(sums, identity.file, name);
		const uint32_t row = cg_table_find(blocks, &place);
		const cg_function found =
			row == CG_NONE ? row : *(cg_function *)cg_table_value(blocks, row);
		if (found != CG_NONE) {
			sums->details.callee_of[function] = found;
			presence[found] |= CG_IS_CALLED;
			presence[function] &= CG_IN_JUMP;
		}
	}
	return true;
}

static bool redirect_arcs(struct cg_sums *sums)
{
	const size_t events = sums->profile.event_count;
	struct cg_arcs written = sums->arcs;
	bool done = cg_arcs_init(&sums->arcs, events);

	for (uint32_t row = 0; done && row < cg_table_count(written.table); row++) {
		const struct cg_arc *arc = cg_table_key(written.table, row);
		cg_cost *costs = cg_arcs_add(
			&sums->arcs, (struct cg_arc){arc->caller, sums->details.callee_of[arc->callee]},
			((const cg_cost *)written.calls.items)[row]);

		done = costs != NULL;
		if (done)
			cg_add_costs(costs, cg_table_value(written.table, row), events);
	}
	cg_arcs_free(&written);
	return done;
}

bool cg_mend_callees(struct cg_sums *sums)
{
	cg_function function = 0;

	while (function < sums->presence.count && !is_unresolved(sums, function))
		function++;
	if (sums->from_callgrind || function == sums->presence.count)
		return true;

	struct cg_table *blocks = cg_table_new(sizeof(struct place), sizeof(cg_function));
	sums->details.callee_of = cg_allocate(sums->presence.count, sizeof *sums->details.callee_of);

	const bool done = blocks && sums->details.callee_of && list_blocks(sums, blocks) &&
	                  find_callees(sums, blocks) && redirect_arcs(sums);
	cg_table_free(blocks);
	return done;
}
