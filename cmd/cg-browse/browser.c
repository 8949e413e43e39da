/* The history of screens, and the requests that mean the same on all of them. */
#include <stdlib.h>

#include "browse.h"

static void free_screen(struct screen *screen)
{
	free(screen->matches);
	pool_free(screen->pool);
}

/* Once the lines are read, every screen uses them, since their model is prepared. */
static enum depth depth_for(struct inputs *inputs, const struct setting *setting)
{
	const bool needs_lines =
		(inputs_are_ready(inputs, DEPTH_LINES) && inputs->models[DEPTH_LINES]->loaded) ||
		setting->event > 0 || (setting->kind == &functions_screen && setting->by == BY_FILE);

	return needs_lines && setting->kind->depth < DEPTH_LINES ? DEPTH_LINES : setting->kind->depth;
}

static struct model *wait_for(struct browser *browser, enum depth depth, struct cg_error *error)
{
	if (!inputs_are_ready(&browser->inputs, depth))
		draw_busy(depth == DEPTH_ADDRESSES ? "Reading addresses..." : "Reading lines...");
	return inputs_model(&browser->inputs, depth, error);
}

static struct screen *new_screen(struct browser *browser, struct setting setting,
                                 struct cg_error *error)
{
	struct model *model = wait_for(browser, depth_for(&browser->inputs, &setting), error);

	if (!model)
		return NULL;
	setting.spot.function = model_function(model, setting.model, setting.spot.function);
	setting.spot.file = model_name(model, setting.model, setting.spot.file);
	setting.object = model_name(model, setting.model, setting.object);
	setting.model = model;
	for (size_t side = 0; side < SIDES; side++)
		model->sheets[side].key = setting.event;

	struct pool *pool = pool_new();
	struct screen *screen = pool_allocate(pool, 1, sizeof *screen);
	*screen = (struct screen){setting, browser->screen, pool,
	                          .base = model->sheets[AFTER].graph->share_bases[setting.event]};
	if (!setting.kind->build(browser, screen, error)) {
		free_screen(screen);
		return NULL;
	}
	/* A screen that opens far down has its cursor a third of the way from the top. */
	if (!setting.kind->draw && screen->cursor >= list_height() / 2)
		screen->top = screen->cursor - list_height() / 3;
	browser->message = screen->remark;
	return screen;
}

bool open_screen(struct browser *browser, struct setting setting)
{
	struct cg_error error;
	struct screen *screen = new_screen(browser, setting, &error);

	if (screen)
		browser->screen = screen;
	else
		browser->message = error_text(browser->scratch, &error);
	return screen != NULL;
}

bool replace_screen(struct browser *browser, struct setting setting)
{
	struct screen *old = browser->screen;

	if (!open_screen(browser, setting))
		return false;
	browser->screen->previous = old->previous;
	if (setting.kind == old->setting.kind && setting.by == old->setting.by)
		set_query(browser->screen, old->query);
	free_screen(old);
	return true;
}

void open_at(struct browser *browser, const struct screen_kind *kind, struct spot spot)
{
	const struct setting *now = &browser->screen->setting;

	open_screen(browser, (struct setting){kind, now->model, now->event, spot, .object = CG_NONE,
	                                      .direction = CALLEES});
}

static void go_back(struct browser *browser)
{
	struct screen *screen = browser->screen;

	browser->screen = screen->previous;
	free_screen(screen);
}

bool start_over(struct browser *browser, struct model *model, struct cg_error *error)
{
	const struct setting setting = {model->sides ? &causes_screen : &functions_screen, model,
	                                .spot = NOWHERE, .object = CG_NONE};

	while (browser->screen)
		go_back(browser);
	browser->screen = new_screen(browser, setting, error);
	if (model->notes.count > 0)
		browser->message =
			pool_format(browser->scratch, "%s%s", model->notes.items[0],
		                model->notes.count > 1 ? " (Press ? for the other notes.)" : "");
	return browser->screen != NULL;
}

static void next_event(struct browser *browser)
{
	struct setting setting = browser->screen->setting;
	struct cg_error error;
	const struct model *model = wait_for(browser, DEPTH_LINES, &error);

	if (!model) {
		browser->message = error_text(browser->scratch, &error);
	} else if (model_profile(model)->event_count == 1) {
		browser->message = "The profile has only this event.";
	} else {
		setting.event = (setting.event + 1) % model_profile(model)->event_count;
		replace_screen(browser, setting);
	}
}

/* False for a request that is no move. */
static bool move_cursor(struct screen *screen, enum request request)
{
	const size_t count = shown_count(screen), last = count ? count - 1 : 0;
	const size_t step = request == REQUEST_UP || request == REQUEST_DOWN      ? 1
	                    : request == REQUEST_FIRST || request == REQUEST_LAST ? count
	                                                                          : list_height();

	switch (request) {
	case REQUEST_PAGE_UP:
		screen->top -= step < screen->top ? step : screen->top;
		/* fall through */
	case REQUEST_UP:
	case REQUEST_FIRST:
		screen->cursor -= step < screen->cursor ? step : screen->cursor;
		return true;
	case REQUEST_PAGE_DOWN:
		screen->top += step;
		/* fall through */
	case REQUEST_DOWN:
	case REQUEST_LAST:
		screen->cursor = screen->cursor + step < last ? screen->cursor + step : last;
		return true;
	default:
		return false;
	}
}

static void open_function(struct browser *browser, const struct screen_kind *kind)
{
	const struct spot spot = current_entry(browser->screen, browser->scratch).spot;

	if (spot.function != CG_NONE || (kind == &source_screen && spot.file != CG_NONE))
		open_at(browser, kind, spot);
	else
		browser->message = "There is no function on this row.";
}

static void switch_screen(struct browser *browser, enum request request)
{
	static const struct screen_kind *const kinds[REQUEST_QUIT + 1] = {
		[REQUEST_PARTS] = &parts_screen,   [REQUEST_FUNCTIONS] = &functions_screen,
		[REQUEST_CAUSES] = &causes_screen, [REQUEST_CALLS] = &calls_screen,
		[REQUEST_SOURCE] = &source_screen, [REQUEST_OPEN] = &calls_screen,
		[REQUEST_RIGHT] = &calls_screen,   [REQUEST_ASSEMBLY] = &assembly_screen,
		[REQUEST_TREE] = &tree_screen,     [REQUEST_FLAMES] = &flames_screen,
		[REQUEST_HELP] = &help_screen,
	};
	const struct setting *now = &browser->screen->setting;
	const struct screen_kind *kind = kinds[request];

	if (kind == &calls_screen || kind == &source_screen || kind == &assembly_screen)
		open_function(browser, kind);
	else if (kind == &tree_screen || kind == &flames_screen)
		open_at(browser, kind, SPOT_OF(now->spot.function));
	else if (kind && kind != now->kind)
		open_at(browser, kind, NOWHERE);
}

/* Where the right arrow has no meaning of its own, it opens the row. */
static bool screen_handles(struct browser *browser, enum request request)
{
	struct screen *screen = browser->screen;
	const struct screen_kind *kind = screen->setting.kind;

	return kind->handle &&
	       (kind->handle(browser, screen, request) ||
	        (request == REQUEST_RIGHT && kind->handle(browser, screen, REQUEST_OPEN)));
}

static void handle(struct browser *browser, enum request request)
{
	struct screen *screen = browser->screen;

	if ((request == REQUEST_NEXT || request == REQUEST_PREVIOUS) && *screen->query) {
		if (!seek_match(screen, request == REQUEST_NEXT))
			browser->message = "Nothing matches.";
	} else if (request == REQUEST_CANCEL && *screen->query) {
		set_query(screen, "");
	} else if (screen_handles(browser, request) || move_cursor(screen, request)) {
		return;
	} else if (request == REQUEST_BACK || request == REQUEST_CANCEL || request == REQUEST_LEFT) {
		if (screen->previous)
			go_back(browser);
		else
			set_query(screen, "");
	} else if (request == REQUEST_SEARCH) {
		set_query(screen, "");
		browser->typing = true;
	} else if (request == REQUEST_EVENT) {
		next_event(browser);
	} else {
		browser->done = request == REQUEST_QUIT;
		switch_screen(browser, request);
	}
}

void browse(struct browser *browser)
{
	while (!browser->done) {
		draw_browser(browser);
		inputs_read_ahead(&browser->inputs);

		const int32_t key = terminal_key();
		if (key == PRESS_OTHER)
			continue;
		pool_free(browser->scratch);
		browser->scratch = pool_new();
		browser->message = NULL;
		if (browser->typing && key != PRESS_HANG_UP)
			type_key(browser, key);
		else
			handle(browser, request_of(key));
	}
}
