/*
 * Makes as much cost leave each function as arrives. Self costs are trusted, and calls give way.
 * A function that costs more than the calls to it is also a root, as a thread's first function is.
 * Calls that cost more than their callee, as rounded or sampled ones can, are scaled down.
 */
#include <stdlib.h>

#include "graph/flow.h"

/* One strongly connected component, which is most often one function. */
struct group {
	struct cg_flow *flow;
	const uint32_t *members;
	uint32_t count;
	cg_cost *surplus; /* by function: what it costs beyond the calls to it */
	uint32_t *queue;
	uint32_t *via; /* by function: the link by which a search found it */
};

static bool is_inside(const struct cg_flow *flow, const struct cg_link *link)
{
	const uint32_t *component_of = flow->builder->components.of;

	return component_of[link->ends[CG_CALLERS]] == component_of[link->ends[CG_CALLEES]];
}

static bool has_wrapped(const struct cg_flow *flow, const struct cg_link *link)
{
	return cg_has_wrapped(flow->builder, flow->event, cg_recorded_cost(flow, link->arc));
}

static void add_cost(struct cg_flow *flow, struct cg_link *link, cg_cost cost)
{
	link->cost += cost;
	flow->through[link->ends[CG_CALLERS]] += cost;
}

/* Returns the sum of the members' surpluses, and adds the calls from outside to `entering`. */
static cg_cost find_surplus(const struct group *group, cg_cost *entering)
{
	const struct cg_flow *flow = group->flow;
	cg_cost sum = 0;

	for (const uint32_t *member = group->members; member < group->members + group->count;
	     member++) {
		group->surplus[*member] = flow->through[*member];
		for (struct cg_links links = cg_links_of(flow, CG_CALLERS, *member); links.at < links.end;
		     links.at++) {
			const struct cg_link *link = cg_link_at(flow, *links.at);

			group->surplus[*member] -= link->cost;
			*entering += is_inside(flow, link) ? 0 : link->cost;
		}
		sum += group->surplus[*member];
	}
	return sum;
}

static void scale_entries(const struct group *group, struct cg_purse excess)
{
	for (const uint32_t *member = group->members; member < group->members + group->count;
	     member++) {
		for (struct cg_links links = cg_links_of(group->flow, CG_CALLERS, *member);
		     links.at < links.end; links.at++) {
			struct cg_link *link = cg_link_at(group->flow, *links.at);
			const cg_cost cut =
				is_inside(group->flow, link) ? 0 : cg_take_share(&excess, link->cost);

			add_cost(group->flow, link, -cut);
			group->surplus[*member] += cut;
		}
	}
}

/* A call whose cost wrapped is what the other calls leave unexplained. */
static void make_root(const struct group *group, cg_function function, cg_cost cost)
{
	struct cg_flow *flow = group->flow;

	group->surplus[function] -= cost;
	for (struct cg_links links = cg_links_of(flow, CG_CALLERS, function);
	     cost != 0 && links.at < links.end; links.at++) {
		struct cg_link *link = cg_link_at(flow, *links.at);

		if (has_wrapped(flow, link) && !is_inside(flow, link)) {
			add_cost(flow, link, cost);
			return;
		}
	}
	flow->ending[CG_CALLERS][function] = cost;
}

/* Lists the members in order of their distance from the hub. */
static void search(const struct group *group, cg_function hub, enum cg_direction direction)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < group->count; i++)
		group->via[group->members[i]] = CG_NONE;
	group->queue[count++] = hub;
	for (uint32_t next = 0; next < count; next++) {
		for (struct cg_links links = cg_links_of(group->flow, direction, group->queue[next]);
		     links.at < links.end; links.at++) {
			const struct cg_link *link = cg_link_at(group->flow, *links.at);
			const cg_function found = link->ends[direction];

			if (is_inside(group->flow, link) && found != hub && group->via[found] == CG_NONE) {
				group->via[found] = *links.at;
				group->queue[count++] = found;
			}
		}
	}
}

/* Carries what members have too much of to the hub, or what they lack from it. */
static void route(const struct group *group, cg_function hub, enum cg_direction direction)
{
	const cg_cost sign = direction == CG_CALLEES ? 1 : -1;

	search(group, hub, direction);
	for (uint32_t i = group->count; i-- > 1;) {
		const cg_function function = group->queue[i];
		struct cg_link *link = cg_link_at(group->flow, group->via[function]);
		const cg_cost surplus = group->surplus[function];

		if (sign * surplus > 0) {
			add_cost(group->flow, link, sign * surplus);
			link->certain = false;
			group->surplus[link->ends[cg_opposite(direction)]] += surplus;
			group->surplus[function] = 0;
		}
	}
}

/* Shares the uncalled cost among the members that have a surplus. */
static void make_roots(const struct group *group, cg_cost uncalled)
{
	struct cg_purse purse = {uncalled, 0};

	for (uint32_t i = 0; i < group->count; i++)
		purse.weight +=
			group->surplus[group->members[i]] > 0 ? group->surplus[group->members[i]] : 0;
	for (uint32_t i = 0; i < group->count; i++)
		if (group->surplus[group->members[i]] > 0)
			make_root(group, group->members[i],
			          cg_take_share(&purse, group->surplus[group->members[i]]));
}

/* The first member with the highest surplus, or for a sign of -1 the lowest. */
static cg_function extreme_of(const struct group *group, cg_cost sign)
{
	cg_function best = group->members[0];

	for (uint32_t i = 1; i < group->count; i++)
		if (sign * group->surplus[group->members[i]] > sign * group->surplus[best])
			best = group->members[i];
	return best;
}

/* gprof, for one, charges a whole cycle to the member that is called, and nothing to its calls. */
static void even_out(const struct group *group)
{
	const cg_function hub = extreme_of(group, -1);

	if (group->surplus[hub] < 0) {
		route(group, hub, CG_CALLERS);
		route(group, hub, CG_CALLEES);
	}
}

static void balance_group(const struct group *group)
{
	cg_cost entering = 0;
	const cg_cost surplus = find_surplus(group, &entering);

	if (group->flow->has_negatives) {
		for (uint32_t i = 0; i < group->count; i++)
			make_root(group, group->members[i], group->surplus[group->members[i]]);
		return;
	}
	if (surplus < 0)
		scale_entries(group, (struct cg_purse){-surplus, entering});
	/* Only Callgrind's figures are sure to show where a cycle that nothing calls was entered. */
	else if (entering == 0 && !group->flow->builder->marked)
		make_root(group, extreme_of(group, 1), surplus);
	else
		make_roots(group, surplus);
	even_out(group);
}

static void clear_false_costs(struct cg_flow *flow)
{
	for (uint32_t i = 0; i < flow->links.count; i++) {
		struct cg_link *link = cg_link_at(flow, i);

		if (has_wrapped(flow, link) ||
		    (link->cost < 0 && (!flow->has_negatives || is_inside(flow, link))))
			add_cost(flow, link, -link->cost);
	}
}

bool cg_balance(struct cg_flow *flow)
{
	const uint32_t count = flow->vertex_count;
	struct cg_buckets groups = {0};
	struct group group = {
		.flow = flow,
		.surplus = cg_allocate(count, sizeof *group.surplus),
		.queue = cg_allocate(count, sizeof *group.queue),
		.via = cg_allocate(count, sizeof *group.via),
	};
	const bool allocated = group.surplus && group.queue && group.via &&
	                       cg_bucket(&groups, count, flow->builder->components.of, count);

	clear_false_costs(flow);
	/* Components are numbered from the leaves up, so what a group calls is settled before it. */
	for (uint32_t i = 0; allocated && i < flow->builder->components.count; i++) {
		group.members = groups.items + groups.first[i];
		group.count = groups.first[i + 1] - groups.first[i];
		balance_group(&group);
	}
	cg_buckets_free(&groups);
	free(group.surplus);
	free(group.queue);
	free(group.via);
	return allocated;
}
