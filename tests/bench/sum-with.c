/* Times one version of the scanner: sums a profile and its arcs. Status 3 if it cannot run here. */
#include <stdio.h>

#include "read/reader.h"

static const struct cg_vector *vector_named(const char *name)
{
	if (strcmp(name, "avx512") == 0)
		return cg_vector_avx512();
	if (strcmp(name, "avx2") == 0)
		return cg_vector_avx2();
	return strcmp(name, "portable") == 0 ? &cg_vector_portable : NULL;
}

int main(int argc, char **argv)
{
	struct cg_names *names = cg_names_new();
	struct cg_reader *reader = names ? cg_reader_new(names, NULL) : NULL;
	struct cg_error error = {.message = "usage: sum-with avx512|avx2|portable FILE"};
	struct cg_profile *profile = NULL;
	int status = 2;

	if (reader && argc == 3 && cg_reader_add_path(reader, argv[2])) {
		reader->pipeline.vector = vector_named(argv[1]);
		if (reader->pipeline.vector)
			profile = cg_profile_read(reader, &(struct cg_profile_options){.arcs = true}, &error);
		status = profile ? 0 : reader->pipeline.vector ? 2 : 3;
	}
	if (status == 2)
		fprintf(stderr, "%s\n", error.message);
	cg_profile_free(profile);
	cg_reader_free(reader);
	cg_names_free(names);
	return status;
}
