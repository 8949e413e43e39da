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

	if (value == 0 || numerator == 0 || denominator == 0)
		return 0;
	if (numerator == denominator)
		return value;
	if (__builtin_mul_overflow(cg_magnitude(value), cg_magnitude(numerator / denominator),
	                           &product) ||
	    product > MOST_ESTIMATE)
		return MOST_ESTIMATE * sign(value) * sign(numerator) * sign(denominator);
	return cg_scale(value, numerator, denominator);
}

/* The nearest value from 0 to `bound`, which has either sign. */
static inline cg_cost within(cg_cost value, cg_cost bound)
{
	return sign(value) != sign(bound)                  ? 0
	       : cg_magnitude(value) < cg_magnitude(bound) ? value
	                                                   : bound;
}

static inline cg_cost larger(cg_cost a, cg_cost b)
{
	return cg_magnitude(a) > cg_magnitude(b) ? a : b;
}

/* What `added` calls cost, at the dearer of two prices: they need not be like the other calls. */
static inline cg_cost priced(cg_cost added, cg_cost before, cg_cost after, cg_cost calls_before,
                             cg_cost calls_after)
{
	return larger(scaled(before, added, calls_before), scaled(after, added, calls_after));
}

/* The part of a change in a function's figure that comes of the change in the calls to it. */
static inline cg_cost by_count(cg_cost before, cg_cost after, cg_cost calls_before,
                               cg_cost calls_after)
{
	return within(priced(calls_after - calls_before, before, after, calls_before, calls_after),
	              after - before);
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
