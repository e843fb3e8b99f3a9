/* Opens a shared object, runs its markers and closes it, three times. It must really go. */
#include <dlfcn.h>
#include <stddef.h>

int main(int argc, char **argv)
{
	for (int round = 0; argc > 1 && round < 3; round++) {
		void *module = dlopen(argv[1], RTLD_NOW);

		if (!module)
			return 1;
		((void (*)(void))dlsym(module, "from_c"))();
		((void (*)(void))dlsym(module, "from_cxx"))();
		dlclose(module);
		if (dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD))
			return 2;
	}
	return 0;
}
