# Writes build_id.cpp, which holds a hash of the files INPUTS.
foreach(path IN LISTS INPUTS)
  file(SHA256 ${path} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 id "${hashes}")
string(SUBSTRING ${id} 0 16 id)
file(WRITE build_id.cpp "namespace stallcheck::cache {\nconst char* buildId() { return \"${id}\"; }\n}\n")
