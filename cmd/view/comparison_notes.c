/* Says what could make a comparison misleading. */
#include <string.h>

#include "cli/files.h"
#include "view/comparison_steps.h"
#include "view/wording.h"

static void add_note(struct comparison *comparison, const char *note)
{
	pool_append(comparison->pool, &comparison->notes, note);
}

/* The machine */

/*
 * Where BEFORE's function was paired with one from another version of its library, or for another
 * processor, this gives the two names that differ.
 */
static bool is_of_other_machine(const struct cg_names *names, cg_function was, cg_function is,
                                struct cg_text *differing)
{
	const struct cg_identity identities[SIDES] = {cg_function_identity(names, was),
	                                              cg_function_identity(names, is)};

	for (size_t side = 0; side < SIDES; side++)
		differing[side] = cg_base_name(cg_name_text(names, identities[side].object));
	if (cg_are_library_versions(differing[BEFORE], differing[AFTER]))
		return true;
	for (size_t side = 0; side < SIDES; side++)
		differing[side] = cg_name_text(names, identities[side].name);
	return cg_are_variants(differing[BEFORE], differing[AFTER]);
}

/* By function as shown: what it was in BEFORE, plus one, if pairing joined two machines in it. */
static cg_function *find_machine_pairs(const struct comparison *comparison, bool *other_version)
{
	const struct cg_names *names = comparison->names;
	const struct side *before = &comparison->sides->side[BEFORE];
	cg_function *was = pool_allocate(comparison->pool, cg_function_count(names), sizeof *was);
	struct cg_text differing[SIDES];

	for (cg_function own = 0; own < before->profile->function_count; own++) {
		const cg_function shown = before->view[own];

		if (shown == CG_NONE || shown == before->unpaired[own] ||
		    !is_of_other_machine(names, before->unpaired[own], shown, differing))
			continue;
		was[shown] = before->unpaired[own] + 1;
		other_version[cg_function_identity(names, shown).object] |=
			cg_are_library_versions(differing[BEFORE], differing[AFTER]);
	}
	return was;
}

/* More calls of a routine are the program's doing, so only its cost for each call counts. */
static cg_cost *calls_by_function(const struct comparison *comparison, size_t side)
{
	const struct cg_graph *graph = comparison->sides->side[side].graph;
	cg_cost *calls =
		pool_allocate(comparison->pool, cg_function_count(comparison->names), sizeof *calls);

	for (uint32_t node = 0; node < graph->node_count; node++)
		calls[graph->nodes[node].function] = graph->nodes[node].calls;
	return calls;
}

static cg_cost change_at_same_calls(const struct change_row *row, size_t event,
                                    cg_cost *const *calls)
{
	const cg_cost before = calls[BEFORE][row->function], after = calls[AFTER][row->function];

	if (before <= 0 || after <= 0)
		return row_change(row, event);
	return cg_scale(row->after[event], before, after) - row->before[event];
}

static void note_machine(struct comparison *comparison)
{
	const size_t lead = comparison->lead;
	const cg_cost change = comparison->total[AFTER][lead] - comparison->total[BEFORE][lead];
	bool *other_version =
		pool_allocate(comparison->pool, cg_name_count(comparison->names), sizeof(bool));
	const cg_function *was = find_machine_pairs(comparison, other_version);
	const struct change_row *example = NULL;

	for (size_t i = 0; !example && i < comparison->row_count; i++)
		if (was[comparison->rows[i].function])
			example = &comparison->rows[i];
	if (!example || change == 0)
		return;

	cg_cost *calls[SIDES] = {calls_by_function(comparison, BEFORE),
	                         calls_by_function(comparison, AFTER)};
	cg_cost sum = 0;
	for (size_t i = 0; i < comparison->row_count; i++) {
		const struct change_row *row = &comparison->rows[i];

		if ((was[row->function] ||
		     other_version[cg_function_identity(comparison->names, row->function).object]) &&
		    (!comparison->reached || comparison->reached[row->function]))
			sum += change_at_same_calls(row, lead, calls);
	}
	/* Half is where the machine outweighs all other causes together. */
	if ((sum > 0) != (change > 0) || 2 * cg_magnitude(sum) < cg_magnitude(change))
		return;

	struct cg_text names[SIDES];
	is_of_other_machine(comparison->names, was[example->function] - 1, example->function, names);
	comparison->machine_change = cg_magnitude(sum) < cg_magnitude(change) ? sum : change;
	add_note(comparison,
	         pool_format(
				 comparison->pool,
				 "the machine changed: about %s of the %s comes from other library versions "
				 "or processor variants, such as %.80s before and %.80s after; record both "
				 "sides on one machine",
				 signed_count(comparison->pool, comparison->machine_change),
				 signed_count(comparison->pool, change), names[BEFORE].bytes, names[AFTER].bytes));
}

/* The rest */

/* Every program has a few nameless functions, so a thousandth of the cost must come and go. */
static bool has_stray_addresses(const struct comparison *comparison)
{
	const cg_cost least =
		comparison->sides->side[AFTER].graph->share_bases[comparison->lead] / 1000;
	cg_cost costs[(CG_BEFORE | CG_AFTER) + 1] = {0};

	for (size_t i = 0; i < comparison->row_count; i++) {
		const struct change_row *row = &comparison->rows[i];

		if (cg_text_starts(cg_function_name(comparison->names, row->function), "0x"))
			costs[row->sides] += cg_magnitude(row_change(row, comparison->lead));
	}
	return costs[CG_BEFORE] > least && costs[CG_AFTER] > least;
}

/* From cg-record's header, such as Spread: runs=3 Ir=1000..1040. */
static cg_cost spread_in(const struct cg_profile *profile, const char *event)
{
	struct cg_text rest = cg_text_of(cg_profile_header(profile, "desc", "Spread:") ?: "");
	uint64_t least, most;

	for (struct cg_text word; (word = cg_take_word(&rest)).size > 0;)
		if (cg_take_prefix(&word, event) && cg_take_prefix(&word, "=") &&
		    cg_parse_count(cg_take_until(&word, '.'), &least) && cg_take_prefix(&word, ".") &&
		    cg_parse_count(word, &most))
			return (cg_cost)most - least;
	return -1;
}

cg_cost spread_of(const struct comparison *comparison, size_t event)
{
	const struct side *side = comparison->sides->side;
	const cg_cost before = spread_in(side[BEFORE].profile, event_name(comparison, event));
	const cg_cost after = spread_in(side[AFTER].profile, event_name(comparison, event));

	return before > after ? before : after;
}

static void note_spreads(struct comparison *comparison)
{
	for (size_t i = 0; i < comparison->check_count; i++) {
		const struct check *check = &comparison->checks[i];
		const cg_cost spread = spread_of(comparison, check->event);

		if (check->limit->kind == LIMIT_RISE &&
		    compare_amount(spread, check->limit->amount, comparison->total[BEFORE][check->event]) >
		        0)
			add_note(comparison,
			         pool_format(comparison->pool,
			                     "the limit of %s lies inside the spread of %s between repeated "
			                     "runs, %s, so the verdict may be chance",
			                     check->limit->amount.text, event_name(comparison, check->event),
			                     grouped(comparison->pool, spread)));
	}
}

void add_notes(struct comparison *comparison)
{
	note_machine(comparison);
	for (size_t i = 0; i < comparison->check_count; i++)
		if (comparison->checks[i].limit->is_implied)
			add_note(comparison, "so large a fall usually means that the program stopped early; if "
			                     "it is real, accept it with --limit-fall 100% or a new baseline");
	for (size_t i = 0; i < comparison->sides->notes.count; i++)
		add_note(comparison, comparison->sides->notes.items[i]);
	note_spreads(comparison);
	if (comparison->root_has_threads)
		add_note(comparison, "the root starts threads, so its cost includes that of all threads");
	if (!comparison->request.exact && has_stray_addresses(comparison))
		add_note(comparison,
		         "functions named by address cannot be paired across builds; the total is exact, "
		         "but rows and causes need symbols, so do not strip the program");
}
