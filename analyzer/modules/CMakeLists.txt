find_path(RAPIDJSON_INCLUDE rapidjson/reader.h REQUIRED)
stallcheck_stage(modules DEPENDS stallcheck_ir)
target_include_directories(stallcheck_modules SYSTEM PRIVATE ${RAPIDJSON_INCLUDE})
# RapidJSON's stack adds an offset to a null pointer to learn that it must grow.
if(STALLCHECK_SANITIZE)
  set_source_files_properties(json.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
endif()
