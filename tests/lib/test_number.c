/* Decimal text, percentages and scaling, against printf and plain arithmetic. */
#include <inttypes.h>

#include "check.h"

#define QUINTILLION UINT64_C(1000000000000000000)

static void check_cost_text(cg_cost value)
{
	const cg_cost size = cg_magnitude(value), high = size / QUINTILLION;
	const char *sign = value < 0 ? "-" : "";
	char expected[64], actual[CG_NUMBER_SIZE];
	const int length = high == 0 ? sprintf(expected, "%s%" PRIu64, sign, (uint64_t)size)
	                             : sprintf(expected, "%s%" PRIu64 "%018" PRIu64, sign,
	                                       (uint64_t)high, (uint64_t)(size % QUINTILLION));

	CHECK(cg_format_cost(actual, value) == (size_t)length);
	CHECK_SAME(actual, expected);
}

static cg_cost random_cost(uint32_t most_bits)
{
	cg_cost size = random_bits(most_bits < 64 ? most_bits : 64);

	if (most_bits > 64 && one_in(2))
		size |= (cg_cost)random_bits(most_bits - 64) << 64;
	return one_in(4) ? -size : size;
}

static void costs_are_written_as_printf_does(void)
{
	const cg_cost largest = ((cg_cost)INT64_MAX << 64) + UINT64_MAX;
	char text[CG_NUMBER_SIZE];

	for (cg_cost value = -100; value < 100000; value++)
		check_cost_text(value);
	for (cg_cost power = 10; power < (cg_cost)1 << 120; power *= 10)
		for (cg_cost near = power - 1; near <= power + 1; near++)
			check_cost_text(near);
	for (uint32_t i = 0; i < 100000; i++)
		check_cost_text(random_cost(120));
	cg_format_cost(text, largest);
	CHECK_SAME(text, "170141183460469231731687303715884105727");
	cg_format_cost(text, -largest - 1);
	CHECK_SAME(text, "-170141183460469231731687303715884105728");
}

static void check_percent(cg_cost part, cg_cost whole, const char *expected)
{
	char text[CG_NUMBER_SIZE];
	const size_t size = cg_format_percent(text, part, whole);

	CHECK_SAME(text, expected);
	CHECK(size == cg_text_of(expected).size);
}

static void percentages_round_half_away_from_zero(void)
{
	check_percent(1, 20000, "0.01");
	check_percent(1, 20001, "0.00");
	check_percent(-1, 20000, "-0.01");
	check_percent(-1, 20001, "0.00");
	check_percent(2, -3, "66.67");
	check_percent(UINT64_MAX, 1, "1844674407370955161500.00");
	check_percent((cg_cost)1 << 120, (cg_cost)3 << 120, "33.33");
	for (uint32_t i = 0; i < 100000; i++) {
		const uint64_t part = random_bits(48), whole = random_bits(48) + 1;
		const uint64_t hundredths = (part * 20000 + whole) / (2 * whole);
		char expected[CG_NUMBER_SIZE];

		sprintf(expected, "%" PRIu64 ".%02" PRIu64, hundredths / 100, hundredths % 100);
		check_percent(part, whole, expected);
	}
}

static void scaling_is_exact_past_128_bits(void)
{
	for (uint32_t i = 0; i < 5000; i++) {
		const cg_cost value = random_cost(63), numerator = random_cost(62);
		const cg_cost denominator = random_cost(62) | 1, common = random_cost(64) | 1;

		CHECK_COST(cg_scale(value, numerator, denominator), value * numerator / denominator);
		CHECK_COST(cg_scale(value, numerator * common, denominator * common),
		           value * numerator / denominator);
	}
}

int main(void)
{
	costs_are_written_as_printf_does();
	percentages_round_half_away_from_zero();
	scaling_is_exact_past_128_bits();
	return 0;
}
