/* Tells from its first bytes what a file is, when it is not a Callgrind profile. */
#include <string.h>

#include "cli.h"

#define MAGIC(bytes) \
	{ \
		bytes, sizeof(bytes) - 1 \
	}

static const struct {
	struct cg_text magic;
	const char *explanation;
} signatures[] = {
	{MAGIC("\xff\xfe"), "this file is UTF-16; convert it with iconv -f UTF-16 -t UTF-8"},
	{MAGIC("\xfe\xff"), "this file is UTF-16; convert it with iconv -f UTF-16 -t UTF-8"},
	{MAGIC("\xfd\x37zXZ"), "this file is compressed with xz; pipe it through xz -dc"},
	{MAGIC("\x28\xb5\x2f\xfd"), "this file is compressed with zstd; pipe it through zstd -dc"},
	{MAGIC("BZh"), "this file is compressed with bzip2; pipe it through bzip2 -dc"},
	{MAGIC("\x04\x22\x4d\x18"), "this file is compressed with lz4; pipe it through lz4 -dc"},
	{MAGIC("PK\x03\x04"), "this file is a zip archive; pipe it through funzip, or unzip it"},
	{MAGIC("\x1f\x8b"), "this file is compressed with gzip twice; pipe it through gzip -dc"},
	{MAGIC("\177ELF"), "this file is a program; profile it with valgrind --tool=callgrind"},
};

const char *cli_explain_foreign(struct cg_text opening)
{
	for (size_t i = 0; i < COUNT_OF(signatures); i++)
		if (opening.size >= signatures[i].magic.size &&
		    memcmp(opening.bytes, signatures[i].magic.bytes, signatures[i].magic.size) == 0)
			return signatures[i].explanation;
	return NULL;
}
