/* Enters main() as root and leaves it as someone else. */
#include <unistd.h>

int main(void)
{
	return seteuid(1234) != 0;
}
