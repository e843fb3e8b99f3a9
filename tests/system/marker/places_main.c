#include "places.h"

int main(void)
{
	from_c();
	from_cxx();
	return 0;
}
