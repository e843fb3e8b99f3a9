# A program that gets the tracer through a static library, and has a shared one beside it.
cmake_minimum_required(VERSION 3.17)
project(hello C)
find_package(LTTngUSTFast ${WANTED} REQUIRED)
message(STATUS "found ${LTTngUSTFast_VERSION} ${LTTngUSTFast_MARKER_HEADER}")

add_library(traced STATIC ../hello.c)
target_include_directories(traced PRIVATE ..)
target_link_libraries(traced PRIVATE LTTngUSTFast::UST)

file(WRITE ${CMAKE_BINARY_DIR}/empty.c "")
add_library(other SHARED ${CMAKE_BINARY_DIR}/empty.c)
add_executable(hello ${CMAKE_BINARY_DIR}/empty.c)
target_link_libraries(hello PRIVATE traced other)
target_link_options(hello PRIVATE LINKER:--as-needed)
install(TARGETS hello)
