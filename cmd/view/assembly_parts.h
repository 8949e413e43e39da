/* How assembly.c gets a binary's instructions, and knows that they are the ones that ran. */
#ifndef VIEW_ASSEMBLY_PARTS_H
#define VIEW_ASSEMBLY_PARTS_H

#include "view/assembly.h"

/* Recorded addresses that are no further apart than this are disassembled as one range. */
enum { NEAR_BYTES = 4096 };

/* One of the profile's details. A function's steps are in order of address. */
struct step {
	uint64_t address;
	uint32_t detail;
};

struct steps {
	struct step *items;
	size_t count;
};

struct instruction {
	uint64_t address;
	uint64_t target; /* of an operand such as 1260 <hash>, or 0 */
	struct cg_text text;
};

struct symbol {
	uint64_t address, size;
	struct cg_text name;
};

struct disassembly {
	struct instruction *instructions; /* in rising order */
	struct symbol *symbols;           /* of functions */
	size_t count, symbol_count;
};

struct binary {
	const char *path; /* as the profile or the user gave it */
	bool is_named;    /* by --binary */
	bool is_x86;
	struct disassembly code;
};

/* assembly_objdump.c */

/* Reads what objdump -d -t writes, and skips all else. Texts point into `output`. */
struct disassembly parse_objdump(struct pool *pool, struct cg_text output);
/* The last instruction that starts at or before the address, or NULL. */
const struct instruction *instruction_at(const struct disassembly *code, uint64_t address);
/* Fills in the binary's code around these addresses, which are in order. */
bool disassemble(struct pool *pool, struct binary *binary, struct steps steps,
                 struct cg_error *error);

/* assembly_fit.c */

/* The mnemonic of an x86 instruction, less prefixes such as notrack. */
struct cg_text mnemonic_of(const struct instruction *instruction);
/* Callgrind charges such a call with the PLT's code, and records it as going to the function. */
bool is_via_plt(const struct instruction *instruction);
/* Takes the leading steps that belong to this instruction, which may be NULL. */
struct steps take_instruction(struct steps *rest, const struct instruction *instruction);
/* Fails unless the binary could have made these records, which are those of one function. */
bool check_fit(const struct cg_profile *profile, const struct binary *binary, struct steps steps,
               struct cg_error *error);

#endif
