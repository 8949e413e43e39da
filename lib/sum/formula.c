/* Expands a formula into a factor for each recorded event. */
#include "sum/events.h"

enum { MOST_FACTOR = 1000000000, MOST_DEPTH = 16, MOST_STEPS = 1 << 16 };

static const struct {
	const char *name, *formula;
} built_in[] = {
	{"L1m", "I1mr + D1mr + D1mw"},
	{"L2m", "I2mr + D2mr + D2mw"}, /* as Valgrind called the last level before 3.6 */
	{"LLm", "ILmr + DLmr + DLmw"},
	{"Bm", "Bcm + Bim"},
	{"CEst", "Ir + 10 Bcm + 10 Bim + 10 I1mr + 10 D1mr + 10 D1mw + 20 Ge + "
             "100 I2mr + 100 D2mr + 100 D2mw + 100 ILmr + 100 DLmr + 100 DLmw"},
};

struct expansion {
	struct cg_events *events;
	struct cg_error *error;
	cg_cost factors[CG_MAX_EVENTS];
	bool used[CG_MAX_EVENTS];
	uint32_t steps;
};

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
	const uint32_t column = cg_column_of(events, name);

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

static bool add_term(struct cg_events *events, struct cg_term term)
{
	struct cg_term *added = cg_array_push(&events->terms, sizeof *added);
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

bool cg_bind_choice(struct cg_events *events, uint32_t choice, struct cg_error *error)
{
	struct expansion expansion = {.events = events, .error = error};
	const struct cg_text source = cg_name_text(events->names, events->sources[choice]);

	if (events->sources[choice] == events->formulas[choice] &&
	    cg_column_of(events, source) == CG_NONE)
		return fail_missing(events, source, error);
	if (!(cg_column_of(events, source) != CG_NONE ? expand_name : expand)(&expansion, source, 1, 0,
	                                                                      NULL))
		return false;
	events->text.count = 0;
	for (uint32_t column; (column = take_first_used(&expansion)) != CG_NONE;) {
		if (!add_term(events, (struct cg_term){choice, column, (int64_t)expansion.factors[column]}))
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
