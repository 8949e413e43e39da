/* Says what could make a comparison misleading. */
#include <string.h>

#include "cli/files.h"
#include "view/comparison_steps.h"
#include "view/wording.h"

static void add_note(struct comparison *comparison, const char *note)
{
	pool_append(comparison->pool, &comparison->notes, note);
}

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
	const char *machine = machine_note(comparison);

	if (machine)
		add_note(comparison, machine);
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
