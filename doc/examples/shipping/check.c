/* The library's test. Like any user of the library, it knows nothing of tracing. */
#include "stock.h"

int main(void)
{
	return stock_take("tea", 2) != 0 || stock_take("tea", 5) != -1;
}
