/* Real profiles, cut at every byte: a cut that loses a record is never taken for a whole file. */
#include <stdlib.h>
#include <string.h>

#include "transcript.h"

/* Transcripts end with a part's total, which a cut changes. */
static size_t size_of_records(struct buffer transcript)
{
	const char *last = memrchr(transcript.bytes, '\n', transcript.size - 1);

	return last ? (size_t)(last - transcript.bytes) : 0;
}

/* What --partial reads is the start of what the whole file holds, and it says that it is so. */
static void check_partial(struct reading reading, const struct transcript *whole)
{
	reading.options.partial = true;

	const struct transcript read = transcribe(reading);
	if (read.records > 0) {
		CHECK_SAME(read.failed ? read.error.message : "", "");
		CHECK(read.warnings > 0);
		CHECK(strncmp(read.text.bytes, whole->text.bytes, size_of_records(read.text)) == 0);
	}
	free(read.text.bytes);
}

static void check_cut(struct reading reading, const struct transcript *whole)
{
	const struct transcript read = transcribe(reading);

	if (!read.failed) {
		CHECK(!reading.from_file);
		CHECK_SAME(read.text.bytes, whole->text.bytes);
	} else {
		CHECK_SAME(cg_error_kind_name(read.error.kind), "truncated");
		CHECK(read.records == 0 || read.error.partial_helps);
		check_partial(reading, whole);
	}
	free(read.text.bytes);
}

static void cut_everywhere(const char *path)
{
	enum { GZIP_MAGIC_SIZE = 2 };
	const struct buffer plain = load_file(path), packed = gzip_of(text_in(plain));
	const struct transcript whole = transcribe((struct reading){text_in(plain)});
	const char *events = strstr(plain.bytes, "\nevents:");

	CHECK(events && !whole.failed && whole.records > 0);
	for (size_t size = (size_t)(strchr(events + 1, '\n') - plain.bytes); size < plain.size;
	     size++) {
		trying("the first %zu bytes of %s", size, path);
		check_cut((struct reading){{plain.bytes, size}}, &whole);
	}
	for (size_t size = GZIP_MAGIC_SIZE; size < packed.size; size++) {
		trying("the first %zu bytes of the gzip of %s", size, path);
		check_cut((struct reading){{packed.bytes, size}, .from_file = true}, &whole);
	}
	free(whole.text.bytes);
	free(packed.bytes);
	free(plain.bytes);
}

/* The operands are profiles of one part, from producers that end a file with a closing line. */
int main(int argc, char **argv)
{
	CHECK(argc > 1);
	for (int i = 1; i < argc; i++)
		cut_everywhere(argv[i]);
	return 0;
}
