/* Integer arithmetic for sharing out costs. */
#ifndef CG_ESTIMATE_H
#define CG_ESTIMATE_H

#include "cg.h"

/* An estimate is held to this, so that sums of them cannot overflow. */
#define MOST_ESTIMATE ((cg_cost)1 << 94)

static inline int sign(cg_cost value)
{
	return (value > 0) - (value < 0);
}

static inline cg_cost least(cg_cost a, cg_cost b)
{
	return a < b ? a : b;
}

static inline cg_cost scaled(cg_cost value, cg_cost numerator, cg_cost denominator)
{
	cg_cost product;

	if (numerator == denominator)
		return value;
	if (value == 0 || numerator == 0 || denominator == 0)
		return 0;
	if (__builtin_mul_overflow(cg_magnitude(value), cg_magnitude(numerator / denominator),
	                           &product) ||
	    product > MOST_ESTIMATE)
		return MOST_ESTIMATE * sign(value) * sign(numerator) * sign(denominator);
	return cg_scale(value, numerator, denominator);
}

/* Gains and losses, summed apart. */
struct tally {
	cg_cost gains, losses;
};

static inline void count_in(struct tally *tally, cg_cost value)
{
	*(value > 0 ? &tally->gains : &tally->losses) += cg_magnitude(value);
}

static inline cg_cost of_sign(struct tally tally, cg_cost value)
{
	return value > 0 ? tally.gains : tally.losses;
}

/* What one value gives up when up to `most` of the gains cancel as much of the losses. */
static inline cg_cost cancelled(struct tally tally, cg_cost most, cg_cost value)
{
	return scaled(value, least(most, least(tally.gains, tally.losses)), of_sign(tally, value));
}

#endif
