#include "base/files.hpp"
#include "base/temporary_folder.hpp"
#include "common/edge_numbers.hpp"
#include "common/play.hpp"
#include "readers/project/project_reader.hpp"

#include <cstdint>

// The input is a project's only work unit. The reader takes any kind of object from any unit.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace segue;
    static const TemporaryFolder folder;
    const auto wproj = folder.path() / "Fuzz.wproj";
    if (std::filesystem::create_directory(folder.path() / "Containers")) {
        writeFile(wproj, R"(<WwiseDocument SchemaVersion="119"><ProjectInfo><Project/>)"
                         "</ProjectInfo></WwiseDocument>");
    }
    writeFile(folder.path() / "Containers" / "Unit.wwu",
              {reinterpret_cast<const char*>(data), size});
    try {
        Diagnostics diagnostics;
        fuzz::playBriefly(readProject(wproj, {.jobs = 1}, diagnostics), size);
    } catch (const Error&) {
        return 0;
    }
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
    return segue::fuzz::mutateText(data, size, room, seed);
}
