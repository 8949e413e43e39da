/* Times the library by itself: takes every record of a profile, and prints how many there are. */
#include <inttypes.h>
#include <stdio.h>

#include "cg.h"

int main(int argc, char **argv)
{
	struct cg_names *names = cg_names_new();
	struct cg_reader *reader = names ? cg_reader_new(names, NULL) : NULL;
	struct cg_error error = {.message = "usage: count-records FILE"};
	enum cg_item item = CG_FAILED;
	uint64_t count = 0;

	if (reader && argc == 2 && cg_reader_add_path(reader, argv[1]))
		while ((item = cg_reader_next(reader, &error)) > CG_END)
			count += item == CG_RECORD;
	if (item == CG_END)
		printf("%" PRIu64 "\n", count);
	else
		fprintf(stderr, "%s\n", error.message);
	cg_reader_free(reader);
	cg_names_free(names);
	return item == CG_END ? 0 : 2;
}
