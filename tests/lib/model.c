#include "model.h"

#include <stdlib.h>

#include "transcript.h"

static const char *const objects[] = {"", "/bin/app", "libc.so.6", "???"};
static const char *const files[] = {"",   "a.c", "dir/a.c", "C:\\My Files\\b.h", "(7) seven.c",
                                    "???"};
static const char *const functions[] = {
	"",
	"main",
	"f",
	"f'2",
	"f.cold",
	"(below main)",
	"(7) seven",
	"12 34",
	"a=b: #c",
	"+1",
	"x\ty",
	"caf\xe9",
	"totals: 3",
	"(eval 1)[t.pl:5]",
	"std::map<std::string, std::vector<int>>::operator[](std::string const&) [clone .isra.0]",
};

/* How a part draws its numbers. Most real ones are short, and the reader has a path for those. */
struct habits {
	uint32_t bits;
	bool negative;
};

static cg_name name_of(struct cg_names *names, const char *text)
{
	return cg_name_add(names, cg_text_of(text));
}

static cg_function random_function(struct cg_names *names, cg_name object)
{
	const cg_name file = name_of(names, PICK(files));
	const cg_name name = name_of(names, PICK(functions));

	return cg_function_add(names, (struct cg_identity){object, file, name});
}

static void move(uint64_t *position, uint32_t positions, struct habits habits)
{
	for (uint32_t i = 0; i < CG_POSITIONS; i++) {
		if (!(positions & CG_BIT(i)) || one_in(3))
			continue;
		if (one_in(6))
			position[i] = random_bits(habits.bits);
		else if (position[i] < 20 || one_in(2))
			position[i] += random_below(20);
		else
			position[i] -= random_below(20);
	}
}

static void draw_values(cg_cost *values, size_t count, struct habits habits)
{
	for (size_t i = 0, given = one_in(2) ? count : random_below(count + 1); i < given; i++) {
		values[i] = one_in(4) ? 0 : random_bits(habits.bits);
		if (habits.negative && one_in(8))
			values[i] = -values[i];
	}
}

static void draw_target(struct cg_names *names, struct cg_record *record, cg_function *last_callee)
{
	const cg_name object = cg_function_identity(names, record->function).object;

	if (record->kind != CG_CALL)
		record->target = one_in(2) ? record->function : random_function(names, object);
	else if (*last_callee != CG_NONE && one_in(3))
		record->target = *last_callee;
	else
		record->target = *last_callee =
			random_function(names, one_in(2) ? object : name_of(names, PICK(objects)));
}

static void draw_records(struct cg_names *names, struct model_part *part)
{
	static const uint32_t lengths[] = {4, 12, 23, 23, 27, 33, 64};
	const struct habits habits = {PICK(lengths), one_in(4)};
	const uint32_t block_length = one_in(4) ? 300 : 6, transfer_odds = one_in(4) ? 100 : 3;
	struct cg_record place = {.part = part->part.index};
	cg_function last_callee = CG_NONE;

	for (size_t i = 0; i < part->record_count; i++) {
		struct cg_record *record = &part->records[i].record;
		cg_cost *values = part->records[i].values;

		if (i == 0 || one_in(block_length)) {
			place.function = random_function(names, name_of(names, PICK(objects)));
			place.source_file = cg_function_identity(names, place.function).file;
		}
		if (one_in(block_length))
			place.source_file = name_of(names, PICK(files));
		move(place.position, part->part.positions, habits);
		*record = place;
		record->values = values;
		record->kind = one_in(transfer_odds) ? CG_CALL + random_below(3) : CG_SELF;
		if (record->kind <= CG_CALL)
			draw_values(values, part->part.event_count, habits);
		if (record->kind == CG_SELF) {
			cg_add_costs(part->total, values, part->part.event_count);
			continue;
		}
		draw_target(names, record, &last_callee);
		record->count = random_bits(habits.bits);
		record->taken = record->kind == CG_BRANCH ? random_bits(habits.bits) : 0;
		move(record->target_position, part->part.positions, habits);
	}
}

static void draw_events(struct cg_names *names, struct model_part *part)
{
	for (size_t i = 0; i < part->part.event_count; i++) {
		const uint32_t other = random_below(i + 1);
		char name[CG_NUMBER_SIZE];

		snprintf(name, sizeof name, "e%zu", i);
		part->events[i] = part->events[other];
		part->events[other] = name_of(names, name);
	}
}

struct model *random_model(struct shape shape)
{
	static const uint32_t event_counts[] = {1, 1, 1, 2, 2, 3, 4, 5, 8, 9, 13, 16, 17, MOST_EVENTS};
	static const uint32_t position_sets[] = {4, 4, 4, 5, 5, 5, 1, 2, 3, 6, 7};
	struct model *model = calloc(1, sizeof *model);

	CHECK(model);
	model->names = cg_names_new();
	model->part_count = 1 + random_below(MOST_PARTS);
	for (size_t i = 0; i < model->part_count; i++) {
		struct model_part *part = &model->parts[i];

		part->part = (struct cg_part){.index = i, .events = part->events, .total = part->total};
		part->part.positions = shape.positions ? shape.positions : PICK(position_sets);
		part->part.event_count = shape.event_count ? shape.event_count : PICK(event_counts);
		part->record_count = 1 + random_below(shape.most_records);
		part->records = calloc(part->record_count, sizeof *part->records);
		CHECK(part->records);
		draw_events(model->names, part);
		draw_records(model->names, part);
	}
	return model;
}

void free_model(struct model *model)
{
	for (size_t i = 0; i < model->part_count; i++)
		free(model->parts[i].records);
	cg_names_free(model->names);
	free(model);
}

struct buffer expected_transcript(const struct model *model)
{
	struct buffer text;
	FILE *out = open_buffer(&text);

	for (const struct model_part *part = model->parts; part < model->parts + model->part_count;
	     part++) {
		put_part_begin(out, model->names, &part->part);
		for (size_t i = 0; i < part->record_count; i++)
			put_record(out, model->names, &part->part, &part->records[i].record);
		put_part_end(out, &part->part);
	}
	fclose(out);
	return text;
}
