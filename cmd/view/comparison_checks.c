/* Holds a comparison against its limits. No check depends on another, so none can undo a failure.
 */
#include <string.h>

#include "view/comparison_steps.h"

static const struct amount usual_floor = {"0.1%", true, {1, 1000}};

/* A program that stops early looks like a great improvement. Real ones are seldom fourfold. */
static const struct limit usual_fall = {LIMIT_FALL, NULL, {"75%", true, {75, 100}}, true};

/* A list such as Ir,Dr names none, lest only its first be checked. */
static bool names_event(const struct limit *limit, const char *event)
{
	struct cg_text rest = cg_text_of(limit->event);
	const struct cg_text item = cg_take_event(&rest);

	return strcmp(limit->event, event) == 0 || strcmp(limit->event, "all") == 0 ||
	       (rest.size == 0 && cg_text_is(cg_event_label(item), event));
}

/* Whether the event would be read if there were no limits. */
static bool is_chosen(const struct comparison *comparison, size_t event)
{
	const char *list = comparison->request.cli->events;
	const struct cg_profile *profile = comparison->sides->side[AFTER].profile;

	return event == 0 || cg_lists_event(list, cg_text_of(event_name(comparison, event))) ||
	       (cg_lists_event(list, cg_text_of("all")) &&
	        profile->formulas[event] == profile->events[event]);
}

static bool applies(const struct comparison *comparison, const struct limit *limit, size_t event)
{
	return limit->event ? names_event(limit, event_name(comparison, event))
	                    : is_chosen(comparison, event);
}

static size_t mark_rows(struct comparison *comparison, struct check check, const bool *reached)
{
	const struct amount floor = comparison->request.limits.floor;
	size_t count = 0;

	for (size_t i = 0; i < comparison->row_count; i++) {
		struct change_row *row = &comparison->rows[i];
		const cg_cost rise = row_change(row, check.event);

		if ((!reached || reached[row->function]) &&
		    compare_amount(rise, check.limit->amount, row->before[check.event]) > 0 &&
		    compare_amount(rise, floor.text ? floor : usual_floor,
		                   comparison->total[BEFORE][check.event]) >= 0) {
			row->exceeds = true;
			count++;
		}
	}
	return count;
}

static bool is_over(const struct limit *limit, cg_cost before, cg_cost after)
{
	const cg_cost value = limit->kind == LIMIT_MAX    ? after
	                      : limit->kind == LIMIT_FALL ? before - after
	                                                  : after - before;

	/* A total with negative costs in it can fall by more than all of itself. */
	if (limit->kind == LIMIT_FALL && limit->amount.is_share &&
	    limit->amount.share.numerator >= limit->amount.share.denominator)
		return false;
	return compare_amount(value, limit->amount, before) > 0;
}

static void add_check(struct comparison *comparison, const struct doubt *doubt, struct check check)
{
	const cg_cost before = comparison->total[BEFORE][check.event];
	const cg_cost after = comparison->total[AFTER][check.event];

	check.breaches = check.limit->kind == LIMIT_EACH
	                     ? mark_rows(comparison, check, comparison->reached)
	                     : is_over(check.limit, before, after);
	if (check.limit->is_implied && check.breaches == 0)
		return;
	comparison->checks[comparison->check_count++] = check;
	if (check.breaches > 0 && !comparison->failed)
		comparison->lead = check.event;
	comparison->failed |= check.breaches > 0;
	if (check.limit->kind != LIMIT_RISE)
		return;
	comparison->improved |= compare_amount(before - after, check.limit->amount, before) > 0;
	if (check.breaches == 0 && doubt->reason &&
	    is_over(check.limit, doubt->costs[BEFORE][check.event], doubt->costs[AFTER][check.event]))
		sides_object(comparison->sides, comparison->pool, SIDES, doubt->reason);
}

/* Whether exit was called by the C library's start-up code, or else by the program. */
static bool calls_exit(const struct cg_graph *graph, bool after_main)
{
	const struct cg_names *names = graph->profile->names;

	for (uint32_t edge = 0; edge < graph->edge_count; edge++) {
		const struct cg_edge *call = &graph->edges[edge];

		if (cg_text_is(cg_function_name(names, graph->nodes[call->callee].function), "exit") &&
		    cg_text_is(cg_function_name(names, graph->nodes[call->caller].function),
		               "(below main)") == after_main)
			return true;
	}
	return false;
}

/* Callgrind does not record the exit status, but a program that gives up often calls exit itself.
 */
static void guard_fall(struct comparison *comparison, const struct doubt *doubt)
{
	const struct cg_graph *before = comparison->sides->side[BEFORE].graph;
	const struct cg_graph *after = comparison->sides->side[AFTER].graph;
	const bool status_checked = comparison->sides->side[AFTER].run->vouched;

	add_check(comparison, doubt, (struct check){&usual_fall, 0});
	if (comparison->improved && !comparison->failed && !status_checked &&
	    calls_exit(before, true) && !calls_exit(after, true) && calls_exit(after, false))
		sides_object(comparison->sides, comparison->pool, AFTER,
		             "the total fell, and the program called exit where main used to return, as "
		             "on an error; if the fall is real, allow it with --limit-fall");
}

bool check_limits(struct comparison *comparison, const struct doubt *doubt, struct cg_error *error)
{
	const struct limits *limits = &comparison->request.limits;
	bool guards_fall = false;

	comparison->checks = pool_allocate(
		comparison->pool, limits->count * comparison->event_count + 1, sizeof(struct check));
	for (size_t i = 0; i < limits->count; i++) {
		const struct limit *limit = &limits->items[i];
		const size_t earlier = comparison->check_count;

		for (size_t event = 0; event < comparison->event_count; event++)
			if (applies(comparison, limit, event))
				add_check(comparison, doubt, (struct check){limit, event});
		if (comparison->check_count == earlier)
			return cli_error(error, CG_ERROR_USAGE, NULL, 0,
			                 "a limit names one event, and '%s' is none", limit->event);
		guards_fall |= limit->kind == LIMIT_FALL && applies(comparison, limit, 0);
	}
	if (limits->count > 0 && !guards_fall)
		guard_fall(comparison, doubt);
	return true;
}
