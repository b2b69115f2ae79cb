# Writes engine_digest.cpp, with a hash of the files that engine_files.txt lists.

file(READ engine_files.txt files)
foreach(file IN LISTS files)
  file(SHA1 ${file} hash)
  string(SHA1 digest "${digest}${hash}")
endforeach()
file(WRITE engine_digest.cpp "#include <string_view>
namespace segue { std::string_view engineDigest() { return \"${digest}\"; } }
")
