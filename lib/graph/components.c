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

/*
 * Tarjan's algorithm. Until the end, `of` holds 0 for a vertex not yet visited, the order of its
 * visit while it is open, and then the complement of its component, which is above any order.
 */
struct visit {
	uint32_t vertex;
	uint32_t next;   /* link to follow */
	uint32_t lowest; /* order that it can reach among the open vertices */
};

struct search {
	struct cg_components components;
	const uint32_t *first, *targets;
	struct visit *path;
	uint32_t *open;
	uint32_t open_count, visited, finished, found;
};

HOT_INLINE struct visit open_vertex(struct search *search, uint32_t vertex)
{
	search->open[search->open_count++] = vertex;
	search->components.of[vertex] = ++search->visited;
	return (struct visit){vertex, search->first[vertex], search->visited};
}

HOT_INLINE void finish_vertex(struct search *search, struct visit visit)
{
	const uint32_t open_count = search->open_count;

	if (search->components.finished)
		search->components.finished[search->finished++] = visit.vertex;
	if (visit.lowest != search->components.of[visit.vertex])
		return;
	do
		search->components.of[search->open[--search->open_count]] = ~search->found;
	while (search->open[search->open_count] != visit.vertex);
	search->components.size[search->found++] = open_count - search->open_count;
}

HOT_INLINE void search_from(struct search *search, uint32_t start)
{
	struct visit visit = open_vertex(search, start);

	for (size_t depth = 0;;) {
		uint32_t order = visit.lowest;

		if (visit.next < search->first[visit.vertex + 1]) {
			const uint32_t target = search->targets[visit.next++];

			order = search->components.of[target];
			if (order == 0) {
				search->path[depth++] = visit;
				visit = open_vertex(search, target);
				continue;
			}
		} else {
			finish_vertex(search, visit);
			if (depth == 0)
				return;
			visit = search->path[--depth];
		}
		visit.lowest = order < visit.lowest ? order : visit.lowest;
	}
}

bool cg_find_components(struct cg_components *components, uint32_t count, const uint32_t *first,
                        const uint32_t *targets)
{
	components->of = cg_allocate(count, sizeof *components->of);
	components->size = cg_allocate(count, sizeof *components->size);

	/* Little of either stack is ever touched, so neither is zeroed. */
	struct search search = {*components, first, targets,
	                        reallocarray(NULL, (size_t)count + 1, sizeof *search.path),
	                        reallocarray(NULL, (size_t)count + 1, sizeof *search.open)};
	const bool allocated = components->of && components->size && search.path && search.open;
	for (uint32_t vertex = 0; allocated && vertex < count; vertex++)
		if (components->of[vertex] == 0)
			search_from(&search, vertex);
	for (uint32_t vertex = 0; allocated && vertex < count; vertex++)
		components->of[vertex] = ~components->of[vertex];
	components->count = search.found;
	free(search.path);
	free(search.open);
	return allocated;
}

void cg_components_free(struct cg_components *components)
{
	free(components->of);
	free(components->size);
}
