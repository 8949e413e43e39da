/* The reader yields the same however a profile is spelt, and however its bytes arrive. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "model.h"
#include "transcript.h"

static void any_spelling_gives_the_same_records(uint32_t seed)
{
	struct model *model = random_model((struct shape){.most_records = seed % 50 ? 40 : 4000});
	const struct buffer expected = expected_transcript(model);

	for (uint32_t spelling = 0; spelling < 4; spelling++) {
		const struct buffer input = random_spelling(model);
		const struct transcript read =
			transcribe((struct reading){text_in(input), .options.portable = spelling == 0});

		CHECK_SAME(read.failed ? read.error.message : read.text.bytes, expected.bytes);
		CHECK(read.warnings == 0);
		free(read.text.bytes);
		free(input.bytes);
	}
	free(expected.bytes);
	free_model(model);
}

static void check_reads_as(struct reading reading, const struct transcript *expected)
{
	const struct transcript read = transcribe(reading);

	CHECK_SAME(read.text.bytes, expected->text.bytes);
	CHECK(read.text.size == expected->text.size);
	free(read.text.bytes);
}

static void any_block_size_gives_the_same(const char *label, struct cg_text input, bool partial)
{
	static const size_t sizes[] = {1, 2, 3, 7, 8, 31, 63, 64, 65, 200, 1000, 4096, 0};
	const struct buffer packed = gzip_of(input);
	struct reading reading = {input, .verbose = true, .options = {.partial = partial, .jobs = 1}};
	const struct transcript expected = transcribe(reading);

	for (size_t i = 0; i < COUNT(sizes); i++) {
		reading.options.block_size = sizes[i];
		reading.options.jobs = sizes[i] > 8 || one_in(8) ? 1 + random_below(5) : 1;
		reading.options.portable = one_in(3);
		reading.from_file = one_in(2);
		reading.bytes = reading.from_file && one_in(2) ? text_in(packed) : input;
		trying("%s in blocks of %zu, with %u jobs", label, sizes[i], reading.options.jobs);
		check_reads_as(reading, &expected);
	}
	free(expected.text.bytes);
	free(packed.bytes);
}

static void damage(struct buffer *input)
{
	static const char bytes[] = "\n\n =:(*-+.x9#\r\xff";

	if (one_in(3))
		input->size = random_below(input->size);
	else
		input->bytes[random_below(input->size)] = PICK(bytes);
}

static void sound_and_damaged_input_read_the_same(const char *label, struct buffer input)
{
	any_block_size_gives_the_same(label, text_in(input), false);
	damage(&input);
	any_block_size_gives_the_same(label, text_in(input), one_in(2));
	free(input.bytes);
}

static void each_block_is_one_self_record_after_its_calls(void)
{
	const struct cg_text input =
		cg_text_of("events: Ir\n"
	               "fn=f\n1 1\ncfn=g\ncalls=1 0\n2 50\nfi=a.h\n3 5000000000\n4 -2\n"
	               "fn=g\n1 50\n"
	               "fn=bare\n"
	               "fn=f\n1 3\ncfn=g\ncalls=1 0\n2 7\n");
	struct cg_names *names = cg_names_new();
	struct cg_reader *reader = cg_reader_new(names, NULL);
	const struct cg_record *record = cg_reader_record(reader);
	struct cg_error error;
	struct buffer seen;
	FILE *out = open_buffer(&seen);

	trying("cg_reader_want");
	CHECK(cg_reader_add_memory(reader, input, "input"));
	cg_reader_want(reader, CG_BIT(CG_SELF) | CG_BIT(CG_CALL), true);
	for (enum cg_item item; (item = cg_reader_next(reader, &error)) > CG_END;)
		if (item == CG_RECORD)
			fprintf(out, "%s %s %lld at %d:%d, ", cg_kind_name(record->kind),
			        cg_function_name(names, record->function).bytes, (long long)record->values[0],
			        (int)record->line, (int)record->position[CG_LINE]);
	fclose(out);
	CHECK_SAME(seen.bytes, "call f 50 at 6:2, self f 4999999999 at 0:0, self g 50 at 0:0, "
	                       "call f 7 at 17:2, self f 3 at 0:0, ");
	free(seen.bytes);
	cg_reader_free(reader);
	cg_names_free(names);
}

static void a_profile_sums_what_is_left_of_a_part(void)
{
	struct cg_names *names = cg_names_new();
	struct cg_reader *reader = cg_reader_new(names, NULL);
	struct cg_error error;

	trying("a reader in the middle of a part");
	CHECK(
		cg_reader_add_memory(reader, cg_text_of("events: Ir\nfn=f\n1 1\n2 20\n3 300\n"), "input"));
	CHECK(cg_reader_next(reader, &error) == CG_PART_BEGIN);
	CHECK(cg_reader_next(reader, &error) == CG_RECORD);

	struct cg_profile *profile = cg_profile_read(reader, NULL, &error);
	CHECK(profile);
	CHECK_COST(profile->total[0], 320);
	cg_profile_free(profile);
	cg_reader_free(reader);
	cg_names_free(names);
}

struct drip {
	int fd;
	struct cg_text bytes;
};

static void *write_byte_by_byte(void *argument)
{
	const struct drip *drip = argument;

	for (size_t i = 0; i < drip->bytes.size; i++) {
		CHECK(write(drip->fd, drip->bytes.bytes + i, 1) == 1);
		sched_yield();
	}
	close(drip->fd);
	return NULL;
}

static void a_dripping_pipe_gives_the_total(struct cg_text input, cg_cost total)
{
	struct cg_names *names = cg_names_new();
	struct cg_reader *reader = cg_reader_new(names, NULL);
	struct cg_error error;
	pthread_t writer;
	int ends[2];

	CHECK(pipe(ends) == 0 && cg_reader_add_fd(reader, ends[0], "pipe"));

	struct drip drip = {ends[1], input};
	CHECK(pthread_create(&writer, NULL, write_byte_by_byte, &drip) == 0);

	struct cg_profile *profile = cg_profile_read(reader, NULL, &error);
	CHECK(profile && pthread_join(writer, NULL) == 0 && close(ends[0]) == 0);
	CHECK_COST(profile->total[0], total);
	cg_profile_free(profile);
	cg_reader_free(reader);
	cg_names_free(names);
}

static void short_reads_are_not_the_end(void)
{
	const struct cg_text input = cg_text_of("\xef\xbb\xbf"
	                                        "events: Ir\r\nfn=f\r\n1 120\r\n+1 3");
	const struct buffer packed = gzip_of(input);

	trying("a pipe");
	a_dripping_pipe_gives_the_total(input, 123);
	a_dripping_pipe_gives_the_total(text_in(packed), 123);
	free(packed.bytes);
}

struct trickle {
	int fd;
	atomic_bool stopped;
};

static void *write_until_stopped(void *argument)
{
	struct trickle *trickle = argument;

	CHECK(dprintf(trickle->fd, "events: Ir\nfn=f\n") > 0);
	while (!trickle->stopped) {
		dprintf(trickle->fd, "1 1%500s\n", "");
		usleep(100);
	}
	return NULL;
}

/* The reader's threads are then waiting for bytes that never come. */
static void a_reader_can_be_freed_while_its_pipe_is_silent(void)
{
	struct cg_names *names = cg_names_new();
	struct cg_reader *reader =
		cg_reader_new(names, &(struct cg_reader_options){.jobs = 3, .block_size = 16384});
	struct cg_error error;
	pthread_t writer;
	int ends[2];

	trying("a silent pipe");
	CHECK(pipe(ends) == 0 && cg_reader_add_fd(reader, ends[0], "pipe"));

	struct trickle trickle = {ends[1]};
	CHECK(pthread_create(&writer, NULL, write_until_stopped, &trickle) == 0);
	for (uint32_t i = 0; i < 400; i++)
		CHECK(cg_reader_next(reader, &error) > CG_END);
	trickle.stopped = true;
	CHECK(pthread_join(writer, NULL) == 0);
	cg_reader_free(reader);
	cg_names_free(names);
	CHECK(close(ends[0]) == 0 && close(ends[1]) == 0);
}

/* The operands are real profiles. */
int main(int argc, char **argv)
{
	for (uint32_t seed = 0; seed < 300; seed++) {
		trying("spellings of seed %u", seed);
		seed_random(seed);
		any_spelling_gives_the_same_records(seed);
	}
	for (uint32_t seed = 0; seed < 60; seed++) {
		char label[32];

		snprintf(label, sizeof label, "seed %u", seed);
		seed_random(seed);

		struct model *model = random_model((struct shape){.most_records = 30});
		sound_and_damaged_input_read_the_same(label, random_spelling(model));
		free_model(model);
	}
	for (int i = 1; i < argc; i++)
		sound_and_damaged_input_read_the_same(argv[i], load_file(argv[i]));
	each_block_is_one_self_record_after_its_calls();
	a_profile_sums_what_is_left_of_a_part();
	short_reads_are_not_the_end();
	a_reader_can_be_freed_while_its_pipe_is_silent();
	return 0;
}
