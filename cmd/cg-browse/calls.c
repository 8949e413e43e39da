/* One function between its callers and its callees, the costliest of each nearest to it. */
#include <inttypes.h>

#include "browse.h"

/* Rows between the callers and the callees. */
enum { INCLUSIVE_ROW, SELF_ROW, OWN_ROWS };

struct around {
	struct paired_calls calls[DIRECTIONS];
	uint32_t nodes[SIDES];
};

static struct entry describe_own(const struct screen *screen, bool self, struct pool *scratch)
{
	const struct around *around = screen->state;
	const struct sheet *sheets = screen->setting.model->sheets;
	const cg_cost *costs[SIDES] = {0};
	cg_cost calls[SIDES] = {0};
	struct entry entry = {.style = self ? STYLE_DIM : STYLE_BOLD};

	name_entry(&entry, screen, screen->setting.spot.function);
	for (size_t side = 0; side < SIDES; side++) {
		if (around->nodes[side] == CG_NONE)
			continue;

		const struct cg_node *node = &sheets[side].graph->nodes[around->nodes[side]];
		costs[side] = (self ? self_of : inclusive_of)(&sheets[side], around->nodes[side]);
		calls[side] = self ? 0 : node->calls;
		entry.note = self ? NULL : note_of(scratch, node->flags, node->cycle);
	}
	entry.quantities[COST] = quantity_of(screen, costs[BEFORE], costs[AFTER]);
	entry.quantities[COUNT] =
		(struct quantity){calls[BEFORE] != calls[AFTER], calls[BEFORE], calls[AFTER]};
	if (self) {
		entry.text = cg_text_of("  (self)");
		entry.place = cg_text_of("");
	}
	return entry;
}

static void place_call(struct entry *entry, const struct sheet *sheet, const struct call *call,
                       enum direction direction, struct pool *scratch)
{
	const struct cg_record site =
		call->detail == CG_NONE ? (struct cg_record){0} : call_site(sheet, call);

	if (site.position[CG_LINE] == 0)
		return;
	entry->place = cg_text_of(pool_format(
		scratch, "%s:%" PRIu64 "%s", cg_name_text(sheet->cli->names, site.source_file).bytes,
		site.position[CG_LINE], call->flags & CALL_MANY_SITES ? "+" : ""));
	if (direction == CALLERS)
		entry->spot = (struct spot){entry->spot.function, site.source_file, site.position[CG_LINE]};
}

static struct entry describe_call(const struct screen *screen, const struct paired_call *paired,
                                  enum direction direction, struct pool *scratch)
{
	const struct call *before = paired->sides[BEFORE], *after = paired->sides[AFTER];
	const struct call *call = after ? after : before;
	const struct sheet *sheet = &screen->setting.model->sheets[after ? AFTER : BEFORE];
	const uint32_t node = call_end(call, direction);
	struct entry entry = {.prefix = direction == CALLERS ? "from " : "  to "};

	name_entry(&entry, screen, paired->function);
	if (!((call->flags | (before ? before->flags : 0)) & CALL_INFLATED))
		entry.quantities[COST] =
			quantity_of(screen, before ? before->costs : NULL, after ? after->costs : NULL);
	entry.quantities[COUNT] =
		(struct quantity){false, before ? before->count : 0, after ? after->count : 0};
	entry.quantities[COUNT].known = quantity_change(entry.quantities[COUNT]) != 0;
	entry.note = note_of(scratch, call_flags(sheet, call, node), sheet->graph->nodes[node].cycle);
	if (after)
		place_call(&entry, sheet, after, direction, scratch);
	return entry;
}

static struct entry describe(const struct screen *screen, size_t row, struct pool *scratch)
{
	const struct paired_calls *calls = ((const struct around *)screen->state)->calls;
	const size_t callers = calls[CALLERS].count;

	if (row < callers)
		return describe_call(screen, &calls[CALLERS].items[callers - 1 - row], CALLERS, scratch);
	if (row < callers + OWN_ROWS)
		return describe_own(screen, row == callers + SELF_ROW, scratch);
	return describe_call(screen, &calls[CALLEES].items[row - callers - OWN_ROWS], CALLEES, scratch);
}

static bool build(struct browser *browser, struct screen *screen, struct cg_error *error)
{
	struct model *model = screen->setting.model;
	const cg_function function = screen->setting.spot.function;
	struct around *around = screen->state = pool_allocate(screen->pool, 1, sizeof *around);

	(void)error;
	around->nodes[BEFORE] =
		model->sides ? cg_graph_find(model->sheets[BEFORE].graph, function) : CG_NONE;
	around->nodes[AFTER] = cg_graph_find(model->sheets[AFTER].graph, function);
	for (enum direction direction = 0; direction < DIRECTIONS; direction++)
		around->calls[direction] = model_calls(model, screen->pool, function, direction);
	screen->count = (size_t)around->calls[CALLERS].count + OWN_ROWS + around->calls[CALLEES].count;
	screen->cursor = around->calls[CALLERS].count;
	screen->title = "Calls of";
	screen->columns = (struct columns){{"inclusive", NULL, "calls"},
	                                   .text = "function",
	                                   .place = "where",
	                                   .text_kind = TABLE_NAME};
	for (size_t row = 0; row < screen->count; row++) {
		const cg_cost size =
			cg_magnitude(quantity_change(describe(screen, row, browser->scratch).quantities[COST]));

		screen->bar_base = size > screen->bar_base ? size : screen->bar_base;
	}
	return true;
}

static bool handle(struct browser *browser, struct screen *screen, enum request request)
{
	const struct spot spot = current_entry(screen, browser->scratch).spot;

	if (spot.function != screen->setting.spot.function)
		return false;
	if (request == REQUEST_OPEN)
		open_at(browser, &source_screen, spot);
	return request == REQUEST_OPEN || request == REQUEST_CALLS;
}

const struct screen_kind calls_screen = {
	DEPTH_LINES,
	true,
	"Enter go there  Backspace back  s source  t tree  f flames  a assembly  / filter  e event",
	build,
	describe,
	handle,
};
