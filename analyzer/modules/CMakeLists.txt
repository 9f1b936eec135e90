find_path(RAPIDJSON_INCLUDE rapidjson/reader.h REQUIRED)
stallcheck_stage(modules DEPENDS stallcheck_ir)
target_include_directories(stallcheck_modules SYSTEM PRIVATE ${RAPIDJSON_INCLUDE})
