/* Graph algorithms that know nothing of profiles. None recurses, since chains can be very long. */
#include <stdlib.h>
#include <string.h>

#include "graph/graph.h"

bool cg_bucket(struct cg_buckets *buckets, uint32_t bucket_count, const uint32_t *keys,
               uint32_t count)
{
	uint32_t *first = buckets->first = cg_allocate((size_t)bucket_count + 2, sizeof *first);

	buckets->items = cg_allocate(count, sizeof *buckets->items);
	if (!first || !buckets->items)
		return false;
	for (uint32_t i = 0; i < count; i++)
		if (keys[i] != CG_NONE)
			first[keys[i] + 2]++;
	for (uint32_t bucket = 0; bucket < bucket_count; bucket++)
		first[bucket + 2] += first[bucket + 1];
	for (uint32_t i = 0; i < count; i++)
		if (keys[i] != CG_NONE)
			buckets->items[first[keys[i] + 1]++] = i;
	return true;
}

void cg_buckets_free(struct cg_buckets *buckets)
{
	free(buckets->first);
	free(buckets->items);
	*buckets = (struct cg_buckets){0};
}

/* Tarjan's algorithm. */
struct visit {
	uint32_t order;  /* from 1; 0 before the visit */
	uint32_t lowest; /* order that it can reach among the open vertices */
	uint32_t next;   /* link to follow */
	uint32_t parent; /* in the search */
	uint32_t under;  /* on the stack of open vertices */
};

struct search {
	struct cg_components *components;
	const uint32_t *first, *targets;
	struct visit *visits;
	uint32_t visited, finished, found, top;
};

static void open_vertex(struct search *search, uint32_t vertex, uint32_t parent)
{
	search->visited++;
	search->visits[vertex] = (struct visit){search->visited, search->visited, search->first[vertex],
	                                        parent, search->top};
	search->components->of[vertex] = CG_NONE;
	search->top = vertex;
}

static void close_component(struct search *search, uint32_t root)
{
	uint32_t vertex;

	do {
		vertex = search->top;
		search->top = search->visits[vertex].under;
		search->components->of[vertex] = search->found;
		search->components->size[search->found]++;
	} while (vertex != root);
	search->found++;
}

static void lower(struct visit *visit, uint32_t order)
{
	if (order < visit->lowest)
		visit->lowest = order;
}

static void search_from(struct search *search, uint32_t vertex)
{
	open_vertex(search, vertex, CG_NONE);
	while (vertex != CG_NONE) {
		struct visit *visit = &search->visits[vertex];

		if (visit->next == search->first[vertex + 1]) {
			if (search->components->finished)
				search->components->finished[search->finished++] = vertex;
			if (visit->lowest == visit->order)
				close_component(search, vertex);
			else
				lower(&search->visits[visit->parent], visit->lowest);
			vertex = visit->parent;
			continue;
		}

		const uint32_t target = search->targets[visit->next++];
		if (search->visits[target].order == 0) {
			open_vertex(search, target, vertex);
			vertex = target;
		} else if (search->components->of[target] == CG_NONE) {
			lower(visit, search->visits[target].order);
		}
	}
}

bool cg_find_components(struct cg_components *components, uint32_t count, const uint32_t *first,
                        const uint32_t *targets)
{
	struct search search = {components, first, targets, .top = CG_NONE};

	components->of = cg_allocate(count, sizeof *components->of);
	components->size = cg_allocate(count, sizeof *components->size);
	search.visits = cg_allocate(count, sizeof *search.visits);

	const bool allocated = components->of && components->size && search.visits;
	for (uint32_t vertex = 0; allocated && vertex < count; vertex++)
		if (search.visits[vertex].order == 0)
			search_from(&search, vertex);
	free(search.visits);
	return allocated;
}

void cg_components_free(struct cg_components *components)
{
	free(components->of);
	free(components->size);
}
