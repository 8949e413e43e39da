/* Sums a profile's details by source line and by file. BEFORE's lines are moved to AFTER's. */
#include <stdlib.h>

#include "view/listing_parts.h"

/* What a recorded file name stands for. */
struct code_file {
	struct source *source;
	struct aligned_file *aligned; /* or NULL */
	bool has_moves;
};

struct summer {
	struct pool *pool;
	const struct code *code;
	struct cg_table *files, *lines; /* to their sums, by source and by line_key */
};

struct line_key {
	uint64_t source, line;
	const struct aligned_line *gone;
};

void code_index(struct pool *pool, struct code *code)
{
	const struct sheet *sheets[SIDES] = {[BEFORE] = code->before, [AFTER] = code->after};

	code->pool = pool;
	code->moves = pool_table(pool, 2 * sizeof(uint64_t), sizeof(struct aligned_line *));
	for (uint32_t side = 0; side < SIDES; side++) {
		const size_t names = sheets[side] ? cg_name_count(sheets[side]->cli->names) : 0;

		code->sides[side] =
			(struct code_side){sheets[side], pool_allocate(pool, names, sizeof(struct code_file))};
	}
}

static const struct cg_profile *profile_of(const struct code *code, uint32_t side)
{
	return code->sides[side].sheet->graph->profile;
}

static struct code_file *file_of(const struct code *code, uint32_t side, cg_name recorded)
{
	struct code_file *file = &code->sides[side].files[recorded];

	if (!file->source) {
		const cg_name name = cli_shown_name(code->sides[side].sheet->cli, CLI_FILE, recorded);

		file->aligned = code->before ? alignment_find(code->alignment, name) : NULL;
		file->source = source_named(code->sources,
		                            side == BEFORE && file->aligned ? file->aligned->name : name);
	}
	return file;
}

struct source *source_of_detail(const struct code *code, uint32_t side,
                                const struct cg_record *detail)
{
	return file_of(code, side, detail->source_file)->source;
}

/* The function as shown, or CG_NONE. */
static cg_function holder_of(const struct code *code, uint32_t side, const struct cg_record *detail)
{
	const struct cg_graph *graph = code->sides[side].sheet->graph;
	const uint32_t node = graph->node_of[detail->function];

	return node == CG_NONE ? CG_NONE : graph->nodes[node].function;
}

/* This also names every source, as must happen before one is looked for. */
static void list_details(struct code *code, uint32_t side)
{
	const struct cg_profile *profile = profile_of(code, side);
	struct code_side *own = &code->sides[side];

	own->function_count = cg_function_count(profile->names);
	own->first = pool_allocate(code->pool, own->function_count, sizeof *own->first);
	own->next = pool_allocate(code->pool, profile->detail_count, sizeof *own->next);
	for (cg_function function = 0; function < own->function_count; function++)
		own->first[function] = CG_NONE;
	for (uint32_t i = profile->detail_count; i-- > 0;) {
		const struct cg_record detail = cg_profile_detail(profile, i);
		const cg_function function = holder_of(code, side, &detail);

		file_of(code, side, detail.source_file);
		if (function != CG_NONE) {
			own->next[i] = own->first[function];
			own->first[function] = i;
		}
	}
}

uint32_t first_detail(struct code *code, uint32_t side, cg_function function)
{
	const struct code_side *own = &code->sides[side];

	if (own->sheet && !own->first)
		list_details(code, side);
	return function < own->function_count ? own->first[function] : CG_NONE;
}

/* BEFORE's lines */

static const struct aligned_line **move_of(const struct code *code, cg_name file, uint64_t line)
{
	const uint64_t key[] = {file, line};

	return cg_table_value(code->moves, cli_need_number(cg_table_add(code->moves, key)));
}

static void note_moves(const struct code *code, cg_name recorded, struct code_file *file)
{
	const struct aligned_file *aligned = align_file(code->alignment, file->aligned);

	file->has_moves = true;
	for (size_t i = 0; aligned && i < aligned->line_count; i++)
		if (aligned->lines[i].line[BEFORE] != 0)
			*move_of(code, recorded, aligned->lines[i].line[BEFORE]) = &aligned->lines[i];
}

static struct line_key place_of(const struct code *code, uint32_t side, struct code_file *file,
                                const struct cg_record *detail)
{
	if (side == AFTER)
		return (struct line_key){file->source->number, detail->position[CG_LINE]};
	if (!file->has_moves)
		note_moves(code, detail->source_file, file);

	const struct aligned_line *moved =
		*move_of(code, detail->source_file, detail->position[CG_LINE]);
	return (struct line_key){file->source->number, moved ? moved->place : 0,
	                         moved && moved->line[AFTER] == 0 ? moved : NULL};
}

/* Sums */

void add_to_sum(struct pool *pool, const struct code *code, cg_cost **sum, const cg_cost *costs)
{
	const size_t events = profile_of(code, AFTER)->event_count;

	if (!*sum)
		*sum = pool_allocate(pool, events, sizeof(cg_cost));
	cg_add_costs(*sum, costs, events);
}

void link_call(struct pool *pool, struct call_link **list, uint32_t side, uint32_t detail)
{
	struct call_link *link = pool_allocate(pool, 1, sizeof *link);

	*link = (struct call_link){side, detail, *list};
	*list = link;
}

static struct summer new_summer(struct pool *pool, const struct code *code)
{
	return (struct summer){pool, code,
	                       pool_table(pool, sizeof(uint32_t), sizeof(struct file_sum *)),
	                       pool_table(pool, sizeof(struct line_key), sizeof(struct line_sum *))};
}

static struct file_sum *file_sum_of(const struct summer *summer, const struct code_file *file)
{
	const size_t events = profile_of(summer->code, AFTER)->event_count;
	struct file_sum **sum = cg_table_value(
		summer->files, cli_need_number(cg_table_add(summer->files, &file->source->number)));

	if (!*sum) {
		*sum = pool_allocate(summer->pool, 1, sizeof **sum);
		**sum = (struct file_sum){file->source, file->aligned ? file->aligned->patched : NULL};
		for (uint32_t side = summer->code->before ? BEFORE : AFTER; side < SIDES; side++)
			(*sum)->self[side] = pool_allocate(summer->pool, events, sizeof(cg_cost));
	}
	return *sum;
}

static struct line_sum *line_sum_of(const struct summer *summer, uint32_t side,
                                    const struct cg_record *detail)
{
	struct code_file *named = file_of(summer->code, side, detail->source_file);
	const struct line_key key = place_of(summer->code, side, named, detail);
	struct line_sum **line =
		cg_table_value(summer->lines, cli_need_number(cg_table_add(summer->lines, &key)));

	if (!*line) {
		struct file_sum *file = file_sum_of(summer, named);

		*line = pool_allocate(summer->pool, 1, sizeof **line);
		**line = (struct line_sum){file, key.line, key.gone, .largest = -1, file->lines};
		file->lines = *line;
		file->line_count++;
	}
	return *line;
}

static void add_detail(const struct summer *summer, uint32_t side, uint32_t index,
                       const struct cg_record *detail, enum detail_use use)
{
	const struct code *code = summer->code;
	struct line_sum *line = line_sum_of(summer, side, detail);
	struct file_sum *file = line->file;
	const cg_cost size =
		detail->kind == CG_SELF ? cg_magnitude(detail->values[code->after->key]) : 0;

	file->wanted |= use == DETAIL_WANTED;
	if (side == AFTER && line->line > file->last_line)
		file->last_line = line->line;
	if (size > line->largest) {
		line->function = holder_of(code, side, detail);
		line->largest = size;
	}
	if (detail->kind == CG_CALL) {
		link_call(summer->pool, &line->calls, side, index);
	} else {
		add_to_sum(summer->pool, code, &line->self[side], detail->values);
		add_to_sum(summer->pool, code, &file->self[side], detail->values);
	}
}

static int compare_files(const void *a, const void *b, void *context)
{
	const struct code *code = *(const struct code **)context;
	const struct file_sum *x = a, *y = b;
	cg_cost first = cost_change(x->self[BEFORE], x->self[AFTER], code->after->key);
	cg_cost second = cost_change(y->self[BEFORE], y->self[AFTER], code->after->key);

	first = code->before ? cg_magnitude(first) : first;
	second = code->before ? cg_magnitude(second) : second;
	if (first != second)
		return first > second ? -1 : 1;
	return cg_name_compare(code->after->cli->names, x->source->name, y->source->name);
}

static struct file_sums ranked_files(struct summer *summer)
{
	const size_t count = cg_table_count(summer->files);
	const struct file_sums files = {pool_allocate(summer->pool, count, sizeof *files.items), count};

	for (uint32_t i = 0; i < count; i++)
		files.items[i] = **(struct file_sum **)cg_table_value(summer->files, i);
	qsort_r(files.items, count, sizeof *files.items, compare_files, &summer->code);
	return files;
}

struct file_sums sum_function(struct pool *pool, struct code *code, cg_function function)
{
	struct summer summer = new_summer(pool, code);

	for (uint32_t side = SIDES; side-- > 0;) {
		for (uint32_t i = first_detail(code, side, function); i != CG_NONE;
		     i = code->sides[side].next[i]) {
			const struct cg_record detail = cg_profile_detail(profile_of(code, side), i);

			if (CG_BIT(detail.kind) & LISTING_KINDS)
				add_detail(&summer, side, i, &detail, DETAIL_WANTED);
		}
	}
	return ranked_files(&summer);
}

static void sum_side(const struct summer *summer, uint32_t side, struct detail_filter filter)
{
	const struct code *code = summer->code;
	const struct cg_profile *profile = profile_of(code, side);

	for (uint32_t i = 0; i < profile->detail_count; i++) {
		const struct cg_record detail = cg_profile_detail(profile, i);
		const struct source *source = source_of_detail(code, side, &detail);

		/* No listing shows the calls of code with no file, and there can be millions. */
		if (!(CG_BIT(detail.kind) & LISTING_KINDS) || holder_of(code, side, &detail) == CG_NONE ||
		    (detail.kind == CG_CALL && source->status == SOURCE_UNNAMED))
			continue;

		const enum detail_use use = filter.use(code->sides[side].sheet, &detail, filter.context);
		if (use != DETAIL_LEFT_OUT)
			add_detail(summer, side, i, &detail, use);
	}
}

struct file_sums sum_files(struct pool *pool, const struct code *code, struct detail_filter filter)
{
	struct summer summer = new_summer(pool, code);

	sum_side(&summer, AFTER, filter);
	if (code->before)
		sum_side(&summer, BEFORE, filter);
	return ranked_files(&summer);
}
