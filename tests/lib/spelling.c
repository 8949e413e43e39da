/* Writes a model as a file, taking at random each liberty that the format allows. */
#include <inttypes.h>

#include "model.h"

enum space { OBJECTS, FILES, FUNCTIONS, SPACES };
enum { MOST_NAMES = 64 };

struct speller {
	FILE *out;
	const struct cg_names *names;
	const struct cg_part *part;
	bool tidy;      /* single blanks and no comments, as real producers write */
	bool callgrind; /* an fi= is pending until a self line follows it */
	const char *newline;
	uint64_t first_id, id_step;
	bool defined[SPACES][MOST_NAMES];

	uint64_t base[CG_POSITIONS];
	cg_function function, last_callee;
	cg_name object, function_file, source_file;
	bool pending;
};

static bool whim(const struct speller *speller, uint32_t odds)
{
	return !speller->tidy && one_in(odds);
}

static void put_gap(const struct speller *speller)
{
	do
		putc(whim(speller, 8) ? '\t' : ' ', speller->out);
	while (whim(speller, 8));
}

static void end_line(const struct speller *speller)
{
	if (whim(speller, 10))
		put_gap(speller);
	fputs(speller->newline, speller->out);
	if (whim(speller, 10))
		fprintf(speller->out, "%s%s", one_in(2) ? "" : "# fn=1 2", speller->newline);
}

static void put_number(const struct speller *speller, cg_cost number)
{
	if (whim(speller, 8))
		fprintf(speller->out, one_in(2) ? "0x%" PRIx64 : "0x%016" PRIX64, (uint64_t)number);
	else
		fprintf(speller->out, whim(speller, 16) ? "%09" PRIu64 : "%" PRIu64, (uint64_t)number);
}

static void put_name(struct speller *speller, const char *key, enum space space, cg_name name)
{
	const struct cg_text text = cg_name_text(speller->names, name);
	bool *defined = &speller->defined[space][name];

	CHECK(name < MOST_NAMES);
	fprintf(speller->out, "%s=", key);
	if (name == 0 || (!cg_text_starts(text, "(7)") && one_in(8))) {
		fputs(text.bytes, speller->out);
	} else {
		fprintf(speller->out, "(%" PRIu64 ")", speller->first_id + speller->id_step * (name - 1));
		if (!*defined || whim(speller, 8)) {
			put_gap(speller);
			fputs(text.bytes, speller->out);
		}
		*defined = true;
	}
	end_line(speller);
}

static void put_position(const struct speller *speller, uint32_t kind, uint64_t position)
{
	const uint64_t base = speller->base[kind];

	if (one_in(4)) {
		fprintf(speller->out, kind == CG_LINE ? "%" PRIu64 : "0x%" PRIx64, position);
	} else if (position == base && !whim(speller, 4)) {
		putc('*', speller->out);
	} else {
		putc(position < base ? '-' : '+', speller->out);
		put_number(speller, position < base ? base - position : position - base);
	}
}

static void put_positions(const struct speller *speller, const uint64_t *positions)
{
	for (uint32_t kind = 0; kind < CG_POSITIONS; kind++) {
		if (!(speller->part->positions & CG_BIT(kind)))
			continue;
		if (speller->part->positions & (CG_BIT(kind) - 1) || whim(speller, 16))
			put_gap(speller);
		put_position(speller, kind, positions[kind]);
	}
}

static void put_values(const struct speller *speller, const cg_cost *values)
{
	size_t count = speller->part->event_count;

	while (count > 0 && values[count - 1] == 0 && !one_in(8))
		count--;
	for (size_t i = 0; i < count; i++) {
		put_gap(speller);
		if (values[i] < 0)
			putc('-', speller->out);
		if (values[i] == 0 && whim(speller, 2))
			putc('.', speller->out);
		else
			put_number(speller, cg_magnitude(values[i]));
	}
}

static void enter_function(struct speller *speller, cg_function function)
{
	const struct cg_identity identity = cg_function_identity(speller->names, function);

	if (identity.object != speller->object || one_in(4))
		put_name(speller, "ob", OBJECTS, identity.object);
	if (identity.file != speller->function_file || one_in(4))
		put_name(speller, "fl", FILES, identity.file);
	if (whim(speller, 8))
		put_name(speller, "fn", FUNCTIONS, identity.file); /* with no record, it is no function */
	put_name(speller, "fn", FUNCTIONS, identity.name);
	speller->function = function;
	speller->last_callee = CG_NONE;
	speller->object = identity.object;
	speller->function_file = speller->source_file = identity.file;
	speller->pending = false;
}

static void enter_file(struct speller *speller, const struct cg_record *record)
{
	put_name(speller, one_in(2) ? "fi" : "fe", FILES, record->source_file);
	speller->pending = speller->callgrind && record->kind != CG_SELF;
	if (!speller->pending)
		speller->source_file = record->source_file;
}

static void name_callee(struct speller *speller, cg_function function)
{
	const struct cg_identity callee = cg_function_identity(speller->names, function);

	if (function == speller->last_callee && one_in(2))
		return;
	for (uint32_t i = 0, first = whim(speller, 2) ? random_below(SPACES) : 0; i < SPACES; i++) {
		const enum space space = (first + i) % SPACES;

		if (space == OBJECTS && (callee.object != speller->object || one_in(4)))
			put_name(speller, "cob", space, callee.object);
		else if (space == FILES && (callee.file != speller->source_file || one_in(4)))
			put_name(speller, one_in(2) ? "cfi" : "cfl", space, callee.file);
		else if (space == FUNCTIONS)
			put_name(speller, "cfn", space, callee.name);
	}
	speller->last_callee = function;
}

static void name_jump_target(struct speller *speller, const struct cg_record *record)
{
	const struct cg_identity target = cg_function_identity(speller->names, record->target);

	if (target.file != speller->source_file || one_in(4))
		put_name(speller, "jfi", FILES, target.file);
	if (target.name != cg_function_identity(speller->names, record->function).name || one_in(4))
		put_name(speller, "jfn", FUNCTIONS, target.name);
}

static void put_transfer(struct speller *speller, const struct cg_record *record)
{
	const bool taken_last = record->kind == CG_BRANCH && whim(speller, 2);

	if (record->kind == CG_CALL) {
		name_callee(speller, record->target);
		fputs(whim(speller, 8) ? "rcalls=" : "calls=", speller->out);
	} else {
		name_jump_target(speller, record);
		fputs(record->kind == CG_JUMP ? "jump=" : "jcnd=", speller->out);
	}
	if (record->kind == CG_BRANCH && !taken_last) {
		put_number(speller, record->taken);
		putc('/', speller->out);
	}
	put_number(speller, record->count);
	put_gap(speller);
	if (taken_last) {
		put_number(speller, record->taken);
		put_gap(speller);
	}
	put_positions(speller, record->target_position);
	if (record->kind == CG_CALL && one_in(8))
		fputs(" 0 0", speller->out);
	end_line(speller);
}

static void spell_record(struct speller *speller, const struct cg_record *record)
{
	if (record->function != speller->function || whim(speller, 20))
		enter_function(speller, record->function);
	if (record->source_file != speller->source_file || speller->pending || whim(speller, 20))
		enter_file(speller, record);
	if (record->kind != CG_SELF)
		put_transfer(speller, record);
	put_positions(speller, record->position);
	if (record->kind <= CG_CALL)
		put_values(speller, record->values);
	end_line(speller);
	for (uint32_t kind = 0; record->kind == CG_SELF && kind < CG_POSITIONS; kind++)
		speller->base[kind] = record->position[kind];
}

static void put_head(const struct speller *speller)
{
	const struct cg_part *part = speller->part;

	if (part->positions != CG_BIT(CG_LINE) || one_in(2)) {
		fputs("positions:", speller->out);
		for (enum cg_position kind = CG_INSTR; kind < CG_POSITIONS; kind++)
			if (part->positions & CG_BIT(kind))
				fprintf(speller->out, " %s", cg_position_name(kind));
		end_line(speller);
	}
	fputs("events:", speller->out);
	for (size_t i = 0; i < part->event_count; i++) {
		put_gap(speller);
		fputs(cg_name_text(speller->names, part->events[i]).bytes, speller->out);
	}
	end_line(speller);
}

static void spell_part(struct speller *speller, const struct model_part *part)
{
	speller->part = &part->part;
	speller->function = speller->object = speller->function_file = CG_NONE;
	for (uint32_t kind = 0; kind < CG_POSITIONS; kind++)
		speller->base[kind] = 0;
	put_head(speller);
	for (size_t i = 0; i < part->record_count; i++)
		spell_record(speller, &part->records[i].record);
	if (!speller->callgrind && one_in(2))
		return;
	fputs("totals:", speller->out);
	for (size_t i = 0; i < part->part.event_count; i++) {
		put_gap(speller);
		put_cost(speller->out, part->total[i]);
	}
	end_line(speller);
}

struct buffer random_spelling(const struct model *model)
{
	static const uint64_t first_ids[] = {0, 1, 1, 990, 99990, 9999990, UINT64_MAX - 200};
	struct buffer text;
	struct speller speller = {open_buffer(&text), model->names};

	speller.tidy = one_in(2);
	speller.callgrind = one_in(2);
	speller.newline = whim(&speller, 3) ? "\r\n" : "\n";
	speller.first_id = PICK(first_ids);
	speller.id_step = 1 + random_below(3);
	if (whim(&speller, 4))
		fputs("\xef\xbb\xbf", speller.out);
	if (speller.callgrind)
		fprintf(speller.out, "creator: callgrind-3.19.0%s", speller.newline);
	for (size_t i = 0; i < model->part_count; i++)
		spell_part(&speller, &model->parts[i]);
	fclose(speller.out);
	return text;
}
