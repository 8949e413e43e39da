/* Properties of the writer, of sums, of merging and of differences, on generated profiles. */
#include <stdlib.h>

#include "model.h"
#include "tally.h"
#include "transcript.h"

static const struct cg_profile_options everything = {
	.events = "e0,e1,e2",
	.arcs = true,
	.detail_kinds = CG_BIT(CG_KINDS) - 1,
	.detail_by = CG_BY_PLACE,
};

static void normalizing_keeps_records_and_settles(const struct model *model, bool spell_names)
{
	struct cg_error error;
	const struct buffer input = random_spelling(model), expected = expected_transcript(model);
	const struct buffer once = normalized(text_in(input), spell_names, &error);
	const struct buffer twice = normalized(text_in(once), spell_names, &error);
	const struct transcript read = transcribe((struct reading){text_in(once)});

	CHECK(once.bytes && twice.bytes && read.warnings == 0);
	CHECK_SAME(read.text.bytes, expected.bytes);
	CHECK_SAME(twice.bytes, once.bytes);
	free(read.text.bytes);
	free(twice.bytes);
	free(once.bytes);
	free(expected.bytes);
	free(input.bytes);
}

static size_t column_of(const struct cg_part *part, cg_name event)
{
	size_t column = 0;

	while (part->events[column] != event)
		column++;
	return column;
}

/* The event's self cost in one function, or in all for CG_NONE. */
static cg_cost self_cost(const struct model *model, cg_function function, cg_name event)
{
	cg_cost sum = 0;

	for (const struct model_part *part = model->parts; part < model->parts + model->part_count;
	     part++) {
		const size_t column = column_of(&part->part, event);

		for (size_t i = 0; i < part->record_count; i++) {
			const struct cg_record *record = &part->records[i].record;

			if (record->kind == CG_SELF && (function == CG_NONE || record->function == function))
				sum += record->values[column];
		}
	}
	return sum;
}

static void check_self_costs(const struct model *model, const struct cg_profile *profile)
{
	for (size_t event = 0; event < profile->event_count; event++) {
		const cg_name name = profile->events[event];

		CHECK_COST(profile->total[event], self_cost(model, CG_NONE, name));
		for (cg_function function = 0; function < profile->function_count; function++)
			CHECK_COST(profile->self[function * profile->event_count + event],
			           self_cost(model, function, name));
	}
}

static struct cg_profile *profile_in_any_blocks(struct cg_names *names, struct cg_text input,
                                                struct cg_profile_options options)
{
	static const size_t sizes[] = {0, 1, 50, 700};
	struct cg_reader_options reading = {.block_size = PICK(sizes), .portable = one_in(3)};
	struct cg_error error;

	reading.jobs = reading.block_size > 1 && one_in(4) ? 2 + random_below(3) : 1;

	struct cg_reader *reader = cg_reader_new(names, &reading);
	CHECK(cg_reader_add_memory(reader, input, "input"));

	struct cg_profile *profile = cg_profile_read(reader, &options, &error);
	cg_reader_free(reader);
	return profile;
}

/* The reader skips and sums what it can, so each way of asking is a path of its own. */
static void sums_are_those_of_the_records(const struct model *model)
{
	enum { LINES = CG_BY_SOURCE_FILE | CG_BIT(CG_LINE), COSTS = CG_BIT(CG_SELF) | CG_BIT(CG_CALL) };
	static const struct cg_profile_options ways[] = {
		{NULL},
		{"all"},
		{NULL, .arcs = true},
		{"all", .arcs = true},
		{"e0", false, CG_BIT(CG_SELF), CG_BIT(CG_LINE)},
		{"e0", false, CG_BIT(CG_SELF), CG_BY_SOURCE_FILE | CG_BY_PART},
		{"all", true, COSTS, LINES},
		{NULL, true, COSTS, LINES, .lines_only = true},
		{NULL, false, COSTS, 0, .lines_only = true},
		{"all", true, CG_BIT(CG_KINDS) - 1, CG_BY_PLACE},
	};

	for (size_t i = 0; i < COUNT(ways); i++) {
		const struct buffer input = random_spelling(model);
		struct cg_profile *profile = profile_in_any_blocks(model->names, text_in(input), ways[i]);

		CHECK(profile && profile->part_count == model->part_count);
		check_self_costs(model, profile);
		check_profile_against_records(profile, text_in(input), ways[i]);
		cg_profile_free(profile);
		free(input.bytes);
	}
}

/* Each function calls more than fit in the first index, and some come again. */
static void functions_may_come_again(uint32_t returns)
{
	const struct cg_profile_options options = {NULL, true, CG_BIT(CG_SELF), CG_BIT(CG_LINE)};
	struct cg_names *names = cg_names_new();
	struct buffer input;
	FILE *out = open_buffer(&input);

	trying("%u functions that come again", returns);
	fputs("events: Ir\n", out);
	for (uint32_t block = 0; block < 30; block++) {
		fprintf(out, "fn=f%u\n", block % 2 && block / 2 < returns ? block / 8 * 2 : block);
		for (uint32_t call = 0; call < 200; call++)
			fprintf(out, "%u 9999999\ncfn=g%u\ncalls=1 0\n1 2\n", random_below(300),
			        random_below(300));
	}
	fclose(out);

	struct cg_profile *profile = profile_in_any_blocks(names, text_in(input), options);
	check_profile_against_records(profile, text_in(input), options);
	cg_profile_free(profile);
	cg_names_free(names);
	free(input.bytes);
}

static struct buffer merged(const struct cg_text *inputs, size_t count)
{
	struct buffer output;
	struct cg_error error;
	FILE *out = open_buffer(&output);
	struct cg_names *names = cg_names_new();
	struct cg_writer *writer = cg_writer_new(names, false, write_to_stream, out);
	struct cg_profile *profile = profile_of(names, inputs, count, everything);

	CHECK(profile && cg_write_merged(writer, profile, (struct cg_merge_view){0}, &error));
	CHECK(cg_write_flush(writer, &error));
	fclose(out);
	cg_profile_free(profile);
	cg_writer_free(writer);
	cg_names_free(names);
	return output;
}

#define MERGED(...) \
	merged((struct cg_text[]){__VA_ARGS__}, COUNT(((struct cg_text[]){__VA_ARGS__})))

static void merging_is_associative(struct cg_text a, struct cg_text b, struct cg_text c)
{
	const struct buffer ab = MERGED(a, b), bc = MERGED(b, c);
	const struct buffer ways[] = {MERGED(a, b, c), MERGED(text_in(ab), c), MERGED(a, text_in(bc)),
	                              MERGED(c, b, a)};

	for (size_t i = 1; i < COUNT(ways); i++)
		CHECK_SAME(ways[i].bytes, ways[0].bytes);
	for (size_t i = 0; i < COUNT(ways); i++)
		free(ways[i].bytes);
	free(ab.bytes);
	free(bc.bytes);
}

static cg_function *folded_view(const struct cg_profile *profile)
{
	cg_function *view = cg_profile_view(profile);

	CHECK(view && cg_fold_view(profile, view));
	return view;
}

/* The rows' changes add up to the total's. Returns how many figures changed. */
static size_t count_changes(struct cg_text one, struct cg_text other, bool paired)
{
	struct cg_error error;
	struct cg_names *names = cg_names_new();
	struct cg_profile *before = profile_of(names, &one, 1, everything);
	struct cg_profile *after = profile_of(names, &other, 1, everything);
	cg_function *before_view = paired ? folded_view(before) : NULL;
	cg_function *after_view = paired ? folded_view(after) : NULL;

	CHECK(!paired || cg_pair(before, before_view, after, after_view));

	struct cg_diff *diff = cg_diff_new(before, before_view, after, after_view, &error);
	size_t changes = 0;

	CHECK(diff);
	for (size_t event = 0; event < diff->event_count; event++) {
		cg_cost sum = 0;

		for (size_t row = 0, at = event; row < diff->row_count; row++, at += diff->event_count) {
			sum += diff->after[at] - diff->before[at];
			changes +=
				diff->after[at] != diff->before[at] || diff->sides[row] != (CG_BEFORE | CG_AFTER);
		}
		CHECK_COST(sum, after->total[event] - before->total[event]);
	}
	cg_diff_free(diff);
	free(after_view);
	free(before_view);
	cg_profile_free(after);
	cg_profile_free(before);
	cg_names_free(names);
	return changes;
}

/* All are signed by Callgrind, since a callee of any other producer depends on what else is read.
 */
static struct buffer signed_spelling(const struct model *model)
{
	for (;;) {
		const struct buffer text = random_spelling(model);

		if (cg_text_starts(text_in(text), "creator: callgrind"))
			return text;
		free(text.bytes);
	}
}

static void check_several(void)
{
	const struct shape shape = {30, .event_count = 3, .positions = 1 + random_below(7)};
	struct buffer texts[3];

	for (size_t i = 0; i < COUNT(texts); i++) {
		struct model *model = random_model(shape);
		const struct buffer twin = signed_spelling(model);

		texts[i] = signed_spelling(model);
		CHECK(count_changes(text_in(texts[i]), text_in(twin), i > 0) == 0);
		free(twin.bytes);
		free_model(model);
	}
	count_changes(text_in(texts[0]), text_in(texts[1]), false);
	count_changes(text_in(texts[0]), text_in(texts[1]), true);
	merging_is_associative(text_in(texts[0]), text_in(texts[1]), text_in(texts[2]));
	for (size_t i = 0; i < COUNT(texts); i++)
		free(texts[i].bytes);
}

int main(void)
{
	static const uint32_t event_counts[] = {1, 1, 2, 4, 5, 9, 13, MOST_EVENTS};

	for (uint32_t seed = 0; seed < 150; seed++) {
		trying("seed %u", seed);
		seed_random(seed);

		struct model *model =
			random_model((struct shape){seed % 10 ? 40 : 1500, PICK(event_counts)});
		normalizing_keeps_records_and_settles(model, seed % 3 == 0);
		sums_are_those_of_the_records(model);
		free_model(model);
		check_several();
	}
	for (uint32_t returns = 0; returns < 15; returns += 2)
		functions_may_come_again(returns);
	return 0;
}
