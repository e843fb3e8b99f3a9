/* Overloads, templates and classes that are passed in each way. */
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#define KEPT __attribute__((noinline))

static volatile double sink;

namespace shop
{

struct Item {
	int price;
};

struct Counted {
	long first, second;
	~Counted()
	{
		sink = 0;
	}
};

struct Empty {
};

struct Cart : Item {
	std::string owner;
	std::unique_ptr<Item> top;

	KEPT void put(int count)
	{
		sink = count + price;
	}
	KEPT void put(int count) const
	{
		sink = -count + price;
	}
};

KEPT void add(int count)
{
	sink = count;
}

KEPT void add(int count, int more)
{
	sink = count + more;
}

KEPT void add(double weight)
{
	sink = weight;
}

KEPT void add(const char *name)
{
	sink = *name;
}

KEPT void add(const std::vector<std::string> &names)
{
	sink = static_cast<double>(names.size());
}

template <typename T> struct Box {
	template <typename U> static KEPT void pack(T left, U right)
	{
		sink = left + right;
	}
};

// NOLINTNEXTLINE(performance-unnecessary-value-param)
KEPT std::string greet(Empty, Counted counted, const std::string &name, std::string_view view,
		       const int &number)
{
	sink = static_cast<double>(counted.second + number);
	return name + std::string(view);
}

namespace
{
KEPT void unnamed(int count)
{
	sink = count;
}
} // namespace

} // namespace shop

int main(int count, char **)
{
	shop::Cart cart{{5}, "Ada", std::make_unique<shop::Item>(shop::Item{6})};

	shop::add(count);
	shop::add(2, 3);
	shop::add(4.5);
	shop::add("five");
	shop::add(std::vector<std::string>());
	cart.put(7);
	static_cast<const shop::Cart &>(cart).put(8);
	shop::Box<int>::pack(count, 0.5);
	shop::Box<double>::pack(count * 1.5, count);
	sink = shop::greet({}, {10, 20}, "hello", std::string_view(" world!", 6), 30)[0];
	shop::unnamed(count);
	return 0;
}
