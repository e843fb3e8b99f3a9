/* Has no tracer, and leaves a file behind if any of its code runs. */
#include <fcntl.h>

__attribute__((constructor)) static void start(void)
{
	creat("constructor-ran", 0600);
}

int main(void)
{
	return 0;
}
