/* Any bytes, through the reader, back through the writer, and into a profile and its graph. */
#include <stdlib.h>
#include <string.h>

#include "../lib/tally.h"
#include "../lib/transcript.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void check_same_text(struct buffer actual, struct buffer expected)
{
	CHECK_SAME(actual.bytes, expected.bytes);
	CHECK(cg_text_compare(text_in(actual), text_in(expected)) == 0);
}

/* How much a decompressor gives before it finds damage depends on how much it is asked for. */
static bool is_damaged(const struct transcript *transcript)
{
	return transcript->failed && transcript->error.kind == CG_ERROR_IO;
}

/* Returns whether the input is sound. */
static bool blocks_do_not_matter(struct cg_text input)
{
	struct reading reading = {input, .verbose = true, .options = {input.size % 4 == 0, .jobs = 1}};
	const struct transcript whole = transcribe(reading);

	reading.options.block_size = 1 + input.size % 61;
	reading.options.portable = true;

	const struct transcript pieces = transcribe(reading);
	if (is_damaged(&whole) || is_damaged(&pieces))
		CHECK(whole.failed && pieces.failed);
	else
		check_same_text(pieces.text, whole.text);
	free(pieces.text.bytes);
	free(whole.text.bytes);
	return !whole.failed;
}

static void writing_keeps_every_record(struct cg_text input)
{
	struct cg_error error;
	const bool spell_names = input.size % 2;
	const struct transcript before = transcribe((struct reading){input});
	const struct buffer once = normalized(input, spell_names, &error);

	if (once.bytes) {
		const struct transcript after = transcribe((struct reading){text_in(once)});
		const struct buffer twice = normalized(text_in(once), spell_names, &error);

		trying("the round trip of\n%s", once.bytes);
		CHECK_SAME(after.failed ? after.error.message : "", "");
		CHECK(after.warnings == 0);
		check_same_text(after.text, before.text);
		check_same_text(twice, once);
		free(twice.bytes);
		free(after.text.bytes);
	} else {
		CHECK(before.failed || error.kind == CG_ERROR_UNSUPPORTED);
	}
	free(once.bytes);
	free(before.text.bytes);
}

static void check_folded_graph(const struct cg_profile *profile)
{
	cg_function *view = cg_profile_view(profile);

	for (cg_function function = 0; function < profile->function_count; function++) {
		if (view[function] == CG_NONE)
			continue;

		struct cg_identity identity = cg_function_identity(profile->names, view[function]);
		identity.name = cg_fold_name(profile->names, identity.name);
		view[function] = cg_function_add(profile->names, identity);
	}

	struct cg_graph *graph = cg_graph_new(profile, view);
	CHECK(graph && graph->first_out[graph->node_count] == graph->edge_count);
	cg_graph_free(graph);
	free(view);
}

static void check_merged_total(const struct cg_profile *profile)
{
	struct buffer text;
	struct cg_error error;
	FILE *out = open_buffer(&text);
	struct cg_writer *writer = cg_writer_new(profile->names, false, write_to_stream, out);
	const bool written = cg_write_merged(writer, profile, (struct cg_merge_view){0}, &error) &&
	                     cg_write_flush(writer, &error);

	fclose(out);
	if (written) {
		struct cg_profile *merged = profile_of(profile->names, (struct cg_text[]){text_in(text)}, 1,
		                                       (struct cg_profile_options){0});

		trying("the merged\n%s", text.bytes);
		CHECK(merged);
		CHECK_COST(merged->total[0], profile->total[0]);
		cg_profile_free(merged);
	}
	cg_writer_free(writer);
	free(text.bytes);
}

static void summing_keeps_the_total(struct cg_text input)
{
	static const char *const events[] = {NULL, "all", "X"};
	const struct cg_profile_options plain = {events[input.size % COUNT(events)]};
	const struct cg_profile_options full = {plain.events, true, CG_BIT(CG_KINDS) - 1, CG_BY_PLACE};
	struct cg_names *names = cg_names_new();
	struct cg_profile *sums = profile_of(names, &input, 1, plain);
	struct cg_profile *profile = profile_of(names, &input, 1, full);

	if (profile) {
		CHECK(sums &&
		      memcmp(sums->total, profile->total, sums->event_count * sizeof(cg_cost)) == 0);
		check_folded_graph(profile);
		check_merged_total(profile);
	}
	cg_profile_free(profile);
	cg_profile_free(sums);
	cg_names_free(names);
}

/* A later part may give the first one's event by a formula. */
static void lines_are_sums_of_records(struct cg_text input)
{
	const struct cg_profile_options options = {NULL, true, CG_BIT(CG_SELF) | CG_BIT(CG_CALL),
	                                           CG_BY_SOURCE_FILE | CG_BIT(CG_LINE)};
	struct cg_names *names = cg_names_new();
	struct cg_profile *profile = profile_of(names, &input, 1, options);

	if (profile && profile->part_count == 1)
		check_profile_against_records(profile, input, options);
	cg_profile_free(profile);
	cg_names_free(names);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	const struct cg_text input = {(const char *)bytes, size};

	if (blocks_do_not_matter(input)) {
		writing_keeps_every_record(input);
		summing_keeps_the_total(input);
		lines_are_sums_of_records(input);
	}
	return 0;
}
