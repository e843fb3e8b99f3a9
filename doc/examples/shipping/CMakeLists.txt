cmake_minimum_required(VERSION 3.13)
project(stock C)

add_library(stock SHARED stock.c)
install(TARGETS stock)

option(STOCK_MARKERS "Let a tracer record the library's events" ON)
if(NOT STOCK_MARKERS)
  target_compile_definitions(stock PRIVATE LTTNG_UST_DISABLE)
endif()

enable_testing()
add_executable(check check.c)
target_link_libraries(check PRIVATE stock)
add_test(NAME check COMMAND check)
