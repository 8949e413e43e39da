/* Chooses the rows to show, and the format. */
#include "report/causes.h"
#include "report/comparison_formats.h"

enum { LOG_WIDTH = 120 };

static void offer(const struct comparison *comparison, struct shown_rows *shown,
                  const struct change_row *row, size_t most)
{
	if (shown->count == most) {
		shown->more++;
		return;
	}
	shown->items =
		pool_grow(comparison->pool, shown->items, shown->count, sizeof(const struct change_row *));
	shown->items[shown->count++] = row;
}

struct shown_rows objects_to_show(const struct comparison *comparison, size_t most)
{
	const struct change_row *objects = comparison->objects;
	struct shown_rows shown = {0};

	if (comparison->object_count == 1 &&
	    cg_function_identity(comparison->names, objects->function).object == 0)
		return shown;
	for (size_t i = 0; i < comparison->object_count; i++)
		if (row_change(&objects[i], comparison->lead) != 0)
			offer(comparison, &shown, &objects[i], most);
	return shown;
}

struct shown_rows rows_to_show(const struct comparison *comparison, size_t most)
{
	const struct change_row *rows = comparison->rows;
	struct shown_rows shown = {0};

	for (size_t i = 0; i < comparison->row_count; i++)
		if (rows[i].exceeds)
			offer(comparison, &shown, &rows[i], most);
	for (size_t i = 0; i < comparison->row_count; i++)
		if (!rows[i].exceeds &&
		    (comparison->request.all || row_change(&rows[i], comparison->lead) != 0))
			offer(comparison, &shown, &rows[i], most);
	return shown;
}

void choose_width(struct out *out, struct report_style style)
{
	if (!out->terminal && out->width == 0 && style.top == 0)
		out->width = LOG_WIDTH;
}

size_t report_cause_count(struct report_style style)
{
	return style.format == REPORT_JSON ? 0 : style.top ? style.top : MOST_CAUSES;
}

void report_comparison(struct out *out, struct report_style style,
                       const struct comparison *comparison)
{
	if (style.format == REPORT_TEXT) {
		choose_width(out, style);
		comparison_text(out, comparison, style.top, false);
		return;
	}
	if (style.format == REPORT_MARKDOWN) {
		comparison_markdown(&(struct page){out, comparison->pool}, comparison, style.top, false,
		                    "###");
	} else if (style.format == REPORT_ANNOTATIONS) {
		causes_annotations(out, comparison, NULL, style.top);
	} else {
		struct json json = json_begin(out, comparison->names, style.tool);

		comparison_json(&json, comparison);
		json_end(&json);
	}
	for (size_t i = 0; i < comparison->notes.count; i++)
		cli_note("%s", comparison->notes.items[i]);
}
