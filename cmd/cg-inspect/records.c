/* One record, as JSON or as a row. */
#include <inttypes.h>
#include <stdio.h>

#include "inspect.h"

/* About the least that all but the values take on a screen. */
enum { OTHER_COLUMNS = 72 };

void json_record(struct json *json, const struct cg_part *part, const struct cg_record *record)
{
	json_string(json, "kind", cg_kind_name(record->kind));
	json_number(json, "part", record->part);
	json_number(json, "line", record->line);
	json_identity(json, record->function);
	json_name(json, "source_file", record->source_file);
	json_positions(json, "positions", part->positions, record->position);
	json_costs(json, "values", part->events, record->kind <= CG_CALL ? part->event_count : 0,
	           record->values);
	if (record->kind == CG_SELF)
		return;
	json_number(json, "count", record->count);
	if (record->kind == CG_BRANCH)
		json_number(json, "taken", record->taken);
	json_open(json, "target", '{');
	json_identity(json, record->target);
	json_positions(json, "positions", part->positions, record->target_position);
	json_close(json, '}');
}

/* Parts differ in their events and positions, so each of these lists fills one column. */
struct table *start_record_table(struct out *out, const struct cg_names *names)
{
	struct table *table = table_new(out, names, false);

	table_column(table, "part", TABLE_SPARE);
	table_column(table, "line", TABLE_LABEL);
	table_column(table, "position", TABLE_LABEL);
	table_column(table, "values", TABLE_LABEL);
	table_column(table, "count", TABLE_LABEL);
	table_column(table, "taken", TABLE_LABEL);
	table_column(table, "to", TABLE_SPARE);
	table_column(table, "kind", TABLE_WORD);
	table_column(table, "function", TABLE_NAME);
	table_column(table, "target", TABLE_NAME);
	table_column(table, "source_file", TABLE_PATH);
	table_column(table, "file", TABLE_PATH);
	table_column(table, "object", TABLE_PATH);
	table_column(table, "target_file", TABLE_PATH);
	table_column(table, "target_object", TABLE_PATH);
	return table;
}

static void put_positions(struct table *table, uint32_t mask, const uint64_t *positions, bool hex)
{
	char text[CG_POSITIONS * CG_NUMBER_SIZE], *at = text;

	for (enum cg_position position = CG_INSTR; position < CG_POSITIONS; position++) {
		if (!(mask & CG_BIT(position)))
			continue;
		if (at > text)
			*at++ = ' ';
		if (hex && position != CG_LINE)
			at += snprintf(at, CG_NUMBER_SIZE, "0x%" PRIx64, positions[position]);
		else
			at += cg_format_cost(at, positions[position]);
	}
	table_text(table, (struct cg_text){text, (size_t)(at - text)});
}

/* Values that would take it past `width`, unless that is 0, give way to an ellipsis. */
static void put_values(struct table *table, const cg_cost *values, size_t count, size_t width)
{
	char text[CG_MAX_EVENTS * GROUPED_SIZE], *at = text;

	for (size_t i = 0; i < count; i++) {
		char *const start = i > 0 ? stpcpy(at, " ") : at;

		at = start + (table_is_aligned(table) ? format_grouped(start, values[i], false)
		                                      : cg_format_cost(start, values[i]));
		if (i > 0 && width > 0 && (size_t)(at - text) > width) {
			at = stpcpy(start, "...");
			break;
		}
	}
	table_text(table, (struct cg_text){text, (size_t)(at - text)});
}

void put_record(struct table *table, const struct cli *cli, const struct cg_part *part,
                const struct cg_record *record, size_t width)
{
	const bool transfers = record->kind != CG_SELF;
	const struct cg_identity own = cg_function_identity(cli->names, record->function);
	const struct cg_identity target =
		transfers ? cg_function_identity(cli->names, record->target) : (struct cg_identity){0};

	table_label(table, record->part, false);
	table_style(table, STYLE_DIM);
	table_label(table, record->line, false);
	put_positions(table, part->positions, record->position, cli->hex);
	put_values(table, record->values, record->kind <= CG_CALL ? part->event_count : 0,
	           width > OTHER_COLUMNS ? width - OTHER_COLUMNS : width > 0);
	put_values(table, &record->count, transfers, 0);
	put_values(table, &record->taken, record->kind == CG_BRANCH, 0);
	put_positions(table, transfers ? part->positions : 0, record->target_position, cli->hex);
	table_style(table, transfers ? STYLE_CYAN : NULL);
	table_string(table, cg_kind_name(record->kind));
	table_name(table, own.name);
	table_name(table, target.name);
	table_name(table, record->source_file);
	table_name(table, own.file);
	table_name(table, own.object);
	table_name(table, target.file);
	table_name(table, target.object);
}
