/* Turns the sums of lines into rows, with their calls and the lines around them. */
#include <stdlib.h>

#include "view/listing_parts.h"

cg_cost row_cost(const struct listing_row *row, size_t event)
{
	return (row->before.flags | row->after.flags) & CALL_INFLATED
	           ? 0
	           : cost_change(row->before.costs, row->after.costs, event);
}

void add_row(struct row_builder *builder, struct listing_row row)
{
	struct listing *listing = &builder->listing;

	listing->rows = cli_grow(listing->rows, listing->count, sizeof row);
	listing->rows[listing->count++] = row;
}

struct listing finish_rows(const struct row_builder *builder)
{
	if (builder->listing.rows)
		pool_own(builder->pool, builder->listing.rows, free);
	return builder->listing;
}

/* Calls */

struct sided_call {
	cg_function callee;
	uint32_t side;
	struct call call;
};

static int compare_callees(const void *a, const void *b)
{
	const struct sided_call *x = a, *y = b;

	return x->callee != y->callee ? (x->callee > y->callee) - (x->callee < y->callee)
	                              : (int)x->side - (int)y->side;
}

/* In order of callee and side. To be freed. */
static struct sided_call *gather_calls(const struct code *code, const struct call_link *link,
                                       size_t *count)
{
	struct sided_call *calls = NULL;

	for (*count = 0; link; link = link->next) {
		const struct sheet *sheet = code->sides[link->side].sheet;
		const struct cg_record detail = cg_profile_detail(sheet->graph->profile, link->detail);
		struct call call;

		if (call_of_detail(sheet, &detail, link->detail, &call)) {
			calls = cli_grow(calls, *count, sizeof *calls);
			calls[(*count)++] =
				(struct sided_call){sheet->graph->nodes[call.callee].function, link->side, call};
		}
	}
	if (*count > 1)
		qsort(calls, *count, sizeof *calls, compare_callees);
	return calls;
}

static struct figures merged_calls(const struct row_builder *builder,
                                   const struct sided_call *calls, size_t count)
{
	const struct sheet *sheet = builder->code->sides[calls->side].sheet;
	const struct cg_node *callee = &sheet->graph->nodes[calls->call.callee];
	cg_cost *costs =
		pool_allocate(builder->pool, sheet->graph->profile->event_count, sizeof *costs);
	struct call sum = calls->call;

	sum.count = 0;
	for (size_t i = 0; i < count; i++)
		call_merge(sheet, CG_REPEATED | CALL_INFLATED, &sum, costs, &calls[i].call);
	sum.flags |= cg_graph_cap(sheet->graph, costs) | (callee->flags & CG_IN_CYCLE);
	return (struct figures){costs, sum.count, sum.flags, callee->cycle};
}

/* By cost, or by the size of its change. The inflated ones come last, by count. */
static cg_cost rank_of_call(const struct code *code, const struct listing_row *row)
{
	const cg_cost last = -((cg_cost)1 << 126), cost = row_cost(row, code->after->key);

	if ((row->before.flags | row->after.flags) & CALL_INFLATED)
		return last + row->after.count;
	return code->before ? cg_magnitude(cost) : cost;
}

static int compare_calls(const void *a, const void *b, void *builder)
{
	const struct code *code = ((const struct row_builder *)builder)->code;
	const struct listing_row *x = a, *y = b;
	const cg_cost first = rank_of_call(code, x), second = rank_of_call(code, y);

	if (first != second)
		return first > second ? -1 : 1;
	return cg_function_compare(code->after->cli->names, x->callee, y->callee);
}

void add_calls(struct row_builder *builder, const struct call_link *links)
{
	struct listing *listing = &builder->listing;
	const size_t start = listing->count;
	const struct listing_row from = listing->rows[start - 1];
	size_t count;
	struct sided_call *calls = gather_calls(builder->code, links, &count);

	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && compare_callees(&calls[first], &calls[end]) == 0)
			end++;
		if (first == 0 || calls[first].callee != calls[first - 1].callee)
			add_row(builder,
			        (struct listing_row){ROW_CALL, from.source, from.line,
			                             .callee = calls[first].callee, .address = from.address});

		struct listing_row *row = &listing->rows[listing->count - 1];
		*(calls[first].side == AFTER ? &row->after : &row->before) =
			merged_calls(builder, calls + first, end - first);
	}
	qsort_r(listing->rows + start, listing->count - start, sizeof *listing->rows, compare_calls,
	        builder);
	free(calls);
}

/* Lines */

/* Walks down one file. */
struct excerpt {
	struct row_builder *builder;
	struct file_sum *file;
	const struct line_sum *next, *end; /* the lines with figures that are still to come */
	uint64_t passed;                   /* the latest line of AFTER that has a row */
};

static bool is_added(const struct patched_file *patched, uint64_t line)
{
	size_t low = 0, high = patched ? patched->edit_count : 0;

	while (low < high) {
		const size_t middle = (low + high) / 2;
		const struct edit *edit = &patched->edits[middle];

		if (line < edit->start[AFTER])
			high = middle;
		else if (line - edit->start[AFTER] >= edit->count[AFTER])
			low = middle + 1;
		else
			return true;
	}
	return false;
}

static struct cg_text removed_text(const struct aligned_line *line)
{
	const struct edit *edit = line->edit;

	return edit ? edit->lines[BEFORE][line->line[BEFORE] - edit->start[BEFORE]]
	            : (struct cg_text){0};
}

struct listing_row row_of_line(const struct line_sum *line)
{
	const struct aligned_line *gone = line->gone;

	return (struct listing_row){
		ROW_LINE,
		line->file->source,
		gone ? gone->line[BEFORE] : line->line,
		gone ? removed_text(gone) : source_line(line->file->source, line->line),
		.after.costs = line->self[AFTER],
		.before.costs = line->self[BEFORE],
		.function = line->function,
		.gone = gone != NULL,
		.edited = gone ? gone->edit != NULL : is_added(line->file->patched, line->line),
	};
}

static void add_line(struct excerpt *excerpt, const struct line_sum *sum)
{
	if (excerpt->passed > 0 && sum->line > excerpt->passed + 1)
		add_row(excerpt->builder, (struct listing_row){ROW_GAP, sum->file->source});
	excerpt->passed = sum->line - (sum->gone && sum->line > 0);
	add_row(excerpt->builder, row_of_line(sum));
	if (sum->calls)
		add_calls(excerpt->builder, sum->calls);
}

/* Adds those of these lines that the text has, and that have no row yet. */
static void add_context(struct excerpt *excerpt, uint64_t first, uint64_t last)
{
	const uint64_t line_count = excerpt->file->source->line_count;

	if (excerpt->passed >= line_count)
		return;
	for (uint64_t line = first > excerpt->passed ? first : excerpt->passed + 1;
	     line <= last && line <= line_count; line++) {
		while (excerpt->next < excerpt->end && excerpt->next->line < line)
			excerpt->next++;

		const bool has_figures = excerpt->next < excerpt->end && excerpt->next->line == line;
		add_line(excerpt, has_figures ? excerpt->next : &(struct line_sum){excerpt->file, line});
	}
}

static bool figures_differ(const struct code *code, const struct listing_row *row)
{
	for (size_t event = 0; event < code->after->events; event++)
		if (row_cost(row, event) != 0)
			return true;
	return row->before.count != row->after.count;
}

/* Makes the line's rows only to look at them. */
static bool has_changed(struct excerpt excerpt, const struct line_sum *line)
{
	struct row_builder trial = {pool_new(), excerpt.builder->code};
	bool changed = line->gone != NULL;

	excerpt.builder = &trial;
	add_line(&excerpt, line);

	const struct listing listing = finish_rows(&trial);
	for (size_t i = 0; i < listing.count; i++)
		changed |= listing.rows[i].edited || figures_differ(trial.code, &listing.rows[i]);
	pool_free(trial.pool);
	return changed;
}

static int compare_lines(const void *a, const void *b)
{
	const struct line_sum *x = a, *y = b;

	if (x->line != y->line)
		return x->line < y->line ? -1 : 1;
	if (!x->gone || !y->gone)
		return !x->gone - !y->gone;
	return (x->gone->line[BEFORE] > y->gone->line[BEFORE]) -
	       (x->gone->line[BEFORE] < y->gone->line[BEFORE]);
}

static const struct line_sum *sorted_lines(struct pool *pool, const struct file_sum *file)
{
	struct line_sum *lines = pool_allocate(pool, file->line_count, sizeof *lines), *end = lines;

	for (const struct line_sum *line = file->lines; line; line = line->next)
		*end++ = *line;
	qsort(lines, file->line_count, sizeof *lines, compare_lines);
	return lines;
}

static void add_file(struct row_builder *builder, const struct file_sum *file, uint64_t context,
                     bool changes_only)
{
	const struct line_sum *lines = sorted_lines(builder->pool, file);
	struct excerpt excerpt = {builder, lines->file, lines, lines + file->line_count};
	uint64_t owed = 0; /* the last line of the context that follows the latest figures */

	source_read(builder->code->sources, file->source);
	add_row(builder, (struct listing_row){ROW_FILE, file->source, .after.costs = file->self[AFTER],
	                                      .before.costs = file->self[BEFORE]});
	for (const struct line_sum *line = lines; line < excerpt.end; line++) {
		const bool in_text =
			line->line > 0 && line->line <= file->source->line_count + (line->gone != NULL);

		if (changes_only && !has_changed(excerpt, line))
			continue;
		if (line->line > 0)
			add_context(&excerpt, 1, owed < line->line ? owed : line->line - 1);
		if (in_text) {
			add_context(&excerpt, line->line > context ? line->line - context : 1, line->line - 1);
			owed = line->line - (line->gone != NULL) + context;
		}
		add_line(&excerpt, line);
		excerpt.next = line + 1;
	}
	add_context(&excerpt, 1, owed);
}

struct listing listing_of_file(struct pool *pool, const struct code *code,
                               const struct file_sum *file, uint64_t context)
{
	struct row_builder builder = {pool, code};

	add_file(&builder, file, context, code->before != NULL);
	return finish_rows(&builder);
}

struct listing listing_of_function(struct pool *pool, struct code *code, cg_function function,
                                   uint64_t context)
{
	const struct file_sums files = sum_function(pool, code, function);
	struct row_builder builder = {pool, code};

	for (size_t i = 0; i < files.count; i++)
		add_file(&builder, &files.items[i], context, false);
	return finish_rows(&builder);
}
