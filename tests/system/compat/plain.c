/* A library with no tracepoint. */
int plain(void);

int plain(void)
{
	return 1;
}
