find_library(XXHASH_LIBRARY NAMES libxxhash.a xxhash REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
stallcheck_stage(cache DEPENDS stallcheck_source ${XXHASH_LIBRARY})
target_include_directories(stallcheck_cache SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})

# Entries are kept apart by a hash of the program's sources: any change to them may change what an entry should hold,
# while two builds of the same sources can share a cache.
set(top ${PROJECT_SOURCE_DIR})
file(GLOB inputs CONFIGURE_DEPENDS ${top}/analyzer/*/*.h ${top}/analyzer/*/*.cpp ${top}/rules/*.h ${top}/rules/*.cpp
     ${top}/rules/*.toml ${top}/rules/*/*.cpp ${top}/rules/*/*.toml
     ${top}/grammars/*.json ${top}/grammars/*.txt ${top}/grammars/*.cmake)
add_custom_command(
  OUTPUT build_id.cpp
  COMMAND ${CMAKE_COMMAND} "-DINPUTS=${inputs}" -P ${CMAKE_CURRENT_SOURCE_DIR}/BuildId.cmake
  DEPENDS ${inputs} BuildId.cmake
  COMMENT "Hashing the sources"
  VERBATIM)
target_sources(stallcheck_cache PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/build_id.cpp)
