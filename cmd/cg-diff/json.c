/* The report for programs: everything, with nothing cut. */
#include "print/json.h"
#include "digest.h"

static void put_changes(struct json *json, const char *key, const struct comparison *comparison,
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
	json_open(json, "limits", '[');
	for (size_t i = 0; i < comparison->check_count; i++) {
		const struct check *check = &comparison->checks[i];

		json_open_row(json);
		json_name(json, "event", comparison->events[check->event]);
		json_string(json, "limit", check->limit->amount.text);
		json_bool(json, "exceeded", check->breaches > 0);
		if (check->limit->each)
			json_bool(json, "each", true);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void put_objects(struct json *json, const struct comparison *comparison)
{
	json_open(json, "objects", '[');
	for (size_t i = 0; i < comparison->object_count; i++) {
		const struct row *row = &comparison->objects[i];

		json_open_row(json);
		json_name(json, "object", cg_function_identity(json->names, row->function).object);
		put_changes(json, "self", comparison, row->before, row->after);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static const char *status_of(const struct comparison *comparison, const struct row *row)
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
		const struct row *row = &comparison->rows[i];

		json_open_row(json);
		json_identity(json, row->function);
		json_string(json, "status", status_of(comparison, row));
		put_changes(json, "self", comparison, row->before, row->after);
		if (row->exceeds)
			json_bool(json, "exceeded", true);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void put_cause(struct json *json, const struct comparison *comparison,
                      const struct cause *cause)
{
	const struct cg_cause *change = cause->change;

	json_open_row(json);
	json_function(json, "caller", change->caller);
	if (change->callee == CG_NONE)
		json_null(json, "callee");
	else
		json_function(json, "callee", change->callee);
	json_open(json, "calls", '{');
	json_number(json, "before", change->calls_before);
	json_number(json, "after", change->calls_after);
	json_close(json, '}');
	put_changes(json, "inclusive", comparison, change->before, change->after);
	json_costs(json, "estimate", &comparison->events[comparison->lead], 1, &change->explains);
	json_cost_flags(json, change->flags);
	json_open(json, "sites", '[');
	for (size_t i = 0; i < cause->site_count; i++) {
		json_open(json, NULL, '{');
		json_name(json, "file", cause->sites[i].file);
		json_number(json, "line", cause->sites[i].line);
		json_close(json, '}');
	}
	json_close(json, ']');
	json_close(json, '}');
}

static void put_comparison(struct json *json, const struct comparison *comparison)
{
	json->names = comparison->names;
	json_names(json, "events", comparison->events, comparison->event_count);
	json_string(json, "verdict", comparison->failed ? "fail" : "pass");
	put_changes(json, "total", comparison, comparison->total[BEFORE], comparison->total[AFTER]);
	if (comparison->root != CG_NONE) {
		json_function(json, "root", comparison->root);
		put_changes(json, "outside", comparison, comparison->outside[BEFORE],
		            comparison->outside[AFTER]);
	}
	put_limits(json, comparison);
	put_objects(json, comparison);
	put_rows(json, comparison);
	json_open(json, "causes", '[');
	for (size_t i = 0; i < comparison->cause_count; i++)
		put_cause(json, comparison, &comparison->causes[i]);
	json_close(json, ']');
	json_open(json, "notes", '[');
	for (size_t i = 0; i < comparison->notes.count; i++)
		json_string(json, NULL, comparison->notes.items[i]);
	json_close(json, ']');
}

void print_json(const struct comparison *comparison, struct out *out)
{
	struct json json = json_begin(out, comparison->names, "cg-diff");

	put_comparison(&json, comparison);
	json_end(&json);
}

void print_suite_json(const struct suite *suite, struct out *out)
{
	struct json json = json_begin(out, NULL, "cg-diff");

	json_string(&json, "verdict", suite->failed > 0 ? "fail" : "pass");
	json_open(&json, "benchmarks", '[');
	for (size_t i = 0; i < suite->count; i++) {
		const struct benchmark *benchmark = &suite->benchmarks[i];

		json_open_row(&json);
		json_string(&json, "name", benchmark->name);
		json_string(&json, "status",
		            benchmark->comparison ? "compared" : one_sided(benchmark->sides));
		if (benchmark->comparison)
			put_comparison(&json, benchmark->comparison);
		json_close(&json, '}');
	}
	json_close(&json, ']');
	json_end(&json);
}
