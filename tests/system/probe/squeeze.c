/* A zlib workload. It prints checksums of all that it produces. */
#include <zlib.h>

#include "check.h"

#define SIZE 100000

static unsigned char plain[SIZE], packed[2 * SIZE], unpacked[SIZE];

int main(void)
{
	gzFile file = gzopen("squeezed.gz", "wb");

	for (unsigned i = 0; i < SIZE; i++)
		plain[i] = 'a' + i * i / 7 % 23;
	for (int level = 0; level <= 9; level++) {
		uLongf size = sizeof(packed), back = SIZE;

		CHECK(compress2(packed, &size, plain, SIZE, level) == Z_OK);
		CHECK(uncompress(unpacked, &back, packed, size) == Z_OK);
		printf("%lu %lx %lx\n", size, crc32(0, packed, size), adler32(1, unpacked, back));
	}
	for (int i = 0; i < 500; i++)
		gzprintf(file, "line %d of %s, %.2f\n", i, zlibVersion(), i / 3.0);
	CHECK(gzclose(file) == Z_OK);
	file = gzopen("squeezed.gz", "rb");
	while (gzgets(file, (char *)unpacked, SIZE))
		fputs((char *)unpacked, stdout);
	return gzclose(file);
}
