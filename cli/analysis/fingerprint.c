#include "cli/analysis/fingerprint.h"

#include <string.h>

static uint64_t of_string(struct value value)
{
	size_t length;
	const char *bytes = value_string(value, &length);
	uint64_t print = scramble(~(uint64_t)length);

	for (size_t off = 0; off < length; off += sizeof(print)) {
		uint64_t word = 0;

		memcpy(&word, bytes + off,
		       length - off < sizeof(word) ? length - off : sizeof(word));
		print = scramble(print ^ word);
	}
	return print;
}

uint64_t fingerprint_any(struct value value)
{
	uint64_t print = 1;
	double real;

	switch (value.shape->kind) {
	case SHAPE_UNSIGNED:
	case SHAPE_SIGNED:
		return value_integer(value);
	case SHAPE_FLOAT:
	case SHAPE_DOUBLE:
		real = value_real(value);
		memcpy(&print, &real, sizeof(print));
		return print;
	case SHAPE_STRING:
		return of_string(value);
	case SHAPE_STRUCT:
		for (size_t i = 0; i < value.shape->child_count; i++)
			print = scramble(print) + fingerprint(value_member(value, i));
		return print;
	case SHAPE_ARRAY:
	case SHAPE_SEQUENCE:
		for (uint64_t i = 0, length = value_length(value); i < length; i++)
			print = scramble(print) + fingerprint(value_element(value, i));
		return print;
	case SHAPE_VARIANT:
		return fingerprint(value_selected(value));
	default:
		return 0;
	}
}
