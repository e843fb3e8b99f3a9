#include "places.h"

int main()
{
	from_c();
	from_cxx();
	in_inline(10);
	return 0;
}
