/* Reads any bytes as objdump's output, and holds a small profile against the result. */
#include <stdio.h>
#include <stdlib.h>

#include "view/assembly_parts.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* It fits the first function of the seed. */
static const char PROFILE[] = "creator: callgrind\npositions: instr\nevents: Ir\nfn=warn\n"
							  "0x10a0 2\n0x10a2 2\n0x10a4 2\njcnd=1/2 0x10bb\n0x10a4\n0x10a6 1\n"
							  "0x10ad 1\n0x10b4 1\n0x10b6 2\ncfn=fprintf\ncalls=1 0x52380\n"
							  "0x10b6 9\n0x10bb 1\ntotals: 12\n";

static void require(bool holds, const char *complaint)
{
	if (holds)
		return;
	fprintf(stderr, "%s\n", complaint);
	abort();
}

static const struct cg_profile *read_profile(void)
{
	const struct cg_profile_options options = {.detail_kinds = ASSEMBLY_KINDS,
	                                           .detail_by = ASSEMBLY_BY};
	struct cg_reader *reader = cg_reader_new(cg_names_new(), NULL);
	struct cg_error error;

	cg_reader_add_memory(reader, cg_text_of(PROFILE), "profile");

	const struct cg_profile *profile = cg_profile_read(reader, &options, &error);
	require(profile, error.message);
	cg_reader_free(reader);
	return profile;
}

static bool lies_in(struct cg_text part, struct cg_text whole)
{
	return part.bytes >= whole.bytes && part.bytes + part.size <= whole.bytes + whole.size;
}

static void check_code(const struct disassembly *code, struct cg_text output)
{
	for (size_t i = 0; i < code->count; i++) {
		const struct instruction *instruction = &code->instructions[i];

		require(i == 0 || instruction[-1].address < instruction->address, "out of order");
		require(instruction_at(code, instruction->address) == instruction, "not found");
		require(lies_in(instruction->text, output), "text from elsewhere");
		require(lies_in(mnemonic_of(instruction), instruction->text), "mnemonic from elsewhere");
	}
	for (size_t i = 0; i < code->symbol_count; i++)
		require(lies_in(code->symbols[i].name, output), "name from elsewhere");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct cg_profile *profile;
	const struct cg_text output = {(const char *)data, size};
	struct pool *pool = pool_new();
	const struct binary binary = {"binary", .is_x86 = true, .code = parse_objdump(pool, output)};
	struct cg_error error;

	profile = profile ? profile : read_profile();

	const struct steps steps = {pool_allocate(pool, profile->detail_count, sizeof(struct step)),
	                            profile->detail_count};
	for (uint32_t i = 0; i < steps.count; i++)
		steps.items[i] = (struct step){cg_profile_detail(profile, i).position[CG_INSTR], i};
	check_code(&binary.code, output);
	if (check_fit(profile, &binary, steps, &error))
		for (size_t i = 0; i < steps.count; i++)
			require(instruction_at(&binary.code, steps.items[i].address), "fits without code");
	pool_free(pool);
	return 0;
}
