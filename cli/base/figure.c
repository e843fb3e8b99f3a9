#include "cli/base/figure.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/base/compiler.h"

struct figure grouped(uint64_t number)
{
	struct figure figure = {{0}};
	char digits[24], *out = figure.text;
	const int count = snprintf(digits, sizeof(digits), "%" PRIu64, number);

	for (int i = 0; i < count; i++) {
		if (i && (count - i) % 3 == 0)
			*out++ = ',';
		*out++ = digits[i];
	}
	return figure;
}

struct figure byte_size(uint64_t bytes)
{
	static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
	struct figure figure;
	double size = bytes;
	size_t unit = 0;

	for (; size >= 1024 && unit + 1 < ARRAY_SIZE(units); unit++)
		size /= 1024;
	snprintf(figure.text, sizeof(figure.text), "%.*f %s", size != (uint64_t)size, size,
		 units[unit]);
	return figure;
}

const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}
