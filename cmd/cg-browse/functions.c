/* The rows of cg-totals: functions, files or objects. */
#include "browse.h"

struct functions {
	const struct totals *totals;
	uint32_t *rows; /* of the totals, in order */
};

static struct totals *totals_of(const struct screen *screen, size_t side)
{
	struct model *model = screen->setting.model;
	const struct cg_graph *graph = model->sheets[side].graph;

	return totals_new(
		screen->pool, &model->cli, screen->setting.by,
		(struct totals_source){graph->profile, model->views[side], graph,
	                           .alignment = side == BEFORE ? model->code.alignment : NULL});
}

static struct quantity figure_of(const struct screen *screen, uint32_t row, enum figure figure)
{
	const struct totals *totals = ((const struct functions *)screen->state)->totals;
	const size_t event = screen->setting.event;

	return (struct quantity){true,
	                         totals->before ? totals_figure(totals->before, row, figure, event) : 0,
	                         totals_figure(totals, row, figure, event)};
}

static void set_titles(struct screen *screen)
{
	static const char *const groups[] = {"Functions", "Files", "Objects"};
	static const char *const orders[] = {"self cost", "inclusive cost", "calls", "name"};
	const struct setting *setting = &screen->setting;
	const char *within = "";

	if (setting->object != CG_NONE)
		within = pool_format(screen->pool, " in %s",
		                     cg_base_name(cg_name_text(names_of(screen), setting->object)).bytes);
	screen->title =
		pool_format(screen->pool, "%s%s by %s%s", groups[setting->by], within,
	                compares(screen) && setting->order != FIGURE_NONE ? "change in " : "",
	                orders[setting->order]);
	if (setting->by == BY_FUNCTION)
		screen->columns = (struct columns){{"self", "inclusive", "calls"},
		                                   setting->order == FIGURE_INCLUSIVE ? OTHER_COST : COST,
		                                   NULL,
		                                   "function",
		                                   "file",
		                                   "object",
		                                   TABLE_NAME,
		                                   {"self %", "incl %"}};
	else
		screen->columns = (struct columns){{"self"},
		                                   .text = setting->by == BY_FILE ? "file" : "object",
		                                   .text_kind = TABLE_MAIN_PATH};
	screen->columns.keeps_bar = !compares(screen);
}

static bool build(struct browser *browser, struct screen *screen, struct cg_error *error)
{
	const struct setting *setting = &screen->setting;
	struct functions *functions = screen->state = pool_allocate(screen->pool, 1, sizeof *functions);
	struct totals *totals = totals_of(screen, AFTER);

	if (compares(screen))
		totals_compare(screen->pool, totals_of(screen, BEFORE), totals);

	const struct totals_order order =
		totals_order(screen->pool, totals, (struct totals_sort){setting->order, setting->event});
	const enum figure barred = setting->order == FIGURE_INCLUSIVE ? FIGURE_INCLUSIVE : FIGURE_SELF;
	*functions =
		(struct functions){totals, pool_allocate(screen->pool, order.count, sizeof(uint32_t))};
	for (size_t i = 0; i < order.count; i++) {
		const uint32_t row = order.rows[i].item;
		const cg_cost size = cg_magnitude(quantity_change(figure_of(screen, row, barred)));

		if (setting->object != CG_NONE && totals->rows[row].identity.object != setting->object)
			continue;
		functions->rows[screen->count++] = row;
		screen->bar_base = size > screen->bar_base ? size : screen->bar_base;
	}

	set_titles(screen);
	/* Only at the start: a pattern need not match in each thread. */
	return browser->chosen || cli_patterns_matched(&setting->model->cli, error);
}

static struct entry describe(const struct screen *screen, size_t place, struct pool *scratch)
{
	const struct functions *functions = screen->state;
	const struct totals *totals = functions->totals;
	const uint32_t row = functions->rows[place];
	const struct cg_identity identity = totals->rows[row].identity;
	struct entry entry = {{figure_of(screen, row, FIGURE_SELF)}, .spot = NOWHERE};

	if (screen->setting.by != BY_FUNCTION) {
		entry.spot.file = screen->setting.by == BY_FILE ? identity.file : CG_NONE;
		entry.text = cg_name_text(names_of(screen),
		                          screen->setting.by == BY_FILE ? identity.file : identity.object);
		return entry;
	}

	const struct totals *side = totals->rows[row].node == CG_NONE ? totals->before : totals;
	const struct cg_node *node = &side->graph->nodes[side->rows[row].node];
	name_entry(&entry, screen, node->function);
	entry.quantities[OTHER_COST] = figure_of(screen, row, FIGURE_INCLUSIVE);
	entry.quantities[COUNT] = figure_of(screen, row, FIGURE_CALLS);
	entry.quantities[COUNT].known = quantity_change(entry.quantities[COUNT]) != 0;
	entry.note = note_of(scratch, node->flags, node->cycle);
	return entry;
}

static bool open_group(struct browser *browser, const struct screen *screen)
{
	const struct functions *functions = screen->state;
	struct setting setting = screen->setting;

	if (setting.by == BY_FUNCTION || shown_count(screen) == 0)
		return false;
	if (setting.by == BY_FILE) {
		open_at(browser, &source_screen, current_entry(screen, browser->scratch).spot);
		return true;
	}
	setting.object =
		functions->totals->rows[functions->rows[shown_row(screen, screen->cursor)]].identity.object;
	setting.by = BY_FUNCTION;
	open_screen(browser, setting);
	return true;
}

static bool handle(struct browser *browser, struct screen *screen, enum request request)
{
	struct setting setting = screen->setting;

	if (request == REQUEST_ORDER) {
		setting.order = setting.order == FIGURE_NONE ? FIGURE_SELF
		                : setting.by == BY_FUNCTION  ? setting.order + 1
		                                             : FIGURE_NONE;
	} else if (request == REQUEST_GROUP || request == REQUEST_FUNCTIONS) {
		setting.by =
			setting.by == BY_OBJECT || request == REQUEST_FUNCTIONS ? BY_FUNCTION : setting.by + 1;
		/* A baseline does not say in which file inlined code lies. */
		if (setting.by == BY_FILE && compares(screen) && !setting.model->code.before)
			setting.by = BY_OBJECT;
		setting.order = FIGURE_SELF;
		setting.object = CG_NONE;
	} else {
		return request == REQUEST_OPEN && open_group(browser, screen);
	}
	replace_screen(browser, setting);
	return true;
}

const struct screen_kind functions_screen = {
	DEPTH_FIRST,
	true,
	"Enter open  s source  t tree  f flames  / filter  o order  e event  a assembly  b group  "
	"p parts",
	build,
	describe,
	handle,
};
