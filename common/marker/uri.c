#include "common/marker/uri.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char scheme[] = "printf:";
static const char digits[] = "0123456789ABCDEF";

char *marker_uri_encode(const char *text)
{
	char *uri = malloc(sizeof(scheme) + 3 * strlen(text));
	char *out;

	if (!uri)
		return NULL;
	out = stpcpy(uri, scheme);
	for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
		if ((*c >= 'a' && *c <= 'z') || (*c >= 'A' && *c <= 'Z') ||
		    (*c >= '0' && *c <= '9') || strchr("-._~=:,", *c)) {
			*out++ = (char)*c;
		} else {
			*out++ = '%';
			*out++ = digits[*c >> 4];
			*out++ = digits[*c & 15];
		}
	}
	*out = '\0';
	return uri;
}

static int digit_value(char c)
{
	const char *found = c ? strchr(digits, c >= 'a' && c <= 'f' ? c - 'a' + 'A' : c) : NULL;

	return found ? (int)(found - digits) : -1;
}

int marker_uri_decode(const char *uri, char **text)
{
	char *out;

	if (!uri || strncmp(uri, scheme, strlen(scheme)) != 0)
		return -ENOENT;
	*text = out = malloc(strlen(uri));
	if (!out)
		return -ENOMEM;
	for (const char *c = uri + strlen(scheme); *c; c++) {
		int high, low;

		if (*c != '%') {
			*out++ = *c;
			continue;
		}
		high = digit_value(c[1]);
		low = high < 0 ? -1 : digit_value(c[2]);
		if (low < 0 || high + low == 0) {
			free(*text);
			*text = NULL;
			return -EINVAL;
		}
		*out++ = (char)(high << 4 | low);
		c += 2;
	}
	*out = '\0';
	return 0;
}
