find_path(UV_INCLUDE_DIR uv.h REQUIRED)
# The archive comes first, since a shared library would add to every start of the program.
find_library(UV_LIBRARY NAMES libuv_a.a libuv.a uv REQUIRED)

stallcheck_stage(process COLD DEPENDS stallcheck_support)
target_include_directories(stallcheck_process SYSTEM PRIVATE ${UV_INCLUDE_DIR})
target_link_libraries(stallcheck_process PRIVATE ${UV_LIBRARY} ${CMAKE_DL_LIBS})

if(STALLCHECK_SANITIZE MATCHES "thread")
  add_library(stallcheck_visible_close STATIC tsan/visible_close.cpp)
  target_link_libraries(stallcheck_process PRIVATE stallcheck_visible_close)
  target_link_options(stallcheck_process INTERFACE LINKER:--wrap=syscall)
endif()
