/* Sums the rows of two paired sides, and takes the comparison through its steps. */
#include <stdlib.h>
#include <string.h>

#include "view/align.h"
#include "view/causes.h"
#include "view/comparison_steps.h"

static void *copy_of(struct pool *pool, const void *items, size_t count, size_t size)
{
	return memcpy(pool_allocate(pool, count, size), items, count * size);
}

/* The side's view, less what the filters drop. With a root, they only choose that. */
static const cg_function *filtered_view(struct comparison *comparison, size_t index)
{
	struct cli *cli = comparison->request.cli;
	const struct side *side = &comparison->sides->side[index];
	const uint32_t count = side->profile->function_count;
	bool any = false;

	if (comparison->request.root || !(cli_has_selects(cli) || cli_has_excludes(cli)))
		return side->view;

	cg_function *view = copy_of(comparison->pool, side->view, count, sizeof *view);
	for (cg_function function = 0; function < count; function++) {
		if (view[function] != CG_NONE &&
		    !cli_keeps(cli, cg_function_identity(cli->names, view[function])))
			view[function] = CG_NONE;
		any |= view[function] != CG_NONE && side->profile->presence[function] & CG_HAS_SELF;
	}
	if (!any && side->run->counted)
		sides_object(comparison->sides, comparison->pool, index,
		             "the profile has no cost that the filters leave");
	return view;
}

static bool is_listed(const struct comparison *comparison, const struct cg_diff *diff, uint32_t row)
{
	const size_t events = diff->event_count;

	return comparison->request.all || diff->sides[row] != (CG_BEFORE | CG_AFTER) ||
	       memcmp(diff->before + row * events, diff->after + row * events,
	              events * sizeof(cg_cost)) != 0;
}

static void add_row(struct comparison *comparison, const struct cg_diff *diff, uint32_t index)
{
	const size_t events = diff->event_count;
	struct change_row *row = &comparison->rows[comparison->row_count++];

	*row = (struct change_row){
		diff->functions[index], diff->sides[index], false,
		copy_of(comparison->pool, diff->before + index * events, events, sizeof(cg_cost)),
		copy_of(comparison->pool, diff->after + index * events, events, sizeof(cg_cost))};
	for (size_t event = 0; event < comparison->lead; event++)
		if (row_change(row, event) != 0)
			comparison->lead = event;
}

static void list_rows(struct comparison *comparison, const struct cg_diff *diff)
{
	size_t count = 0;

	for (uint32_t i = 0; i < diff->row_count; i++)
		count += is_listed(comparison, diff, i);
	comparison->rows = pool_allocate(comparison->pool, count, sizeof(struct change_row));
	comparison->endings = path_endings_new(comparison->pool, comparison->names);
	comparison->lead = diff->event_count;
	for (uint32_t i = 0; i < diff->row_count; i++) {
		if (is_listed(comparison, diff, i))
			add_row(comparison, diff, i);
		path_endings_add(comparison->endings,
		                 cg_function_identity(comparison->names, diff->functions[i]).file);
	}
	comparison->lead =
		(comparison->request.has_lead ? comparison->request.lead : comparison->lead) %
		diff->event_count;
}

static void list_objects(struct comparison *comparison, const struct cg_diff *diff)
{
	const size_t events = comparison->event_count;
	struct cg_table *sums =
		pool_table(comparison->pool, sizeof(cg_name), SIDES * events * sizeof(cg_cost));

	for (uint32_t i = 0; i < diff->row_count; i++) {
		const cg_name object = cg_function_identity(comparison->names, diff->functions[i]).object;
		cg_cost *costs = cg_table_value(sums, cli_need_number(cg_table_add(sums, &object)));

		cg_add_costs(costs, diff->before + i * events, events);
		cg_add_costs(costs + events, diff->after + i * events, events);
	}
	comparison->object_count = cg_table_count(sums);
	comparison->objects =
		pool_allocate(comparison->pool, comparison->object_count, sizeof(struct change_row));
	for (uint32_t i = 0; i < comparison->object_count; i++) {
		const struct cg_identity object = {*(const cg_name *)cg_table_key(sums, i)};
		const cg_cost *costs = cg_table_value(sums, i);

		comparison->objects[i] =
			(struct change_row){cli_need_number(cg_function_add(comparison->names, object)),
		                        CG_BEFORE | CG_AFTER, false, costs, costs + events};
	}
}

static bool sum_sides(struct comparison *comparison, struct cg_error *error)
{
	const struct side *side = comparison->sides->side;
	const cg_function *before = filtered_view(comparison, BEFORE);
	const cg_function *after = filtered_view(comparison, AFTER);
	struct pool *pool = comparison->pool;

	if (!comparison->request.root && (side[BEFORE].run->counted || side[AFTER].run->counted) &&
	    !cli_patterns_matched(comparison->request.cli, error))
		return false;

	struct cg_diff *diff =
		cg_diff_new(side[BEFORE].profile, before, side[AFTER].profile, after, error);
	if (!diff)
		return false;
	comparison->event_count = diff->event_count;
	comparison->events = side[AFTER].profile->events;
	comparison->total[BEFORE] =
		copy_of(pool, diff->total_before, diff->event_count, sizeof(cg_cost));
	comparison->total[AFTER] = copy_of(pool, diff->total_after, diff->event_count, sizeof(cg_cost));
	list_rows(comparison, diff);
	list_objects(comparison, diff);
	cg_diff_free(diff);
	return true;
}

static int compare_rows(const void *a, const void *b, void *context)
{
	const struct comparison *comparison = context;
	const struct change_row *x = a, *y = b;
	const cg_cost first = cg_magnitude(row_change(x, comparison->lead));
	const cg_cost second = cg_magnitude(row_change(y, comparison->lead));

	if (first != second)
		return first > second ? -1 : 1;
	return cg_function_compare(comparison->names, x->function, y->function);
}

struct comparison *comparison_of(struct pool *pool, const struct comparison_request *request,
                                 struct sides *sides, struct cg_error *error)
{
	struct comparison *comparison = pool_allocate(pool, 1, sizeof *comparison);
	struct doubt doubt = {0};

	*comparison = (struct comparison){pool, *request, sides, request->cli->names, .root = CG_NONE};
	if (!sum_sides(comparison, error) ||
	    (request->root && !measure_root(comparison, &doubt, error)) ||
	    !check_limits(comparison, &doubt, error))
		return NULL;
	if (request->limits.count > 0 && !sides->comparable) {
		*error = sides->refusal;
		return NULL;
	}
	qsort_r(comparison->rows, comparison->row_count, sizeof(struct change_row), compare_rows,
	        comparison);
	qsort_r(comparison->objects, comparison->object_count, sizeof(struct change_row), compare_rows,
	        comparison);
	add_notes(comparison);
	comparison->causes = causes_find(comparison);
	return comparison;
}

struct sides *comparison_load(struct pool *pool, const struct comparison_request *request,
                              struct cli_list before, struct cli_list after, struct cg_error *error)
{
	const struct sides_request wanted = {
		{before, after},
		{.events = limits_events(&request->limits, pool, request->cli->events),
	     .detail_kinds = ALIGN_KINDS,
	     .detail_by = ALIGN_BY,
	     .lines_only = !request->by_line},
		request->exact,
		.compact = !request->root,
	};

	return sides_load(request->cli, pool, &wanted, error);
}

struct comparison *comparison_new(struct pool *pool, const struct comparison_request *request,
                                  const char *before, const char *after, struct cg_error *error)
{
	struct sides *sides = comparison_load(pool, request, (struct cli_list){&before, 1},
	                                      (struct cli_list){&after, 1}, error);

	return sides ? comparison_of(pool, request, sides, error) : NULL;
}
