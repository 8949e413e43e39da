/* Reads any bytes as a patch. One that is accepted must be in order, and fit to explain a change.
 */
#include <stdio.h>
#include <stdlib.h>

#include "view/causes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition, const char *message)
{
	if (!condition) {
		fprintf(stderr, "%s\n", message);
		abort();
	}
}

static void check_file(const struct patched_file *file)
{
	uint64_t reached[SIDES] = {1, 1};

	require(file->path[BEFORE] || file->path[AFTER], "a file has no path");
	for (size_t i = 0; i < file->edit_count; i++) {
		const struct edit *edit = &file->edits[i];

		require(edit->count[BEFORE] + edit->count[AFTER] > 0, "an edit is empty");
		for (size_t side = 0; side < SIDES; side++) {
			require(edit->start[side] >= reached[side], "edits overlap");
			reached[side] = edit->start[side] + edit->count[side];
		}
	}
}

static void explain(struct pool *pool, const struct patch *patch)
{
	static const char *includes[] = {"fixtures/examples"};
	struct cli cli = {.includes = {includes, 1}, .reading.jobs = 1};
	const struct comparison_request request = {&cli, .patch = patch, .by_line = true};
	struct cg_error error;

	require(cli_renew(&cli, pool, &error) &&
	            comparison_new(pool, &request, "fixtures/patch/before.out",
	                           "fixtures/patch/after.out", &error),
	        error.message);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pool *pool = pool_new();
	struct cg_error error;
	const struct patch *patch =
		patch_parse(pool, (struct cg_text){(const char *)data, size}, "input", &error);

	require(patch || error.line > 0, "an error has no line");
	for (size_t i = 0; patch && i < patch->file_count; i++)
		check_file(&patch->files[i]);
	if (patch && patch->file_count > 0)
		explain(pool, patch);
	pool_free(pool);
	return 0;
}
