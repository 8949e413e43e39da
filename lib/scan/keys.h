/* How the lines of a body start, up to their number: fn=( and calls= and the rest. */
#ifndef CG_KEYS_H
#define CG_KEYS_H

#include "scan/block.h"

struct cg_key {
	char text[8];
	uint64_t mask; /* covers the text */
	uint8_t size;  /* 0 in a free slot */
	bool is_name;  /* its number is an id in parentheses */
	cg_token mark;
} __attribute__((aligned(32)));

/* The first three bytes tell the keys apart. The factor gives each a slot of its own. */
enum { CG_KEY_SLOTS = 32, CG_KEY_SHIFT = 27 };
#define CG_KEY_FACTOR (UINT32_C(0x8d103f) << 8)
#define CG_KEY_SLOT(bytes) ((uint32_t)((uint32_t)(bytes)*CG_KEY_FACTOR) >> CG_KEY_SHIFT)

extern const struct cg_key cg_keys[CG_KEY_SLOTS];

#endif
