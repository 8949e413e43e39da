/* Shows the rows of a tree: drawn for people, with a depth for programs, or as JSON. */
#include <stdio.h>

#include "tree.h"

enum { MOST_GUIDES = 32, GUIDE_BYTES = 3, WIDE = 120 };

static const char *const direction_names[] = {"callers", "callees"};

void begin_rows(struct tree *tree)
{
	const struct sheet *sheet = tree->sheet;

	if (tree->json) {
		json_open(tree->json, "calls", '[');
		return;
	}
	tree->table = table_new(sheet->out, sheet->cli->names, tree->query->aligned);
	sheet_cost_columns(sheet, tree->table);
	table_column(tree->table, "calls", TABLE_NUMBER);
	if (tree->query->aligned) {
		sheet_subject_columns(sheet, tree->table);
		return;
	}
	table_column(tree->table, "depth", TABLE_NUMBER);
	table_identity_columns(tree->table);
	table_column(tree->table, "note", TABLE_WORD);
}

/* One column a level. Where guides would crowd out the name, their number replaces the leftmost. */
static void draw_guides(const struct tree *tree, size_t depth, char *text)
{
	static const char *const strokes[][3] = {{"|", "+", "`"}, {"\u2502", "\u251c", "\u2514"}};
	const struct out *out = tree->sheet->out;
	const char *const *stroke = strokes[out->terminal];
	const size_t most = out->terminal && out->width < WIDE ? MOST_GUIDES / 2 : MOST_GUIDES;
	const size_t step = most / 2, skipped = depth > most ? (depth - 1 - step) / step * step : 0;

	*text = '\0';
	if (skipped > 0)
		text += snprintf(text, CG_NUMBER_SIZE, "+%zu ", skipped);
	for (size_t level = skipped + 1; level < depth; level++)
		text = stpcpy(text, tree->path[level].last ? " " : stroke[0]);
	if (depth > 0)
		stpcpy(stpcpy(text, stroke[1 + tree->path[depth].last]),
		       tree->direction == CALLERS ? "< " : " ");
}

static void put_drawn(const struct tree *tree, const struct branch *branch, size_t depth)
{
	char guides[CG_NUMBER_SIZE + GUIDE_BYTES * (MOST_GUIDES + 2)];

	draw_guides(tree, depth, guides);
	sheet_subject(
		tree->sheet, tree->table,
		(struct subject){guides, depth ? NULL : STYLE_BOLD, NULL, branch->node, branch->flags});
}

/* Levels of callers count down from the root, so that both trees can share a table. */
static void put_fields(const struct tree *tree, const struct branch *branch, size_t depth)
{
	const struct cg_node *node = &tree->sheet->graph->nodes[branch->node];
	char note[NOTE_SIZE];

	table_number(tree->table, tree->direction == CALLERS ? -(cg_cost)depth : (cg_cost)depth);
	table_identity(tree->table, node->function);
	table_string(tree->table, format_note(note, branch->flags, node->cycle));
}

static const cg_cost *shown_costs(const struct branch *branch)
{
	return branch->flags & CALL_INFLATED ? NULL : branch->costs;
}

static void json_branch(const struct tree *tree, const struct branch *branch, size_t depth)
{
	const struct cg_node *nodes = tree->sheet->graph->nodes;
	struct json *json = tree->json;
	const bool up = tree->direction == CALLERS;

	json_open_row(json);
	json_string(json, "tree", direction_names[tree->direction]);
	json_number(json, "depth", depth);
	if (depth > 0)
		json_function(json, up ? "callee" : "caller", nodes[tree->path[depth - 1].node].function);
	else
		json_null(json, up ? "callee" : "caller");
	json_function(json, up ? "caller" : "callee", nodes[branch->node].function);
	json_number(json, "count", branch->count);
	json_sheet_costs(json, tree->sheet, "inclusive", shown_costs(branch));
	json_note(json, branch->flags & ~(shown_costs(branch) ? 0U : CG_CAPPED | CG_WRAPPED),
	          nodes[branch->node].cycle);
	json_close(json, '}');
}

void put_branch(struct tree *tree, const struct branch *branch, size_t depth)
{
	if (tree->json) {
		json_branch(tree, branch, depth);
		return;
	}
	if (depth == 0 && tree->started)
		table_gap(tree->table);
	tree->started = true;
	sheet_costs(tree->sheet, tree->table, shown_costs(branch), branch->flags);
	if (branch->flags & CALL_ESTIMATED && tree->direction == CALLEES && branch->count != 0)
		table_prefix(tree->table, "~");
	sheet_count(tree->table, branch->count);
	if (tree->query->aligned)
		put_drawn(tree, branch, depth);
	else
		put_fields(tree, branch, depth);
}

void end_rows(struct tree *tree)
{
	struct out *out = tree->sheet->out;

	if (tree->json) {
		json_close(tree->json, ']');
		if (tree->cut)
			json_bool(tree->json, "cut", true);
		return;
	}
	table_finish(tree->table);
	if (!tree->query->aligned)
		return;
	out_style(out, STYLE_DIM);
	if (tree->estimated)
		out_string(out, "~ is estimated: the profile holds no stacks, so costs are split in "
		                "proportion.\n");
	if (tree->floored && tree->query->floor_of_root)
		out_format(out, "Calls under 0.5%% of the %s are left out (--floor 0 shows them).\n",
		           tree->query->around ? "root" : "total");
	out_style(out, STYLE_PLAIN);
}
