/* Chooses events by name or formula, and computes them from what a part recorded. */
#include <stdlib.h>
#include <string.h>

#include "names.h"
#include "number.h"

enum { MOST_FACTOR = 1000000000, MOST_DEPTH = 16, MOST_STEPS = 1 << 16 };

/* Keeps every sum of computed values, and its percentages, within a cg_cost. */
#define MOST_MAGNITUDE ((cg_cost)1 << 100)

static const struct {
	const char *name, *formula;
} built_in[] = {
	{"L1m", "I1mr + D1mr + D1mw"},
	{"LLm", "ILmr + DLmr + DLmw"},
	{"Bm", "Bcm + Bim"},
	{"CEst", "Ir + 10 Bcm + 10 Bim + 10 I1mr + 10 D1mr + 10 D1mw + 20 Ge + "
             "100 ILmr + 100 DLmr + 100 DLmw"},
};

struct term {
	uint32_t choice, column;
	int64_t factor;
};

struct cg_events {
	struct cg_names *names;
	const char *list;
	bool bound, takes_all;
	size_t count;
	cg_name chosen[CG_MAX_EVENTS];
	cg_name sources[CG_MAX_EVENTS]; /* what the caller wrote for each */
	cg_name formulas[CG_MAX_EVENTS];
	struct cg_table *derived; /* name to formula, from the event: headers so far */

	const struct cg_part *part;
	size_t recorded_count;
	cg_name recorded[CG_MAX_EVENTS];
	bool plain; /* each choice is one recorded event, and so terms[i] gives choice i */
	struct cg_array terms, text;
	cg_cost magnitude;
};

/* One formula being expanded into a factor for each recorded event. */
struct expansion {
	struct cg_events *events;
	struct cg_error *error;
	cg_cost factors[CG_MAX_EVENTS];
	bool used[CG_MAX_EVENTS];
	uint32_t steps;
};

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

static uint32_t column_of(const struct cg_events *events, struct cg_text name)
{
	for (uint32_t column = 0; column < events->recorded_count; column++)
		if (cg_text_compare(cg_name_text(events->names, events->recorded[column]), name) == 0)
			return column;
	return CG_NONE;
}

static bool fail_missing(struct cg_events *events, struct cg_text name, struct cg_error *error)
{
	events->text.count = 0;
	for (size_t i = 0; i < events->recorded_count; i++)
		if (!cg_array_append(&events->text, cg_text_of(" ")) ||
		    !cg_array_append(&events->text, cg_name_text(events->names, events->recorded[i])))
			return cg_fail_memory(error);
	return cg_fail(error, CG_ERROR_UNSUPPORTED, "there is no event '%.*s'; the events are:%s",
	               QUOTED(name), cg_array_text(&events->text).bytes);
}

/* Formulas */

static bool ends_name(struct cg_text text, size_t at)
{
	return at == text.size || cg_is_blank(text.bytes[at]) || text.bytes[at] == '+' ||
	       text.bytes[at] == '-' || text.bytes[at] == '*';
}

/* The longest recorded name that the text starts with; these can hold signs, as cpu-clock does. */
static size_t recorded_name_size(const struct cg_events *events, struct cg_text text)
{
	size_t longest = 0;

	for (size_t i = 0; i < events->recorded_count; i++) {
		const struct cg_text name = cg_name_text(events->names, events->recorded[i]);

		if (name.size > longest && name.size <= text.size && ends_name(text, name.size) &&
		    memcmp(name.bytes, text.bytes, name.size) == 0)
			longest = name.size;
	}
	return longest;
}

static bool take_byte(struct cg_text *rest, char byte)
{
	*rest = cg_text_trim(*rest);
	if (rest->size == 0 || rest->bytes[0] != byte)
		return false;
	*rest = cg_text_trim(cg_text_from(*rest, 1));
	return true;
}

/* Multiplies the factor by the number that `rest` starts with, if it has one. */
static bool take_factor(struct cg_text *rest, cg_cost *factor)
{
	const size_t digits = cg_count_digits(*rest);
	cg_cost value = 0;

	if (digits == 0)
		return false;
	for (size_t i = 0; i < digits && value <= MOST_FACTOR; i++)
		value = value * 10 + (rest->bytes[i] - '0');
	*factor *= value;
	*rest = cg_text_from(*rest, digits);
	return true;
}

/* A term is NAME, 10*NAME, 10 NAME or NAME*10. Its name is empty if it is none of these. */
static struct cg_text take_term(const struct cg_events *events, struct cg_text *rest,
                                cg_cost *factor)
{
	if (recorded_name_size(events, *rest) == 0 && take_factor(rest, factor))
		take_byte(rest, '*');

	struct cg_text name = {rest->bytes, recorded_name_size(events, *rest)};
	while (!ends_name(*rest, name.size))
		name.size++;
	*rest = cg_text_from(*rest, name.size);
	if (take_byte(rest, '*') && !take_factor(rest, factor))
		name.size = 0;
	return name;
}

static bool expand(struct expansion *expansion, struct cg_text formula, cg_cost factor,
                   uint32_t depth, uint32_t *found);

/* NOLINTNEXTLINE(misc-no-recursion): MOST_DEPTH bounds it. */
static bool expand_name(struct expansion *expansion, struct cg_text name, cg_cost factor,
                        uint32_t depth, uint32_t *found)
{
	struct cg_events *events = expansion->events;
	const uint32_t column = column_of(events, name);

	if (column != CG_NONE) {
		expansion->factors[column] += factor;
		expansion->used[column] = true;
		if (found)
			++*found;
		return true;
	}
	if (found)
		return true;

	const cg_name key = cg_name_add_or_fail(events->names, name, expansion->error);
	if (key == CG_NONE)
		return false;

	const uint32_t row = cg_table_find(events->derived, &key);
	if (row != CG_NONE) {
		const cg_name formula = *(cg_name *)cg_table_value(events->derived, row);
		return expand(expansion, cg_name_text(events->names, formula), factor, depth + 1, NULL);
	}

	uint32_t recorded = 0;
	for (size_t i = 0; i < COUNT_OF(built_in); i++)
		if (cg_text_is(name, built_in[i].name) &&
		    !expand(expansion, cg_text_of(built_in[i].formula), factor, depth + 1, &recorded))
			return false;
	return recorded > 0 || fail_missing(events, name, expansion->error);
}

/* With `found`, events that were not recorded are left out, and the others counted there. */
/* NOLINTNEXTLINE(misc-no-recursion): MOST_DEPTH bounds it. */
static bool expand(struct expansion *expansion, struct cg_text formula, cg_cost factor,
                   uint32_t depth, uint32_t *found)
{
	struct cg_text rest = formula;
	bool negative = take_byte(&rest, '-');

	do {
		cg_cost own = negative ? -factor : factor;
		const struct cg_text name = take_term(expansion->events, &rest, &own);

		if (name.size == 0)
			break;
		if (depth > MOST_DEPTH || ++expansion->steps > MOST_STEPS)
			return cg_fail(expansion->error, CG_ERROR_RESOURCE,
			               "the formula '%.*s' refers to itself, or nests too deeply",
			               QUOTED(formula));
		if (cg_magnitude(own) > MOST_FACTOR)
			return cg_fail(expansion->error, CG_ERROR_RESOURCE, "a factor in '%.*s' is over %d",
			               QUOTED(formula), MOST_FACTOR);
		if (!expand_name(expansion, name, own, depth, found))
			return false;
		if (cg_text_trim(rest).size == 0)
			return true;
		negative = take_byte(&rest, '-');
	} while (negative || take_byte(&rest, '+'));
	return cg_fail(expansion->error, CG_ERROR_SYNTAX,
	               "cannot read the formula '%.*s'; write it like Cyc=Ir+10*Bcm", QUOTED(formula));
}

static bool add_term(struct cg_events *events, struct term term)
{
	struct term *added = cg_array_push(&events->terms, sizeof *added);
	char factor[CG_NUMBER_SIZE];

	if (!added)
		return false;
	*added = term;
	cg_format_cost(factor, term.factor);
	return (events->text.count == 0 || cg_array_append(&events->text, cg_text_of(" + "))) &&
	       (term.factor == 1 || (cg_array_append(&events->text, cg_text_of(factor)) &&
	                             cg_array_append(&events->text, cg_text_of(" ")))) &&
	       cg_array_append(&events->text,
	                       cg_name_text(events->names, events->recorded[term.column]));
}

/* The used column whose name comes first, so that a formula reads the same in any event order. */
static uint32_t take_first_used(struct expansion *expansion)
{
	const struct cg_events *events = expansion->events;
	uint32_t first = CG_NONE;

	for (uint32_t column = 0; column < events->recorded_count; column++)
		if (expansion->used[column] &&
		    (first == CG_NONE ||
		     cg_name_compare(events->names, events->recorded[column], events->recorded[first]) < 0))
			first = column;
	if (first != CG_NONE)
		expansion->used[first] = false;
	return first;
}

static bool bind_choice(struct cg_events *events, uint32_t choice, struct cg_error *error)
{
	struct expansion expansion = {.events = events, .error = error};
	const struct cg_text source = cg_name_text(events->names, events->sources[choice]);

	if (events->sources[choice] == events->formulas[choice] && column_of(events, source) == CG_NONE)
		return fail_missing(events, source, error);
	if (!(column_of(events, source) != CG_NONE ? expand_name : expand)(&expansion, source, 1, 0,
	                                                                   NULL))
		return false;
	events->text.count = 0;
	for (uint32_t column; (column = take_first_used(&expansion)) != CG_NONE;) {
		if (!add_term(events, (struct term){choice, column, (int64_t)expansion.factors[column]}))
			return cg_fail_memory(error);
		events->plain &= expansion.factors[column] == 1 && events->terms.count == choice + 1;
	}

	const cg_name formula = cg_name_add_or_fail(events->names, cg_array_text(&events->text), error);
	if (formula == CG_NONE)
		return false;
	if (events->bound && formula != events->formulas[choice])
		return cg_fail(error, CG_ERROR_UNSUPPORTED,
		               "%.*s is '%s' here, but '%s' in an earlier part", QUOTED(source),
		               cg_name_text(events->names, formula).bytes,
		               cg_name_text(events->names, events->formulas[choice]).bytes);
	events->formulas[choice] = formula;
	return true;
}

/* The list */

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
	const char *equals = memchr(item.bytes, '=', item.size);

	if (column_of(events, item) != CG_NONE)
		return choose(events, item, item, error);
	if (cg_text_is(item, "all")) {
		events->takes_all = true;
		return choose_recorded(events, events->recorded_count, error);
	}
	if (!equals)
		return choose(events, item, item, error);

	const struct cg_text label =
		cg_text_trim((struct cg_text){item.bytes, (size_t)(equals - item.bytes)});
	struct cg_text words = label;
	if (label.size == 0 || cg_take_word(&words).size != label.size)
		return cg_fail(error, CG_ERROR_SYNTAX,
		               "'%.*s' needs a name of one word before the =", QUOTED(item));
	return choose(events, label,
	              cg_text_trim(cg_text_from(item, (size_t)(equals - item.bytes) + 1)), error);
}

/* An item ends at a comma, unless a recorded name, such as cpu/event=1,umask=2/, runs past it. */
static size_t item_size(const struct cg_events *events, struct cg_text list)
{
	size_t size = strcspn(list.bytes, ",");

	for (size_t end = size; end < list.size;) {
		end += 1 + strcspn(list.bytes + end + 1, ",");
		if (column_of(events, (struct cg_text){list.bytes, end}) != CG_NONE)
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
		if (!bind_choice(events, choice, error))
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
	const struct term *terms = events->terms.items;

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
	const struct term *terms = events->terms.items;

	if (UNLIKELY(!events->plain))
		return compute(events, values, chosen, error);
	for (size_t i = 0; i < events->count; i++)
		chosen[i] = values[terms[i].column];
	return true;
}
