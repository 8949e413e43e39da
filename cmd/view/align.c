/* Sums each side's details by line, and merges the two lists by the edits between them. */
#include <stdlib.h>

#include "view/align_parts.h"

/* Other functions' lines help to align a file, but past this many they take 30 MB to do so. */
enum { MOST_DETAILS = 200000 };

struct place {
	uint64_t line;
	cg_function function, callee;
};

struct sum {
	uint32_t flags, first_detail;
	bool has_outermost;
	cg_cost calls, costs[];
};

struct placed_sum {
	struct place place;
	const struct sum *sum;
};

/* Files */

static void list_details(struct aligner *aligner, struct cli *cli, size_t side, cg_name *files)
{
	const struct cg_graph *graph = aligner->graphs[side];

	for (uint32_t i = 0; i < graph->profile->detail_count; i++) {
		const struct cg_record detail = cg_profile_detail(graph->profile, i);
		const bool counts = detail.kind <= CG_CALL && graph->node_of[detail.function] != CG_NONE;

		files[i] = counts ? cli_shown_name(cli, CLI_FILE, detail.source_file) : CG_NONE;
		if (counts && files[i] >= aligner->name_count)
			aligner->name_count = files[i] + 1;
		aligner->alignment.has_lines[side] |= detail.position[CG_LINE] != 0;
	}
}

/* Turns each detail's file into a link to the next detail of that file. */
static void link_details(struct aligner *aligner, size_t side)
{
	uint32_t *first = pool_allocate(aligner->pool, aligner->name_count, sizeof *first);
	uint32_t *next = aligner->next_detail[side];

	for (cg_name name = 0; name < aligner->name_count; name++)
		first[name] = CG_NONE;
	for (uint32_t i = aligner->graphs[side]->profile->detail_count; i-- > 0;) {
		const cg_name file = next[i];

		if (file != CG_NONE) {
			next[i] = first[file];
			first[file] = i;
		}
	}
	aligner->first_detail[side] = first;
}

struct alignment *alignment_new(struct pool *pool, struct cli *cli, const struct cg_graph *before,
                                const struct cg_graph *after, const struct patch *patch)
{
	struct aligner *aligner = pool_allocate(pool, 1, sizeof *aligner);

	*aligner = (struct aligner){
		.pool = pool,
		.names = after->profile->names,
		.graphs = {before, after},
		.zeros = pool_allocate(pool, after->profile->event_count, sizeof(cg_cost)),
	};
	for (size_t side = 0; side < SIDES; side++) {
		aligner->next_detail[side] =
			pool_allocate(pool, aligner->graphs[side]->profile->detail_count, sizeof(uint32_t));
		list_details(aligner, cli, side, aligner->next_detail[side]);
	}
	link_details(aligner, BEFORE);
	link_details(aligner, AFTER);
	pair_source_files(aligner, patch);
	return &aligner->alignment;
}

struct aligned_file *alignment_find(const struct alignment *alignment, cg_name name)
{
	const struct aligner *aligner = (const struct aligner *)alignment;

	if (name >= aligner->name_count)
		return NULL;
	return aligner->file_of[aligner->file_of[AFTER][name] ? AFTER : BEFORE][name];
}

/* One side */

/* As on an edge, calls that re-enter count, but cost nothing beside calls that do not. */
static void add_detail(const struct cg_graph *graph, struct cg_table *sums, uint32_t index)
{
	const struct cg_record record = cg_profile_detail(graph->profile, index), *detail = &record;
	const size_t events = graph->profile->event_count;
	const struct cg_arc arc = {detail->function, detail->target};
	struct place place = {detail->position[CG_LINE],
	                      graph->nodes[graph->node_of[arc.caller]].function, CG_NONE};
	bool reenters = false;

	if (detail->kind == CG_CALL) {
		if (graph->node_of[arc.callee] == CG_NONE || cg_graph_is_internal(graph, arc))
			return;
		place.callee = graph->nodes[graph->node_of[arc.callee]].function;
		reenters = cg_graph_reenters(graph, arc);
	}

	const uint32_t known = cg_table_count(sums);
	struct sum *sum = cg_table_value(sums, cli_need_number(cg_table_add(sums, &place)));
	if (cg_table_count(sums) > known)
		sum->first_detail = index;
	for (size_t event = 0; !reenters && !sum->has_outermost && event < events; event++)
		sum->costs[event] = 0;
	sum->has_outermost |= !reenters;
	sum->calls += detail->count;
	if (!reenters || !sum->has_outermost)
		cg_add_costs(sum->costs, detail->values, events);
}

static int compare_numbers(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

/* CG_NONE is the largest callee, so self costs come first. */
static int compare_parts(cg_function function, cg_function callee, const struct place *other)
{
	return callee != other->callee ? compare_numbers(other->callee, callee)
	                               : compare_numbers(function, other->function);
}

static int compare_places(const void *a, const void *b)
{
	const struct place *x = a, *y = b;

	return x->line != y->line ? compare_numbers(x->line, y->line)
	                          : compare_parts(x->function, x->callee, y);
}

static cg_function function_of(const struct cg_graph *graph, uint32_t detail)
{
	return graph->nodes[graph->node_of[cg_profile_detail(graph->profile, detail).function]]
	    .function;
}

static struct placed_sum *sorted_sums(const struct aligner *aligner, size_t side, cg_name name,
                                      size_t *count)
{
	const struct cg_graph *graph = aligner->graphs[side];
	struct cg_table *sums =
		pool_table(aligner->pool, sizeof(struct place),
	               sizeof(struct sum) + graph->profile->event_count * sizeof(cg_cost));

	for (uint32_t i = aligner->first_detail[side][name]; i != CG_NONE;
	     i = aligner->next_detail[side][i])
		if (!aligner->only || aligner->only[function_of(graph, i)])
			add_detail(graph, sums, i);
	*count = cg_table_count(sums);

	struct placed_sum *sorted = cli_allocate(*count, sizeof *sorted);
	for (uint32_t row = 0; row < *count; row++) {
		struct sum *sum = cg_table_value(sums, row);

		sorted[row] = (struct placed_sum){*(const struct place *)cg_table_key(sums, row), sum};
		if (sorted[row].place.callee != CG_NONE)
			sum->flags = cg_graph_cap(graph, sum->costs) | (sum->has_outermost ? 0 : CG_REPEATED);
	}
	qsort(sorted, *count, sizeof *sorted, compare_places);
	return sorted;
}

static const cg_cost *self_of(const struct aligner *aligner, const struct aligned_line *line,
                              size_t side)
{
	const size_t events = aligner->graphs[side]->profile->event_count;
	size_t count = 0;

	while (count < line->part_count && line->parts[count].callee == CG_NONE)
		count++;
	if (count < 2)
		return count ? line->parts->costs[side] : aligner->zeros;

	cg_cost *self = pool_allocate(aligner->pool, events, sizeof *self);
	for (size_t i = 0; i < count; i++)
		cg_add_costs(self, line->parts[i].costs[side], events);
	return self;
}

static struct side_lines lines_of(const struct aligner *aligner, size_t side, cg_name name)
{
	size_t count = 0;
	struct placed_sum *sums = name == CG_NONE ? NULL : sorted_sums(aligner, side, name, &count);
	struct line_part *parts = pool_allocate(aligner->pool, count, sizeof *parts);
	struct side_lines list = {cli_allocate(count, sizeof *list.lines)};

	for (size_t i = 0; i < count; i++) {
		const struct place *place = &sums[i].place;

		parts[i] = (struct line_part){place->function, place->callee, sums[i].sum->flags};
		parts[i].detail[side] = sums[i].sum->first_detail;
		parts[i].detail[!side] = CG_NONE;
		parts[i].calls[side] = sums[i].sum->calls;
		parts[i].costs[side] = sums[i].sum->costs;
		parts[i].costs[!side] = aligner->zeros;
		if (i == 0 || place->line != sums[i - 1].place.line) {
			list.lines[list.count].line[side] = place->line;
			list.lines[list.count++].parts = &parts[i];
		}
		list.lines[list.count - 1].part_count++;
	}
	for (size_t i = 0; i < list.count; i++) {
		list.lines[i].self[side] = self_of(aligner, &list.lines[i], side);
		list.lines[i].self[!side] = aligner->zeros;
	}
	free(sums);
	return list;
}

/* Both sides */

static void join_lines(struct pool *pool, struct aligned_line *after,
                       const struct aligned_line *before)
{
	const struct line_part *old = before->parts, *old_end = old + before->part_count;
	const struct line_part *new = after->parts, *new_end = new + after->part_count;

	after->self[BEFORE] = before->self[BEFORE];
	after->parts = pool_allocate(pool, before->part_count + after->part_count, sizeof *old);
	for (after->part_count = 0; old < old_end || new < new_end;) {
		struct line_part *part = &after->parts[after->part_count++];
		const int order = old == old_end ? 1
		                  : new == new_end
		                      ? -1
		                      : compare_parts(old->function, old->callee,
		                                      &(struct place){0, new->function, new->callee});

		*part = order < 0 ? *old++ : *new ++;
		if (order != 0)
			continue;
		part->flags |= old->flags;
		part->detail[BEFORE] = old->detail[BEFORE];
		part->calls[BEFORE] = old->calls[BEFORE];
		part->costs[BEFORE] = old++->costs[BEFORE];
	}
}

/* Finds each line on the other side. An edit that keeps its length changes lines in place. */
static void follow_edits(struct side_lines list, size_t side, const struct patched_file *file)
{
	const struct edit *edit = file->edits;
	uint64_t shift = 0; /* modulo 2^64 */
	size_t passed = 0;

	for (struct aligned_line *line = list.lines; line < list.lines + list.count; line++) {
		const uint64_t number = line->line[side];

		for (; passed < file->edit_count && number >= edit->start[side] + edit->count[side];
		     edit++) {
			shift = edit->start[!side] + edit->count[!side] - edit->start[side] - edit->count[side];
			passed++;
		}
		if (number == 0)
			continue;
		if (passed < file->edit_count && number >= edit->start[side])
			line->edit = edit;
		if (!line->edit)
			line->line[!side] = number + shift;
		else if (edit->count[BEFORE] == edit->count[AFTER])
			line->line[!side] = edit->start[!side] + (number - edit->start[side]);
		line->place = line->line[AFTER] ? line->line[AFTER] : edit->start[AFTER];
	}
}

static void merge_sides(struct pool *pool, struct aligned_file *file,
                        const struct side_lines *sides)
{
	const struct aligned_line *old = sides[BEFORE].lines, *old_end = old + sides[BEFORE].count;
	const struct aligned_line *new = sides[AFTER].lines, *new_end = new + sides[AFTER].count;

	file->line_count = 0;
	file->lines = pool_allocate(pool, sides[BEFORE].count + sides[AFTER].count, sizeof *old);
	while (old < old_end || new < new_end) {
		struct aligned_line *line = &file->lines[file->line_count++];
		const bool both = old < old_end && new < new_end;

		if (both && old->place == new->place && old->line[AFTER] == new->line[AFTER]) {
			*line = *new ++;
			join_lines(pool, line, old++);
		} else {
			*line = (both ? old->place <= new->place : old < old_end) ? *old++ : *new ++;
		}
	}
}

const struct aligned_file *align_file(struct alignment *alignment, struct aligned_file *file)
{
	const struct aligner *aligner = (const struct aligner *)alignment;

	if (!file || file->is_aligned)
		return file;

	const struct side_lines sides[SIDES] = {lines_of(aligner, BEFORE, file->names[BEFORE]),
	                                        lines_of(aligner, AFTER, file->names[AFTER])};
	struct pool *scratch = pool_new();
	const struct patched_file edits = file->patched           ? *file->patched
	                                  : aligner->trusts_patch ? (struct patched_file){0}
	                                                          : guess_edits(scratch, sides);

	follow_edits(sides[BEFORE], BEFORE, &edits);
	follow_edits(sides[AFTER], AFTER, &edits);
	merge_sides(aligner->pool, file, sides);
	for (size_t i = 0; !file->patched && i < file->line_count; i++)
		file->lines[i].edit = NULL;
	file->is_aligned = !aligner->only;
	free(sides[BEFORE].lines);
	free(sides[AFTER].lines);
	pool_free(scratch);
	return file;
}

/* Counts the file's details, and returns whether any is of a wanted function. */
static bool holds_wanted(const struct aligner *aligner, const struct aligned_file *file,
                         const bool *wanted, size_t *count)
{
	bool holds = false;

	for (size_t side = 0; side < SIDES; side++)
		for (uint32_t i = file->names[side] == CG_NONE
		                      ? CG_NONE
		                      : aligner->first_detail[side][file->names[side]];
		     i != CG_NONE; i = aligner->next_detail[side][i], ++*count)
			holds = holds || wanted[function_of(aligner->graphs[side], i)];
	return holds;
}

void align_functions(struct alignment *alignment, const bool *wanted)
{
	struct aligner *aligner = (struct aligner *)alignment;

	for (size_t i = 0; i < alignment->file_count; i++) {
		struct aligned_file *file = &alignment->files[i];
		size_t count = 0;

		if (file->is_aligned || !holds_wanted(aligner, file, wanted, &count))
			continue;
		aligner->only = count > MOST_DETAILS ? wanted : NULL;
		align_file(alignment, file);
		aligner->only = NULL;
	}
}
