/* Prints trees of callees or callers: drawn for people, with a depth for programs, or as JSON. */
#include <stdio.h>

#include "query.h"

enum { MOST_ROWS = 1000000, FREE_STEPS = 1 << 22, STEPS_PER_ARC = 8 };
enum { MOST_GUIDES = 32, GUIDE_BYTES = 3, WIDE = 120 };

struct walk {
	const struct query *query;
	const struct sheet *sheet;
	struct tree *tree;
	struct table *table; /* one of these two is NULL */
	struct json *json;
	cg_cost floor_base;
	int64_t steps, rows; /* that are left */
	bool started, cut, estimated, floored;

	/* The path to the current row. */
	struct level {
		const struct branch *branch;
		bool last; /* of its parent's children */
	} path[TREE_DEPTH + 1];
};

/* Rows */

static void begin_rows(struct walk *walk)
{
	const struct sheet *sheet = walk->sheet;

	if (walk->json) {
		json_open(walk->json, "calls", '[');
		return;
	}
	walk->table = table_new(sheet->out, sheet->cli->names, sheet->out->aligned);
	sheet_cost_columns(sheet, walk->table);
	table_column(walk->table, "calls", TABLE_NUMBER);
	if (sheet->out->aligned) {
		sheet_subject_columns(sheet, walk->table);
		return;
	}
	table_column(walk->table, "depth", TABLE_NUMBER);
	table_identity_columns(walk->table);
	table_column(walk->table, "note", TABLE_WORD);
}

/* One column a level. Where guides would crowd out the name, their number replaces the leftmost. */
static void draw_guides(const struct walk *walk, size_t depth, char *text)
{
	static const char *const strokes[][3] = {{"|", "+", "`"}, {"\u2502", "\u251c", "\u2514"}};
	const struct out *out = walk->sheet->out;
	const char *const *stroke = strokes[out->terminal];
	const size_t most = out->width > 0 && out->width < WIDE ? MOST_GUIDES / 2 : MOST_GUIDES;
	const size_t step = most / 2, skipped = depth > most ? (depth - 1 - step) / step * step : 0;

	*text = '\0';
	if (skipped > 0)
		text += snprintf(text, CG_NUMBER_SIZE, "+%zu ", skipped);
	for (size_t level = skipped + 1; level < depth; level++)
		text = stpcpy(text, walk->path[level].last ? " " : stroke[0]);
	if (depth > 0)
		stpcpy(stpcpy(text, stroke[1 + walk->path[depth].last]),
		       walk->path[depth].branch->direction == CALLERS ? "< " : " ");
}

static void put_drawn(const struct walk *walk, const struct branch *branch, size_t depth)
{
	char guides[CG_NUMBER_SIZE + GUIDE_BYTES * (MOST_GUIDES + 2)];

	draw_guides(walk, depth, guides);
	sheet_subject(
		walk->sheet, walk->table,
		(struct subject){guides, depth ? NULL : STYLE_BOLD, NULL, branch->sides[AFTER].node});
}

/* Levels of callers count down from the root, so that both trees can share a table. */
static void put_fields(const struct walk *walk, const struct branch *branch, size_t depth)
{
	char note[NOTE_SIZE];

	table_number(walk->table, branch->direction == CALLERS ? -(cg_cost)depth : (cg_cost)depth);
	table_identity(walk->table, branch->function);
	table_string(walk->table, format_note(note, branch->flags, CG_NONE));
}

static void put_text(struct walk *walk, const struct branch *branch, size_t depth)
{
	const struct cg_branch *own = &branch->sides[AFTER];

	if (depth == 0 && walk->started)
		table_gap(walk->table);
	walk->started = true;
	sheet_costs(walk->sheet, walk->table, own->costs, branch->flags);
	if (branch->flags & CG_ESTIMATED && branch->direction == CALLEES && depth > 0 &&
	    own->calls != 0)
		table_prefix(walk->table, "~");
	sheet_count(walk->table, own->calls);
	if (walk->sheet->out->aligned)
		put_drawn(walk, branch, depth);
	else
		put_fields(walk, branch, depth);
}

static void put_json(const struct walk *walk, const struct branch *branch, size_t depth)
{
	struct json *json = walk->json;
	const bool up = branch->direction == CALLERS;

	json_open_row(json);
	json_string(json, "tree", up ? "callers" : "callees");
	json_number(json, "depth", depth);
	if (depth > 0)
		json_function(json, up ? "callee" : "caller", walk->path[depth - 1].branch->function);
	else
		json_null(json, up ? "callee" : "caller");
	json_function(json, up ? "caller" : "callee", branch->function);
	json_number(json, "count", branch->sides[AFTER].calls);
	json_sheet_costs(json, walk->sheet, "inclusive", branch->sides[AFTER].costs);
	json_note(json, branch->flags, CG_NONE);
	json_close(json, '}');
}

static void end_rows(const struct walk *walk)
{
	struct out *out = walk->sheet->out;

	if (walk->json) {
		json_close(walk->json, ']');
		if (walk->cut)
			json_bool(walk->json, "cut", true);
		return;
	}
	table_finish(walk->table);
	if (!out->aligned)
		return;
	out_style(out, STYLE_DIM);
	if (walk->estimated)
		out_string(out, "~ is estimated: the profile holds no stacks, so costs are split in "
		                "proportion.\n");
	if (walk->floored && walk->query->floor_of_root)
		out_format(out, "Calls under 0.5%% of the %s are left out (--floor 0 shows them).\n",
		           walk->query->around ? "root" : "total");
	out_style(out, STYLE_PLAIN);
}

/* Walking */

static bool is_shown(struct walk *walk, const struct cg_branch *branch)
{
	const bool under =
		cli_compare_share(cg_magnitude(branch->costs[0]), walk->query->floor, walk->floor_base) < 0;

	walk->floored |= under;
	return !under && !walk->query->excluded[branch->node];
}

/* Keeps the branches that are to be shown, in order. */
static struct branches choose(struct walk *walk, struct branches branches)
{
	size_t count = 0;

	for (size_t i = 0; i < branches.count; i++) {
		walk->steps -= branches.items[i].sides[AFTER].part_count;
		if (is_shown(walk, &branches.items[i].sides[AFTER]))
			branches.items[count++] = branches.items[i];
	}
	tree_rank(walk->tree, branches.items, count);
	branches.count = count < walk->query->top ? count : walk->query->top;
	return branches;
}

/* NOLINTNEXTLINE(misc-no-recursion): TREE_DEPTH bounds it. */
static void put_branches(struct walk *walk, struct branches branches, size_t depth)
{
	for (size_t i = 0; i < branches.count; i++) {
		const struct branch *branch = &branches.items[i];

		walk->path[depth] = (struct level){branch, i + 1 == branches.count};
		walk->estimated |= (branch->flags & CG_ESTIMATED) != 0;
		walk->rows--;
		if (walk->json)
			put_json(walk, branch, depth);
		else
			put_text(walk, branch, depth);
		if (depth == walk->query->depth)
			continue;
		if (depth == TREE_DEPTH || walk->steps < 0 || walk->rows < 0) {
			walk->cut = true;
			continue;
		}

		struct pool *pool = pool_new();
		put_branches(walk, choose(walk, tree_expand(pool, walk->tree, branch)), depth + 1);
		pool_free(pool);
	}
}

/* Each selected function has a whole tree, even if it also lies in another's. */
static void put_selected(struct walk *walk, struct pool *pool, enum direction direction)
{
	const struct query *query = walk->query;
	cg_function *functions = pool_allocate(pool, query->subject_count, sizeof *functions);

	for (size_t i = 0; i < query->subject_count; i++)
		functions[i] = walk->sheet->graph->nodes[query->subjects[i].item].function;

	const size_t count = tree_drop_inner(walk->sheet->cli->names, functions, query->subject_count);
	for (size_t i = 0; i < count; i++) {
		const struct branches root = tree_roots(pool, walk->tree, direction, &functions[i], 1);

		/* A flat report gives the inclusive cost, but no calls that it could be split among. */
		if (walk->sheet->graph->edge_count == 0 && root.count > 0) {
			root.items->sides[AFTER].costs =
				inclusive_of(walk->sheet, root.items->sides[AFTER].node);
			root.items->flags = 0;
		}
		if (query->floor_of_root && root.count > 0)
			walk->floor_base = root.items[0].sides[AFTER].costs[0];
		put_branches(walk, root, 0);
	}
}

void print_trees(const struct query *query, struct json *json)
{
	const struct cg_graph *graph = query->sheet.graph;
	const struct tree_request request = {
		.graphs[AFTER] = graph, .event_count = query->sheet.events, .unranked = true};
	struct walk walk = {query, &query->sheet, tree_new(query->pool, &request), .json = json};

	begin_rows(&walk);
	for (enum direction direction = CALLERS; direction < DIRECTIONS; direction++) {
		walk.floor_base = graph->share_bases[0];
		walk.steps = FREE_STEPS + (int64_t)STEPS_PER_ARC * graph->profile->arc_count;
		walk.steps *= (int64_t)query->sheet.events;
		walk.rows = MOST_ROWS;
		if (query->sides[direction] && query->around)
			put_selected(&walk, query->pool, direction);
		else if (query->sides[direction])
			put_branches(&walk,
			             choose(&walk, tree_roots(query->pool, walk.tree, direction, NULL, 0)), 0);
	}
	end_rows(&walk);
	if (walk.cut)
		cli_note("the tree is too deep or too large, so some branches are not expanded; "
		         "--function, --floor and --depth make it smaller");
}
