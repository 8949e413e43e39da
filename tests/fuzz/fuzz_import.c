/*
 * Imports any bytes. What imports must be written, and read back whole. CG_FUZZ_FORMAT, which is
 * as for --from, picks the importer; without it, the content does.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../../cmd/cg-import/stacks.h"

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds, const char *complaint)
{
	if (holds)
		return;
	fprintf(stderr, "%s\n", complaint);
	abort();
}

static bool to_stream(void *stream, const char *bytes, size_t size)
{
	return fwrite(bytes, 1, size, stream) == size;
}

static void reject_warning(void *context, const struct cg_error *warning)
{
	(void)context;
	require(false, warning->message);
}

static cg_cost total_of(const struct stacks *stacks, size_t event)
{
	cg_cost total = 0;

	for (uint32_t row = 0; row < cg_table_count(stacks->rows); row++)
		total += stacks_cost(stacks, row, event);
	return total;
}

static void read_back(const struct import *import, struct cg_text written)
{
	const struct cg_reader_options options = {
		.jobs = 1, .block_size = 4096, .warn = reject_warning};
	struct cg_reader *reader = cg_reader_new(import->names, &options);
	struct cg_error error;

	require(reader && cg_reader_add_memory(reader, written, "written"), "out of memory");

	struct cg_profile *profile = cg_profile_read(
		reader, &(struct cg_profile_options){.events = "all", .arcs = true}, &error);
	require(profile != NULL, error.message);
	require(profile->event_count == import->event_count, "the events differ");
	for (size_t event = 0; import->stacks && event < import->event_count; event++)
		require(profile->total[event] == total_of(import->stacks, event), "a total differs");

	struct cg_graph *graph = cg_graph_new(profile, NULL);
	require(graph && (graph->forest || !import->stacks), "the stacks are no forest");
	cg_graph_free(graph);
	cg_profile_free(profile);
	cg_reader_free(reader);
}

static void write_out(struct import *import)
{
	char *bytes;
	size_t size;
	FILE *stream = cli_need(open_memstream(&bytes, &size));
	struct cg_writer *writer = cli_need(cg_writer_new(import->names, false, to_stream, stream));
	struct cg_error error;

	require(import_write(import, writer, &error) && cg_write_flush(writer, &error), error.message);
	cg_writer_free(writer);
	fclose(stream);
	read_back(import, (struct cg_text){bytes, size});
	free(bytes);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
	(void)argc;
	cli_start_diagnostics(**argv, false);
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *name = getenv("CG_FUZZ_FORMAT");
	const size_t format = name ? cli_choice("CG_FUZZ_FORMAT", name, format_names) : FOREIGN_UNKNOWN;
	struct import import = {
		.label = "input", .partial = size % 2, .names = cli_need(cg_names_new())};
	const int fd = memfd_create("input", 0);

	require(fd >= 0 && pwrite(fd, data, size, 0) == (ssize_t)size, "cannot store the input");
	import_read(&import, fd, (enum foreign_format)format);
	close(fd);
	if (!import.failed)
		write_out(&import);
	import_free(&import);
	cg_names_free(import.names);
	return 0;
}
