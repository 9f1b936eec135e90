add_executable(js_dump dump/main.cpp)
target_link_libraries(js_dump PRIVATE stallcheck_js)
stallcheck_warnings(js_dump)

add_subdirectory(../benchmarks/parse parse_benchmark)
