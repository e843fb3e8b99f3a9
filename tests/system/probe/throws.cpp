// Throws through probed functions, and ends threads inside them.
#include <pthread.h>
#include <stdexcept>
#include <string>
#include <unistd.h>

#include "check.h"

static int destroyed;

struct Guard {
	~Guard()
	{
		destroyed++;
	}
};

namespace shop
{
struct Cart {
	int total = 0;
	PROBED int add(int price)
	{
		return total += price;
	}
	PROBED int add(int price, int count)
	{
		return total += price * count;
	}
	PROBED int operator()(int discount)
	{
		return total - discount;
	}
};

template <typename T> PROBED T twice(T value)
{
	return value + value;
}

PROBED std::string label(int number)
{
	return std::to_string(number);
}
} // namespace shop

PROBED int thrower(int n)
{
	Guard guard;

	if (n % 2)
		throw std::runtime_error("odd");
	return n;
}

PROBED int tail_inner(int n)
{
	return thrower(n);
}

PROBED int tail_outer(int n)
{
	return tail_inner(n);
}

PROBED int catcher(int n)
{
	try {
		return tail_outer(n);
	} catch (const std::runtime_error &) {
		return -1;
	}
}

PROBED void leave(bool by_exit)
{
	Guard guard;

	if (by_exit)
		pthread_exit(nullptr);
	for (;;)
		pause();
}

static void *thread_main(void *by_exit)
{
	Guard guard;

	leave(by_exit != nullptr);
	return nullptr;
}

int main()
{
	shop::Cart cart;
	pthread_t thread;

	for (int i = 0; i < 100; i++)
		CHECK(catcher(i) == (i % 2 ? -1 : i));
	CHECK(!pthread_create(&thread, nullptr, thread_main, &cart) &&
	      !pthread_join(thread, nullptr));
	CHECK(!pthread_create(&thread, nullptr, thread_main, nullptr) && !pthread_cancel(thread));
	CHECK(!pthread_join(thread, nullptr) && destroyed == 104);
	CHECK(cart.add(1) == 1 && cart.add(2, 3) == 7 && cart(2) == 5);
	CHECK(shop::twice(4) == 8 && shop::label(5) == "5");
	return 0;
}
