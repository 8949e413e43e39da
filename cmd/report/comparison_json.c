/* The report for programs: everything, with nothing cut. */
#include "report/causes.h"
#include "report/comparison_formats.h"
#include "view/wording.h"

void json_changes(struct json *json, const char *key, const struct comparison *comparison,
                  const cg_cost *before, const cg_cost *after)
{
	json_open(json, key, '{');
	for (size_t event = 0; event < comparison->event_count; event++) {
		json_name_key(json, comparison->events[event]);
		json_open(json, NULL, '{');
		json_number(json, "before", before[event]);
		json_number(json, "after", after[event]);
		json_number(json, "delta", after[event] - before[event]);
		json_percent(json, "percent", after[event] - before[event], before[event]);
		json_close(json, '}');
	}
	json_close(json, '}');
}

static void put_limits(struct json *json, const struct comparison *comparison)
{
	static const char *const kinds[LIMIT_KINDS] = {
		[LIMIT_EACH] = "each", [LIMIT_FALL] = "fall", [LIMIT_MAX] = "max"};

	json_open(json, "limits", '[');
	for (size_t i = 0; i < comparison->check_count; i++) {
		const struct check *check = &comparison->checks[i];

		json_open_row(json);
		json_name(json, "event", comparison->events[check->event]);
		json_string(json, "limit", check->limit->amount.text);
		json_bool(json, "exceeded", check->breaches > 0);
		if (check->limit->kind != LIMIT_RISE)
			json_bool(json, kinds[check->limit->kind], true);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void put_objects(struct json *json, const struct comparison *comparison)
{
	json_open(json, "objects", '[');
	for (size_t i = 0; i < comparison->object_count; i++) {
		const struct change_row *row = &comparison->objects[i];

		json_open_row(json);
		json_name(json, "object", cg_function_identity(json->names, row->function).object);
		json_changes(json, "self", comparison, row->before, row->after);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static const char *status_of(const struct comparison *comparison, const struct change_row *row)
{
	if (row->sides != (CG_BEFORE | CG_AFTER))
		return one_sided(row->sides);
	return memcmp(row->before, row->after, comparison->event_count * sizeof(cg_cost)) == 0
	           ? "same"
	           : "changed";
}

static void put_rows(struct json *json, const struct comparison *comparison)
{
	json_open(json, "rows", '[');
	for (size_t i = 0; i < comparison->row_count; i++) {
		const struct change_row *row = &comparison->rows[i];

		json_open_row(json);
		json_identity(json, row->function);
		json_string(json, "status", status_of(comparison, row));
		json_changes(json, "self", comparison, row->before, row->after);
		if (row->exceeds)
			json_bool(json, "exceeded", true);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void put_spread(struct json *json, const struct comparison *comparison)
{
	if (spread_of(comparison, 0) < 0)
		return;
	json_open(json, "spread", '{');
	for (size_t event = 0; event < comparison->event_count; event++) {
		if (spread_of(comparison, event) >= 0) {
			json_name_key(json, comparison->events[event]);
			json_number(json, NULL, spread_of(comparison, event));
		}
	}
	json_close(json, '}');
}

void comparison_json(struct json *json, const struct comparison *comparison)
{
	json->names = comparison->names;
	json_names(json, "events", comparison->events, comparison->event_count);
	json_string(json, "verdict", comparison->failed ? "fail" : "pass");
	json_changes(json, "total", comparison, comparison->total[BEFORE], comparison->total[AFTER]);
	if (comparison->root != CG_NONE) {
		json_function(json, "root", comparison->root);
		json_changes(json, "outside", comparison, comparison->outside[BEFORE],
		             comparison->outside[AFTER]);
	}
	put_limits(json, comparison);
	put_objects(json, comparison);
	(comparison->causes->by_line ? lines_json : put_rows)(json, comparison);
	causes_json(json, comparison);
	if (comparison->machine_change != 0)
		json_costs(json, "machine", &comparison->events[comparison->lead], 1,
		           &comparison->machine_change);
	put_spread(json, comparison);
	json_open(json, "notes", '[');
	for (size_t i = 0; i < comparison->notes.count; i++)
		json_string(json, NULL, comparison->notes.items[i]);
	json_close(json, ']');
}
