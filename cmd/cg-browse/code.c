/* The rows of cg-annotate: the source of a function or a file, or a function's instructions. */
#include <inttypes.h>

#include "browse.h"
#include "view/assembly.h"

/* Source lines or instructions to show around those that ran. */
enum { LINE_CONTEXT = 8, INSTRUCTION_CONTEXT = 4 };

static const struct listing_row *row_at(const struct screen *screen, size_t row)
{
	return &((const struct listing *)screen->state)->rows[row];
}

static bool is_assembly(const struct screen *screen)
{
	return screen->setting.kind == &assembly_screen;
}

static const char *file_heading(const struct screen *screen, const struct source *source,
                                struct pool *scratch)
{
	if (source->status == SOURCE_FOUND)
		return source->short_path;
	return pool_format(scratch, "%s (%s)",
	                   cg_base_name(cg_name_text(names_of(screen), source->name)).bytes,
	                   source_excuse(source));
}

static void describe_call(const struct screen *screen, const struct listing_row *row,
                          struct entry *entry, struct pool *scratch)
{
	const struct figures *latest = row->after.costs ? &row->after : &row->before;
	const char *count = grouped(scratch, row->after.count);
	const char *note = note_of(scratch, latest->flags, latest->cycle);

	if (compares(screen) && row->before.count != row->after.count)
		count = pool_format(scratch, "%s -> %s", grouped(scratch, row->before.count), count);
	entry->detail =
		fit_name(scratch, cg_function_name(names_of(screen), row->callee), terminal_width());
	entry->prefix = "  => ";
	entry->style = STYLE_CYAN;
	entry->text =
		cg_text_of(pool_format(scratch, "%s%s%s%s%s%s",
	                           fit_name(scratch, cg_function_name(names_of(screen), row->callee),
	                                    terminal_width() * 2 / 5),
	                           latest->count ? "  " : "", latest->count ? count : "",
	                           latest->count ? "x" : "", note ? "  " : "", note ? note : ""));
}

static const char *jump_of(const struct listing_row *row, struct pool *scratch)
{
	if (row->after.count == 0)
		return pool_format(scratch, "taken %s", grouped(scratch, row->taken));
	return pool_format(scratch, "taken %s of %s", grouped(scratch, row->taken),
	                   grouped(scratch, row->after.count));
}

/* The line without its indent, which a narrow terminal may cut in the list. */
static const char *detail_of(const struct screen *screen, const struct listing_row *row,
                             struct pool *scratch)
{
	const struct cg_text code = cg_text_trim(row->text);

	return pool_format(scratch, "%s: %.*s",
	                   cg_base_name(cg_name_text(names_of(screen), row->source->name)).bytes,
	                   (int)code.size, code.bytes);
}

static struct entry describe(const struct screen *screen, size_t index, struct pool *scratch)
{
	const struct listing_row *row = row_at(screen, index);
	const bool in_file = screen->setting.spot.function == CG_NONE;
	const bool inflated = (row->before.flags | row->after.flags) & CALL_INFLATED;
	struct entry entry = {
		{inflated ? (struct quantity){0}
	              : quantity_of(screen, row->before.costs, row->after.costs)},
		.text = row->text,
		.spot = {in_file && row->kind == ROW_LINE && row->after.costs
	                 ? row->function
	                 : screen->setting.spot.function,
	             row->source ? row->source->name : CG_NONE, row->gone ? 0 : row->line},
	};

	switch (row->kind) {
	case ROW_FILE:
		entry.text = cg_text_of(row->source ? file_heading(screen, row->source, scratch) : "");
		entry.style = STYLE_BOLD;
		break;
	case ROW_LINE:
		entry.label = pool_format(scratch, "%s%" PRIu64,
		                          row->gone     ? "-"
		                          : row->edited ? "+"
		                                        : "",
		                          row->line);
		entry.style = is_assembly(screen)            ? STYLE_GREEN
		              : entry.quantities[COST].known ? NULL
		                                             : STYLE_DIM;
		if (row->source && row->text.bytes)
			entry.detail = detail_of(screen, row, scratch);
		else if (row->source && is_assembly(screen))
			entry.text = cg_base_name(cg_name_text(names_of(screen), row->source->name));
		break;
	case ROW_INSTRUCTION:
		entry.label = pool_format(scratch, "%" PRIx64, row->address);
		entry.prefix = "  ";
		entry.style = entry.quantities[COST].known ? NULL : STYLE_DIM;
		if (row->jumps)
			entry.text = cg_text_of(pool_format(scratch, "%.*s  (%s)", (int)row->text.size,
			                                    row->text.bytes, jump_of(row, scratch)));
		break;
	case ROW_CALL:
		describe_call(screen, row, &entry, scratch);
		break;
	case ROW_GAP:
		entry.label = "...";
		break;
	}
	return entry;
}

/* Building */

static bool is_code(const struct screen *screen, const struct listing_row *row)
{
	return row->kind == (is_assembly(screen) ? ROW_INSTRUCTION : ROW_LINE);
}

static cg_cost heat(const struct screen *screen, size_t row)
{
	return cg_magnitude(row_cost(row_at(screen, row), screen->setting.event));
}

/* At the line that was asked for, or else at the hottest, if possible of those that can be read. */
static size_t opening_row(const struct screen *screen)
{
	const struct spot spot = screen->setting.spot;
	const struct source *source =
		spot.line ? source_named(screen->setting.model->code.sources, spot.file) : NULL;
	size_t best = 0;
	uint32_t best_merit = 0;

	for (size_t i = 0; i < screen->count; i++) {
		const struct listing_row *row = row_at(screen, i);
		const bool asked = source && row->source == source && row->line == spot.line && !row->gone;
		const uint32_t merit = asked ? 3 : heat(screen, i) == 0 ? 0 : row->text.bytes ? 2 : 1;

		if (is_code(screen, row) && merit > 0 &&
		    (merit > best_merit || (merit == best_merit && heat(screen, i) > heat(screen, best)))) {
			best = i;
			best_merit = merit;
		}
	}
	return best;
}

static const char *remark_on(struct browser *browser, const struct source *source,
                             struct pool *pool)
{
	if (source->status == SOURCE_OUTSIDE)
		return pool_format(pool, "%s is outside the current directory; add its directory with -I.",
		                   source->path);
	if (source->status == SOURCE_MISSING)
		return "The source was not found; -I DIR says where to look.";
	if (source->status != SOURCE_FOUND || !source->newer || browser->told_of_newer)
		return NULL;
	browser->told_of_newer = true;
	return "The source is newer than the profile, so lines may have moved.";
}

static void show(struct screen *screen, struct listing listing, const char *title)
{
	const bool one_side = is_assembly(screen) || !screen->setting.model->code.before;

	screen->state =
		memcpy(pool_allocate(screen->pool, 1, sizeof listing), &listing, sizeof listing);
	screen->count = listing.count;
	screen->title = title;
	screen->columns = (struct columns){{one_side ? "cost" : "change"},
	                                   .label = is_assembly(screen) ? "address" : "line",
	                                   .text = "",
	                                   .text_kind = TABLE_TEXT,
	                                   .one_side = one_side};
	screen->cursor = opening_row(screen);
}

/* BEFORE may know a file by another name, so all are summed. */
static enum detail_use use_detail(const struct sheet *side, const struct cg_record *detail,
                                  void *context)
{
	(void)side;
	(void)detail;
	(void)context;
	return DETAIL_WANTED;
}

static struct listing list_file(struct screen *screen, cg_name name)
{
	struct code *code = &screen->setting.model->code;
	const struct source *source = source_named(code->sources, name);
	const struct file_sums files =
		sum_files(screen->pool, code, (struct detail_filter){use_detail, NULL});

	for (size_t i = 0; i < files.count; i++)
		if (files.items[i].source == source)
			return listing_of_file(screen->pool, code, &files.items[i], LINE_CONTEXT);
	return (struct listing){0};
}

static bool build_source(struct browser *browser, struct screen *screen, struct cg_error *error)
{
	const struct spot spot = screen->setting.spot;

	(void)error;
	if (spot.function == CG_NONE)
		show(screen, list_file(screen, spot.file), "Source");
	else
		show(screen,
		     listing_of_function(screen->pool, &screen->setting.model->code, spot.function,
		                         LINE_CONTEXT),
		     "Source of");
	if (screen->setting.model->sides && screen->columns.one_side)
		screen->remark = "BEFORE has no source lines, so these are AFTER's costs.";
	else if (screen->count > 0 && row_at(screen, screen->cursor)->source)
		screen->remark = remark_on(browser, row_at(screen, screen->cursor)->source, screen->pool);
	return true;
}

static bool build_assembly(struct browser *browser, struct screen *screen, struct cg_error *error)
{
	const struct assembly_request request = {&screen->setting.spot.function, 1,
	                                         browser->inputs.binaries, INSTRUCTION_CONTEXT};
	const struct listing *listing =
		assembly_of_functions(screen->pool, &screen->setting.model->code, request, error);

	if (!listing)
		return false;
	if (listing->count == 0)
		return cli_error(error, CG_ERROR_UNSUPPORTED, NULL, 0,
		                 "This function has no instructions in a known file.");
	if (compares(screen))
		screen->remark = "The addresses of two builds do not pair, so these are AFTER's costs.";
	show(screen, *listing, "Assembly of");
	return true;
}

/* Moving */

/* Rows rank by heat, and then by place. */
static bool is_hotter(const struct screen *screen, size_t a, size_t b)
{
	return heat(screen, a) != heat(screen, b) ? heat(screen, a) > heat(screen, b) : a < b;
}

static bool is_step(const struct screen *screen, size_t row)
{
	return heat(screen, row) > 0 &&
	       (screen->setting.order == FIGURE_INCLUSIVE ? row_at(screen, row)->kind == ROW_CALL
	                                                  : is_code(screen, row_at(screen, row)));
}

/* To the next cooler row or the next hotter. From a row that is no step, to the hottest. */
static bool step(struct screen *screen, bool cooler)
{
	const bool ranked = is_step(screen, screen->cursor);
	size_t best = SIZE_MAX;

	cooler |= !ranked;
	for (size_t row = 0; row < screen->count; row++)
		if (is_step(screen, row) && row != screen->cursor &&
		    (!ranked || is_hotter(screen, screen->cursor, row) == cooler) &&
		    (best == SIZE_MAX || is_hotter(screen, row, best) == cooler))
			best = row;
	screen->cursor = best == SIZE_MAX ? screen->cursor : best;
	return best != SIZE_MAX;
}

/* The call on the cursor's row, the costliest one under it, or the target of a jump. */
static void follow(struct browser *browser, struct screen *screen)
{
	const struct listing_row *row = row_at(screen, screen->cursor);
	const size_t next = screen->cursor + 1;

	if (row->kind != ROW_CALL && next < screen->count && row_at(screen, next)->kind == ROW_CALL)
		row = row_at(screen, next);
	if (row->kind == ROW_CALL) {
		open_at(browser, screen->setting.kind, SPOT_OF(row->callee));
		return;
	}
	for (size_t i = 0; row->target != 0 && i < screen->count; i++) {
		if (row_at(screen, i)->kind == ROW_INSTRUCTION &&
		    row_at(screen, i)->address == row->target) {
			screen->cursor = i;
			return;
		}
	}
	browser->message = "No call is made here.";
}

static bool handle(struct browser *browser, struct screen *screen, enum request request)
{
	const bool by_calls = screen->setting.order == FIGURE_INCLUSIVE;

	if (screen->count == 0)
		return false;
	switch (request) {
	case REQUEST_OPEN:
		follow(browser, screen);
		return true;
	case REQUEST_ORDER:
		screen->setting.order = by_calls ? FIGURE_SELF : FIGURE_INCLUSIVE;
		browser->message =
			by_calls ? "n steps through the hot lines." : "n steps through the calls.";
		if (!is_step(screen, screen->cursor))
			step(screen, true);
		return true;
	case REQUEST_NEXT:
	case REQUEST_PREVIOUS:
		if (!step(screen, request == REQUEST_NEXT))
			browser->message =
				request == REQUEST_NEXT ? "Nothing is cooler." : "Nothing is hotter.";
		return true;
	default:
		return request == (is_assembly(screen) ? REQUEST_ASSEMBLY : REQUEST_SOURCE);
	}
}

const struct screen_kind source_screen = {
	DEPTH_LINES,
	false,
	"n next hot  Enter follow  Backspace back  a assembly  c calls  o hot calls  / search  e event",
	build_source,
	describe,
	handle,
};

const struct screen_kind assembly_screen = {
	DEPTH_ADDRESSES,
	false,
	"n next hot  Enter follow  Backspace back  s source  c calls  o hot calls  / search  e event",
	build_assembly,
	describe,
	handle,
};
