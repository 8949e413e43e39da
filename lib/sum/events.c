/* Chooses events by name or formula, and computes them from what a part recorded. */
#include "sum/events.h"

#include <stdlib.h>

/* Keeps every sum of computed values, and its percentages, within a cg_cost. */
#define MOST_MAGNITUDE ((cg_cost)1 << 100)

struct cg_events *cg_events_new(struct cg_names *names, const char *list)
{
	struct cg_events *events = cg_allocate(1, sizeof *events);

	if (!events)
		return NULL;
	events->names = names;
	events->list = list;
	events->derived = cg_table_new(sizeof(cg_name), sizeof(cg_name));
	if (events->derived)
		return events;
	free(events);
	return NULL;
}

void cg_events_free(struct cg_events *events)
{
	if (!events)
		return;
	cg_table_free(events->derived);
	cg_array_free(&events->terms);
	cg_array_free(&events->text);
	free(events);
}

size_t cg_events_count(const struct cg_events *events)
{
	return events->count;
}

const cg_name *cg_events_names(const struct cg_events *events)
{
	return events->chosen;
}

const cg_name *cg_events_formulas(const struct cg_events *events)
{
	return events->formulas;
}

uint32_t cg_column_of(const struct cg_events *events, struct cg_text name)
{
	for (uint32_t column = 0; column < events->recorded_count; column++)
		if (cg_text_compare(cg_name_text(events->names, events->recorded[column]), name) == 0)
			return column;
	return CG_NONE;
}

/* The list */

/* The first such byte outside perf's terms, as in cpu/event=1,umask=2/; else the text's size. */
static size_t find_outside_terms(struct cg_text text, char byte)
{
	size_t at = 0;

	for (; at < text.size && text.bytes[at] != byte; at++) {
		const char *end =
			text.bytes[at] == '/' ? cg_text_find(cg_text_from(text, at + 1), "/") : NULL;

		if (end && cg_text_find(cg_text_between(text.bytes + at, end), "="))
			at = (size_t)(end - text.bytes);
	}
	return at;
}

struct cg_text cg_take_event(struct cg_text *list)
{
	const struct cg_text item = {list->bytes, find_outside_terms(*list, ',')};

	*list = cg_text_from(*list, item.size + (item.size < list->size));
	return cg_text_trim(item);
}

struct cg_text cg_event_label(struct cg_text item)
{
	return cg_text_trim((struct cg_text){item.bytes, find_outside_terms(item, '=')});
}

bool cg_lists_event(const char *list, struct cg_text item)
{
	for (struct cg_text rest = cg_text_of(list ? list : ""); rest.size > 0;)
		if (cg_text_compare(cg_event_label(cg_take_event(&rest)), cg_event_label(item)) == 0)
			return true;
	return false;
}

static bool choose(struct cg_events *events, struct cg_text label, struct cg_text formula,
                   struct cg_error *error)
{
	const cg_name name = cg_name_add_or_fail(events->names, label, error);
	const cg_name source =
		name == CG_NONE ? name : cg_name_add_or_fail(events->names, formula, error);

	if (source == CG_NONE)
		return false;
	for (size_t i = 0; i < events->count; i++)
		if (events->chosen[i] == name)
			return events->sources[i] == source ||
			       cg_fail(error, CG_ERROR_SYNTAX, "two events are named %.*s", QUOTED(label));
	if (events->count == CG_MAX_EVENTS)
		return cg_fail(error, CG_ERROR_RESOURCE, "more than %d events are chosen", CG_MAX_EVENTS);
	events->chosen[events->count] = name;
	events->sources[events->count++] = source;
	return true;
}

static bool choose_recorded(struct cg_events *events, size_t count, struct cg_error *error)
{
	for (size_t i = 0; i < count; i++) {
		const struct cg_text name = cg_name_text(events->names, events->recorded[i]);

		if (!choose(events, name, name, error))
			return false;
	}
	return true;
}

static bool choose_item(struct cg_events *events, struct cg_text item, struct cg_error *error)
{
	const size_t equals = find_outside_terms(item, '=');

	if (item.size == 0 && events->count == 0)
		return choose_recorded(events, 1, error);
	if (cg_column_of(events, item) != CG_NONE)
		return choose(events, item, item, error);
	if (cg_text_is(item, "all")) {
		events->takes_all = true;
		return choose_recorded(events, events->recorded_count, error);
	}
	if (equals == item.size)
		return choose(events, item, item, error);

	const struct cg_text label = cg_event_label(item);
	struct cg_text words = label;
	if (label.size == 0 || cg_take_word(&words).size != label.size)
		return cg_fail(error, CG_ERROR_SYNTAX,
		               "'%.*s' needs a name of one word before the =", QUOTED(item));
	return choose(events, label, cg_text_trim(cg_text_from(item, equals + 1)), error);
}

/* An item ends at a comma, unless a recorded name runs past it. */
static size_t item_size(const struct cg_events *events, struct cg_text list)
{
	size_t size = find_outside_terms(list, ',');

	for (size_t end = size; end < list.size;) {
		end += 1 + strcspn(list.bytes + end + 1, ",");
		if (cg_column_of(events, (struct cg_text){list.bytes, end}) != CG_NONE)
			size = end;
	}
	return size;
}

static bool choose_list(struct cg_events *events, struct cg_error *error)
{
	if (!events->list)
		return choose_recorded(events, 1, error);
	for (struct cg_text rest = cg_text_of(events->list);;) {
		const size_t size = item_size(events, rest);

		if (!choose_item(events, cg_text_trim((struct cg_text){rest.bytes, size}), error))
			return false;
		if (size == rest.size)
			return true;
		rest = cg_text_from(rest, size + 1);
	}
}

/* Parts */

/* event: NAME = FORMULA : LONG NAME, where the last two are optional. */
static bool learn_definition(struct cg_events *events, struct cg_text text, bool *changed)
{
	const size_t size = strcspn(text.bytes, "=:");

	if (text.bytes[size] != '=')
		return true;

	const struct cg_text formula = {text.bytes + size + 1, strcspn(text.bytes + size + 1, ":")};
	const cg_name key =
		cg_name_add(events->names, cg_text_trim((struct cg_text){text.bytes, size}));
	const cg_name value = cg_name_add(events->names, cg_text_trim(formula));
	const uint32_t row =
		key == CG_NONE || value == CG_NONE ? CG_NONE : cg_table_add(events->derived, &key);
	if (row == CG_NONE)
		return false;

	cg_name *known = cg_table_value(events->derived, row);
	*changed |= *known != value;
	*known = value;
	return true;
}

static bool check_no_more_events(struct cg_events *events, struct cg_error *error)
{
	for (size_t column = 0; column < events->recorded_count; column++) {
		size_t choice = 0;

		while (choice < events->count && events->chosen[choice] != events->recorded[column])
			choice++;
		if (choice == events->count)
			return cg_fail(error, CG_ERROR_UNSUPPORTED,
			               "an earlier part has no event '%s'; choose among its events, such as %s",
			               cg_name_text(events->names, events->recorded[column]).bytes,
			               cg_name_text(events->names, events->chosen[0]).bytes);
	}
	return true;
}

static bool bind(struct cg_events *events, const struct cg_part *part, struct cg_error *error)
{
	const size_t size = part->event_count * sizeof *part->events;
	bool changed = !events->bound || part->event_count != events->recorded_count ||
	               memcmp(part->events, events->recorded, size) != 0;

	for (size_t i = 0; i < part->header_count; i++)
		if (cg_text_is(part->headers[i].key, "event") &&
		    !learn_definition(events, part->headers[i].value, &changed))
			return cg_fail_memory(error);
	if (!changed || part->event_count == 0)
		return true;

	events->recorded_count = part->event_count;
	memcpy(events->recorded, part->events, size);
	if (!events->bound && !choose_list(events, error))
		return false;
	events->terms.count = 0;
	events->plain = true;
	for (uint32_t choice = 0; choice < events->count; choice++)
		if (!cg_bind_choice(events, choice, error))
			return false;
	events->bound = true;
	return !events->takes_all || check_no_more_events(events, error);
}

static bool fail_in_part(const struct cg_events *events, struct cg_error *error)
{
	const struct cg_part *part = events->part;

	error->file = part->input;
	for (size_t i = 0; i < part->header_count; i++)
		if (cg_text_is(part->headers[i].key, "events"))
			error->line = part->headers[i].line;
	return false;
}

bool cg_events_bind(struct cg_events *events, const struct cg_part *part, struct cg_error *error)
{
	events->part = part;
	return bind(events, part, error) || fail_in_part(events, error);
}

static bool compute(struct cg_events *events, const cg_cost *values, cg_cost *chosen,
                    struct cg_error *error)
{
	const struct cg_term *terms = events->terms.items;

	memset(chosen, 0, events->count * sizeof *chosen);
	for (size_t i = 0; i < events->terms.count; i++) {
		cg_cost product;

		if (__builtin_mul_overflow(values[terms[i].column], terms[i].factor, &product) ||
		    cg_magnitude(product) > MOST_MAGNITUDE - events->magnitude)
			return cg_fail(error, CG_ERROR_RESOURCE, "the values of a formula add up past 2^100") ||
			       fail_in_part(events, error);
		events->magnitude += cg_magnitude(product);
		chosen[terms[i].choice] += product;
	}
	return true;
}

bool cg_events_apply(struct cg_events *events, const cg_cost *values, cg_cost *chosen,
                     struct cg_error *error)
{
	const struct cg_term *terms = events->terms.items;

	if (UNLIKELY(!events->plain))
		return compute(events, values, chosen, error);
	for (size_t i = 0; i < events->count; i++)
		chosen[i] = values[terms[i].column];
	return true;
}
